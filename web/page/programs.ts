// What queries can run on, as after `hornbeam FILE`: a Prolog file, a table or a relational problem.

import { baseName, folderOf, splitExtension } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

const POPPER_FILES = ["bias.pl", "bk.pl", "exs.pl"];
const TABLE_QUERIES = [
  "learn(c45, _Tree), show(_Tree).",
  "cross_validate(c45, 10, _Report), show(_Report).",
  "compare_learners([c45, naive_bayes, knn], 10, _Report), show(_Report).",
];

export const isProlog = (name: string): boolean => /\.(pl|plt|pro|prolog|b|f|n)$/i.test(name);
export const isTable = (name: string): boolean => /\.(csv|tsv|arff|data|xlsx?|ods)$/i.test(name);
const isAleph = (name: string): boolean => /\.[bfn]$/i.test(name);

/** The program that a file is, or is a part of. That of Popper's files is their folder. */
export function programOf(workspace: Workspace, name: string): string | undefined {
  const folder = folderOf(name);
  if (POPPER_FILES.includes(baseName(name)) && workspace.has(`${folder}bias.pl`)) return folder || "./";
  if (isAleph(name)) return [".b", ".B"].map((it) => splitExtension(name)[0] + it).find((it) => workspace.has(it));
  if (/\.plt$/i.test(name)) return [name.slice(0, -1), name].find((it) => workspace.has(it));
  return isProlog(name) || isTable(name) ? name : undefined;
}

/** The file in which to read a program. */
export function mainFile(program: string): string {
  return program.endsWith("/") ? `${program.replace(/^\.\//, "")}bias.pl` : program;
}

/** The queries to offer: for a Prolog file, those that follow `?-` in its comments. */
export function queriesOf(workspace: Workspace, program: string): string[] {
  if (isTable(program)) return TABLE_QUERIES;
  if (isAleph(program)) return ["induce."];
  if (program.endsWith("/")) return ["learn(smallest, _Clauses), show(_Clauses)."];
  const found = workspace.text(program).matchAll(/^%+ *\?- *((?:.*[^.\s] *\r?\n%){0,20}?.*\.) *\r?$/gm);
  return [...new Set(Array.from(found, ([, query = ""]) => query.replace(/\s*\n%+\s*/g, " ")))];
}

/** Where comments quote a long answer to a query, which would push the program out of view. */
export function longAnswers(text: string): { from: number; to: number }[] {
  const found = text.matchAll(/^(% \?- (?:.*[^.\n]\n%){0,20}?.*\.)(?:\n% (?!\?-).*){4,}/gm);
  return Array.from(found, ({ 0: whole, 1: query = "", index }) => ({ from: index + query.length, to: index + whole.length }));
}

/** The names that start a clause, which the engine does not know until the text is loaded. */
export function definedNames(text: string): string[] {
  return [...new Set(text.match(/^[a-z]\w*/gm))];
}
