// The line on which queries are typed, with its history and completion.

import { acceptCompletion, autocompletion, startCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { part } from "./dom.ts";
import type { Wish } from "./engine/protocol.ts";
import { type Completer, completionSource, prolog } from "./language.ts";
import { recall, remember } from "./storage.ts";

const HISTORY_LENGTH = 1000;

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
  private history = recall("history") ?? [];
  /** How far back in the history the prompt is, and what was typed before going there. */
  private stepsBack = 0;
  private draft = "";
  private offered = "";

  constructor(actions: PromptActions) {
    this.actions = actions;
    const wish = (it: Wish) => (): boolean => this.text === "" && actions.reply(it);
    const keys = keymap.of([
      { key: "Enter", run: () => (this.submit(), true), shift: insertNewline },
      { key: "Tab", run: (view) => acceptCompletion(view) || this.startCompleting() },
      { key: "ArrowUp", run: () => this.browse(1) },
      { key: "ArrowDown", run: () => this.browse(-1) },
      { key: ";", run: wish("next") },
      { key: "Space", run: wish("next") },
      { key: "*", run: wish("all") },
      { key: ".", run: wish("stop") },
      ...defaultKeymap,
      ...historyKeymap,
    ]);
    const extensions = [
      prolog,
      history(),
      bracketMatching(),
      autocompletion({ override: [completionSource(actions.complete)], activateOnTyping: false, icons: false, aboveCursor: true, interactionDelay: 0 }),
      keys,
      placeholder("Type a query, such as help(learn)."),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Query" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && remember("query", this.text)),
    ];
    this.view = new EditorView({ parent: part("prompt"), doc: recall("query") ?? "", extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    const { length } = this.view.state.toText(insert);
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, selection: { anchor: length } });
  }

  focus(): void {
    this.view.focus();
  }

  /** Puts a query ready, unless the user has typed one. */
  offer(query: string): void {
    if (this.text === "" || this.text === this.offered) this.text = query;
    this.offered = query;
  }

  submit(): void {
    if (this.text.trim() === "") this.actions.reply("stop");
    else this.run(this.text.trim());
  }

  run(query: string): void {
    if (!this.actions.ask(query)) return;
    if ([query, this.offered].includes(this.text.trim())) this.text = "";
    this.history = [...this.history.filter((old) => old !== query), query].slice(-HISTORY_LENGTH);
    this.stepsBack = 0;
    remember("history", this.history);
  }

  /** Elsewhere than in a word or at an argument, Tab leaves the prompt. */
  private startCompleting(): boolean {
    const { head } = this.view.state.selection.main;
    return /[\p{L}\p{N}_(['/]$/u.test(this.text.slice(0, head)) && startCompletion(this.view);
  }

  private browse(steps: number): boolean {
    const { doc, selection } = this.view.state;
    const isAtEdge = doc.lineAt(selection.main.head).number === (steps > 0 ? 1 : doc.lines);
    const stepsBack = this.stepsBack + steps;
    if (!isAtEdge || stepsBack < 0 || stepsBack > this.history.length) return false;
    if (this.stepsBack === 0) this.draft = this.text;
    this.stepsBack = stepsBack;
    this.text = this.history[this.history.length - stepsBack] ?? this.draft;
    return true;
  }
}
