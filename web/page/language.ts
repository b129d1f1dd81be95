// Prolog for CodeMirror: colours, indentation and completion.

import type { CompletionSource } from "@codemirror/autocomplete";
import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { element } from "./dom.ts";

interface State {
  inComment: boolean;
  inClause: boolean;
  /** How many brackets are open. */
  depth: number;
  /** Whether the last token may be the end of a term. */
  mayEnd: boolean;
}

const TOKENS: [RegExp, string][] = [
  [/^0'(?:\\.|''|.)/u, "number"],
  [/^0[xob][\da-f]+|^\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?/i, "number"],
  [/^[\p{Lu}_][\p{L}\p{N}_]*/u, "variableName"],
  [/^(['"`])(?:\\(?:x[\da-f]+\\|\d+\\|.)|(?!\1).)*\1?/i, "string"],
  [/^(?::-|\?-|-->|\*?->|\\\+)(?![-+*/\\^<>=~:.?@#&$])|^[!;]/, "keyword"],
  [/^[-+*/\\^<>=~:.?@#&$]+/, "operator"],
];

function token(stream: StringStream, state: State): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/)) return "comment";
  const isFirst = !state.inClause;
  state.inClause = !stream.match(/^\.(?=\s|%|$)/);
  const style = state.inClause ? clauseToken(stream, isFirst) : null;
  const text = stream.current();
  state.depth = state.inClause ? Math.max(0, state.depth + Number("([{".includes(text)) - Number(")]}".includes(text))) : 0;
  state.mayEnd = text === "!" || !(style === "operator" || style === "keyword" || text === "," || text === "|");
  return style;
}

function clauseToken(stream: StringStream, isFirst: boolean): string | null {
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (found) return found[1];
  if (stream.match(/^\p{L}[\p{L}\p{N}_]*/u)) return isFirst ? "labelName" : null;
  stream.next();
  return null;
}

const language = StreamLanguage.define<State>({
  name: "prolog",
  startState: () => ({ inComment: false, inClause: false, depth: 0, mayEnd: false }),
  token,
  // Where only a full stop is missing, an indent would tell the engine that the clause was meant to go on.
  indent: (state, _, context) => (state.inClause && (state.depth > 0 || !state.mayEnd) ? context.unit : 0),
  languageData: { commentTokens: { line: "%", block: { open: "/*", close: "*/" } } },
});

export const prolog = [language, syntaxHighlighting(classHighlighter)];

export function highlighted(text: string): HTMLElement {
  const code = element("code");
  const put = (piece: string, className: string): void => code.append(element("span", { className }, piece));
  highlightCode(text, language.parser.parse(text), classHighlighter, put, () => code.append("\n"));
  return code;
}

/** Gives the word that a text ends in, and then what may take its place. */
export type Completer = (text: string) => Promise<string[]>;

/** How much of the text before the cursor may bear on a completion. */
const CONTEXT = 2000;

export function completionSource(complete: Completer): CompletionSource {
  return async ({ state, pos }) => {
    const clause = state.sliceDoc(Math.max(0, pos - CONTEXT), pos).split(/\.\s*\n/).at(-1) ?? "";
    const [word = "", ...labels] = await complete(clause);
    return { from: pos - word.length, options: labels.map((label) => ({ label })), filter: false };
  };
}
