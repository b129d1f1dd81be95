// The line on which queries are typed, with its history and completion.

import { acceptCompletion, autocompletion, startCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { part } from "./dom.ts";
import type { Wish } from "./engine/protocol.ts";
import { insertsLines } from "./insertion.ts";
import { type Completer, completionSource, prolog } from "./language.ts";
import { recall, remember } from "./settings.ts";

const HISTORY_LENGTH = 1000;
/** What these keys ask for at an empty prompt. */
const WISHES: Record<string, Wish> = { ";": "next", " ": "next", "*": "all", ".": "stop" };

/** All tabs add to one history. */
function addToHistory(query: string): void {
  remember("history", [...(recall("history") ?? []).filter((old) => old !== query), query].slice(-HISTORY_LENGTH));
}

export interface PromptActions {
  /** Says whether the query is taken. */
  ask(query: string): boolean;
  /** Says whether an answer was waiting for it. */
  reply(wish: Wish): boolean;
  complete: Completer;
}

export class Prompt {
  private readonly view: EditorView;
  private readonly actions: PromptActions;
  /** The history as it was when the prompt went into it. */
  private history: string[] = [];
  /** How far back in the history the prompt is, and what was typed before going there. */
  private stepsBack = 0;
  private draft = "";
  private offered = "";
  private asked = "";

  constructor(actions: PromptActions) {
    this.actions = actions;
    const keys = keymap.of([
      { key: "Enter", run: () => (this.text.trim() === "" ? actions.reply("stop") : this.submit(), true), shift: insertNewline },
      { key: "Tab", run: (view) => acceptCompletion(view) || this.startCompleting() },
      { key: "ArrowUp", run: () => this.browse(1) },
      { key: "ArrowDown", run: () => this.browse(-1) },
      ...defaultKeymap,
      ...historyKeymap,
    ]);
    const extensions = [
      prolog,
      history(),
      insertsLines,
      bracketMatching(),
      autocompletion({ override: [completionSource(actions.complete)], activateOnTyping: false, icons: false, aboveCursor: true, interactionDelay: 0 }),
      keys,
      EditorView.inputHandler.of((_view, _from, _to, typed) => this.wish(typed)),
      placeholder("Type a query, such as help(learn)."),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Query" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && remember("query", this.text === this.offered ? "" : this.text)),
    ];
    this.view = new EditorView({ parent: part("prompt"), doc: recall("query") ?? "", extensions });
    remember("query", this.text);
  }

  /** The query that is typed, or else the one that was asked last. */
  get latest(): string {
    return this.text.trim() || this.asked;
  }

  private get text(): string {
    return this.view.state.doc.toString();
  }

  private set text(insert: string) {
    const { length } = this.view.state.toText(insert);
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, selection: { anchor: length } });
  }

  focus(): void {
    this.view.focus();
  }

  /** On a touch screen the keyboard would come up, and cover the answers. */
  offerFocus(): void {
    if (!matchMedia("(pointer: coarse)").matches) this.focus();
  }

  /** Puts a query ready, unless the user has typed one. */
  offer(query: string): void {
    const isFree = this.text === "" || this.text === this.offered;
    this.offered = query;
    this.asked = "";
    if (isFree) this.text = query;
  }

  /** Puts a query ready. One that the user has typed goes into the history. */
  replace(query: string): void {
    if (!["", this.offered, query].includes(this.text.trim())) addToHistory(this.text.trim());
    this.text = query;
  }

  submit(): void {
    if (this.text.trim() !== "") this.run(this.text.trim());
  }

  run(query: string): void {
    if (!this.actions.ask(query)) return;
    if ([query, this.offered].includes(this.text.trim())) this.text = "";
    this.asked = query;
    this.stepsBack = 0;
    addToHistory(query);
  }

  /** Says whether the key is taken. No query starts with one of these, so one too many is dropped. */
  private wish(typed: string): boolean {
    const wish = Object.hasOwn(WISHES, typed) && this.text === "" ? WISHES[typed] : undefined;
    if (wish) this.actions.reply(wish);
    return wish !== undefined;
  }

  /** Elsewhere than in a word or at an argument, Tab leaves the prompt. */
  private startCompleting(): boolean {
    const { head } = this.view.state.selection.main;
    return /[\p{L}\p{N}_(['/]$/u.test(this.text.slice(0, head)) && startCompletion(this.view);
  }

  private browse(steps: number): boolean {
    const { doc, selection } = this.view.state;
    const isAtEdge = doc.lineAt(selection.main.head).number === (steps > 0 ? 1 : doc.lines);
    if (this.stepsBack === 0) this.history = recall("history") ?? [];
    const stepsBack = this.stepsBack + steps;
    if (!isAtEdge || stepsBack < 0 || stepsBack > this.history.length) return false;
    if (this.stepsBack === 0) this.draft = this.text;
    this.stepsBack = stepsBack;
    this.text = this.history[this.history.length - stepsBack] ?? this.draft;
    return true;
  }
}
