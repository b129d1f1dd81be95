// The editor, which shows one file of the workspace and saves each change.

import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, codeFolding, foldEffect, indentUnit } from "@codemirror/language";
import { type Diagnostic, forEachDiagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Text, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { part, sizeText } from "./dom.ts";
import type { Message, Place } from "./engine/protocol.ts";
import { insertsLines } from "./insertion.ts";
import { type Completer, completionSource, prolog } from "./language.ts";
import { isProlog } from "./projects.ts";
import { remember } from "./settings.ts";
import { longAnswers } from "./source.ts";
import { encode, type Workspace } from "./workspace.ts";

/** Of a larger file only the start is shown, since each key saves the whole. */
const LARGEST_EDITED = 8 * 2 ** 20;
const PREVIEW = 2 ** 18;
const MOST_MARKS = 200;
/** An edit that removes more characters leaves an earlier version, as the first after a reload does. */
const LARGE_CUT = 40;

export interface EditorActions {
  complete: Completer;
  load(): void;
  save(): void;
}

interface Contents {
  text: string;
  isEditable: boolean;
  caveat: string;
}

function contentsOf(workspace: Workspace, name: string): Contents {
  const bytes = workspace.bytes(name) ?? new Uint8Array();
  const isWhole = bytes.length <= LARGEST_EDITED;
  const text = new TextDecoder().decode(isWhole ? bytes : bytes.subarray(0, PREVIEW));
  if (text.includes("\0")) {
    return { text: "", isEditable: false, caveat: "This file is not UTF-8 text, so it is not shown. Programs can still read it." };
  }
  if (!isWhole) {
    return { text, isEditable: false, caveat: `A file of over ${sizeText(LARGEST_EDITED)} cannot be edited here. This is its start.` };
  }
  const caveat = text.includes("\uFFFD") ? "Parts of this file are not UTF-8. If you edit it, they are saved as the \uFFFD that you see." : "";
  return { text, isEditable: true, caveat };
}

function rangeOf(doc: Text, { line, column, length }: Place): { from: number; to: number } {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  const offset = (characters: number): number => from + [...text].slice(0, characters).join("").length;
  return { from: offset(column - 1), to: offset(column - 1 + length) };
}

/** The one stretch in which two texts differ. */
function difference(old: string, text: string): ChangeSpec {
  const most = Math.min(old.length, text.length);
  let start = 0;
  while (start < most && old[start] === text[start]) start++;
  let end = 0;
  while (end < most - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

export class Editor {
  name = "";
  private readonly view = new EditorView({ parent: part("editor") });
  /** The files that are not on view keep their marks and their undo history here. */
  private readonly shelf = new Map<string, EditorState>();
  private readonly caveats = new Map<string, string>();
  private readonly workspace: Workspace;
  private readonly actions: EditorActions;
  private series = Symbol();

  constructor(workspace: Workspace, actions: EditorActions) {
    this.workspace = workspace;
    this.actions = actions;
    workspace.watch(({ names, author, renamed }) => {
      if (author !== "editor") names.forEach((name) => this.follow(name));
      if (renamed?.from === this.name) this.open(renamed.to);
    });
  }

  open(name: string): void {
    if (name === this.name) return;
    if (this.workspace.has(this.name)) this.shelf.set(this.name, this.view.state);
    this.display(name);
    remember("open", name);
  }

  focus(): void {
    this.view.focus();
  }

  /** Selects a place in the open file. */
  reveal(place: Place): void {
    const { from, to } = rangeOf(this.view.state.doc, place);
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.focus();
  }

  mark({ kind, summary, place }: Message): void {
    const name = place?.source ?? "";
    if (!place || !this.workspace.has(name)) return;
    this.change(name, (state) => {
      const added: Diagnostic = { ...rangeOf(state.doc, place), severity: kind, message: summary };
      const marks = [added];
      forEachDiagnostic(state, (mark, from, to) => {
        if (from !== added.from || mark.message !== summary) marks.push({ ...mark, from, to });
      });
      return marks.length > MOST_MARKS ? {} : setDiagnostics(state, marks);
    });
  }

  clearMarks(): void {
    for (const name of [this.name, ...this.shelf.keys()]) this.change(name, (state) => setDiagnostics(state, []));
  }

  /** Takes a change that was made elsewhere. The cursor and the undo history stay. */
  private follow(name: string): void {
    const state = name === this.name ? this.view.state : this.shelf.get(name);
    if (!state) return;
    const { text, isEditable, caveat } = contentsOf(this.workspace, name);
    if (this.workspace.has(name) && isEditable && !state.readOnly && caveat === this.caveats.get(name)) {
      const changes = difference(state.doc.toString(), state.toText(text).toString());
      return this.change(name, () => ({ changes, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] }));
    }
    this.shelf.delete(name);
    if (name === this.name) this.display(name);
  }

  private save({ docChanged, changes, transactions, state }: ViewUpdate): void {
    if (!docChanged || transactions.some((it) => it.annotation(Transaction.remote))) return;
    changes.iterChangedRanges((from, to) => to - from > LARGE_CUT && (this.series = Symbol()));
    this.workspace.change(new Map([[this.name, encode(state.doc.toString())]]), "editor", this.series);
  }

  private change(name: string, transaction: (state: EditorState) => TransactionSpec): void {
    if (name === this.name) return this.view.dispatch(transaction(this.view.state));
    const state = this.stateOf(name);
    this.shelf.set(name, state.update(transaction(state)).state);
  }

  private display(name: string): void {
    this.name = name;
    this.view.setState(this.stateOf(name));
    this.shelf.delete(name);
    part("file-name").textContent = name;
    part("caveat").textContent = this.caveats.get(name) ?? "";
  }

  private stateOf(name: string): EditorState {
    const shelved = this.shelf.get(name);
    if (shelved) return shelved;
    const { text, isEditable, caveat } = contentsOf(this.workspace, name);
    this.caveats.set(name, caveat);
    const { complete, load, save } = this.actions;
    const completion = autocompletion({ override: [completionSource(complete)], activateOnTyping: false, icons: false });
    const extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      insertsLines,
      bracketMatching(),
      codeFolding({ placeholderText: "its answer" }),
      indentUnit.of("    "),
      isProlog(name) ? [prolog, completion, EditorView.lineWrapping] : [],
      keymap.of([{ key: "Mod-Enter", run: () => (load(), true) }, { key: "Mod-s", run: () => (save(), true) }]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorState.readOnly.of(!isEditable),
      EditorView.contentAttributes.of({ "aria-label": `Editor: ${name}` }),
      EditorView.updateListener.of((update) => this.save(update)),
    ];
    const state = EditorState.create({ doc: text, extensions });
    const folded = this.workspace.isOwn(name) ? [] : longAnswers(state.doc.toString());
    return state.update({ effects: folded.map((range) => foldEffect.of(range)) }).state;
  }
}
