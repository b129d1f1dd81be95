// The editor, which shows one file of the workspace and saves each change.

import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, codeFolding, foldEffect, indentUnit } from "@codemirror/language";
import { type Diagnostic, forEachDiagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { part, sizeText } from "./dom.ts";
import type { Message, Place } from "./engine/protocol.ts";
import { type Completer, completionSource, prolog } from "./language.ts";
import { fullName } from "./paths.ts";
import { isProlog, longAnswers } from "./programs.ts";
import { encode, type Workspace } from "./workspace.ts";

/** Of a larger file only the start is shown, since each key saves the whole. */
const LARGEST_EDITED = 8 * 2 ** 20;
const PREVIEW = 2 ** 18;
const MOST_MARKS = 200;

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

export class Editor {
  name = "";
  private readonly view = new EditorView({ parent: part("editor") });
  /** The files that are not on view keep their marks and their undo history here. */
  private readonly shelf = new Map<string, EditorState>();
  private readonly caveats = new Map<string, string>();
  private readonly workspace: Workspace;
  private readonly complete: Completer;
  private readonly load: () => void;

  constructor(workspace: Workspace, complete: Completer, load: () => void) {
    this.workspace = workspace;
    this.complete = complete;
    this.load = load;
    workspace.watch((name, author) => {
      if (author === "editor") return;
      this.shelf.delete(name);
      if (name === this.name) this.display(name);
    });
  }

  open(name: string): void {
    if (name === this.name) return;
    if (this.name) this.shelf.set(this.name, this.view.state);
    this.display(name);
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
    const name = fullName(place?.source ?? "");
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

  clearMarks(names: Iterable<string> = [this.name, ...this.shelf.keys()]): void {
    for (const name of names) {
      if (name === this.name || this.shelf.has(name)) this.change(name, (state) => setDiagnostics(state, []));
    }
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
    const load = (): boolean => (this.load(), true);
    const completion = autocompletion({ override: [completionSource(this.complete)], activateOnTyping: false, icons: false });
    const extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      codeFolding({ placeholderText: "its answer" }),
      indentUnit.of("    "),
      isProlog(name) ? [prolog, completion, EditorView.lineWrapping] : [],
      keymap.of([{ key: "Mod-Enter", run: load }, { key: "Mod-s", run: load }]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorState.readOnly.of(!isEditable),
      EditorView.contentAttributes.of({ "aria-label": `Editor: ${name}` }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.workspace.set(name, encode(state.doc.toString()), "editor");
      }),
    ];
    const state = EditorState.create({ doc: text, extensions });
    const folded = this.workspace.isOwn(name) ? [] : longAnswers(state.doc.toString());
    return state.update({ effects: folded.map((range) => foldEffect.of(range)) }).state;
  }
}
