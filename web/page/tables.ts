// A glance at the start of a table. It only decides what the page offers: the engine does the reading.

import type { Workspace } from "./workspace.ts";

const GLANCE = 2 ** 16;
/** A class of more whole numbers than this is a quantity. */
const MOST_LABELS = 20;

const isArff = (name: string): boolean => /\.arff$/i.test(name);
const unquoted = (cell: string): string => cell.trim().replace(/^(["'])(.*)\1$/, "$2");

function attributesOf(workspace: Workspace, name: string): { heading: string; type: string }[] {
  const found = workspace.text(name, GLANCE).matchAll(/^\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)/gim);
  return Array.from(found, ([, heading = "", type = ""]) => ({ heading: unquoted(heading), type }));
}

function rowsOf(workspace: Workspace, name: string): string[][] {
  const lines = workspace.text(name, GLANCE).split(/[\r\n]+/).filter((line) => /^[^#]/.test(line.trim()));
  if ((workspace.bytes(name)?.length ?? 0) > GLANCE) lines.pop();
  const separator = ["\t", ";"].find((it) => lines[0]?.includes(it)) ?? ",";
  const outsideQuotes = new RegExp(`${separator}(?![^"${separator}]*"(?:${separator}|$))`);
  return lines.map((line) => line.split(outsideQuotes).map(unquoted));
}

export function headingsOf(workspace: Workspace, name: string): string[] {
  return isArff(name) ? attributesOf(workspace, name).map(({ heading }) => heading) : (rowsOf(workspace, name)[0] ?? []);
}

/** Whether it has the columns that `predict/3` adds, for which the engine leaves it out of a database. */
export function holdsPredictions(workspace: Workspace, name: string): boolean {
  return /^(.*[,;\t|])?predicted[,;\t|]confidence([,;\t|\r\n]|$)/.test(workspace.text(name, GLANCE));
}

/** The cells of the last column that are not missing. */
function classesOf(workspace: Workspace, name: string): string[] {
  if (isArff(name)) return /^\{(.*)\}/.exec(attributesOf(workspace, name).at(-1)?.type ?? "")?.[1]?.split(",") ?? [];
  return rowsOf(workspace, name).slice(1).map((row) => row.at(-1) ?? "").filter((cell) => !/^(|\?|n\/?a|nan|null)$/i.test(cell));
}

/** How many labels the last column has: infinitely many for a quantity, and nothing for names or dates. */
export function labelCount(workspace: Workspace, name: string): number | undefined {
  if (hasNumericClass(workspace, name)) return Infinity;
  return [new Set(classesOf(workspace, name)).size].find((count) => count <= MOST_LABELS);
}

/** By the rule of the manual's "Numeric classes". */
export function hasNumericClass(workspace: Workspace, name: string): boolean {
  if (isArff(name)) return /^(numeric|real|integer)/i.test(attributesOf(workspace, name).at(-1)?.type ?? "");
  const values = classesOf(workspace, name).map((cell) => Number(cell.replace(",", ".")));
  if (values.some(Number.isNaN)) return false;
  const { size } = new Set(values);
  return size > MOST_LABELS || (size > 2 && (!values.every(Number.isInteger) || size > values.length / 2));
}

/** Whether a table has the columns of another, or all but the class, as cases to test or predict do. */
export function isLike(workspace: Workspace, name: string, other: string): boolean {
  const [own, others] = [headingsOf(workspace, name), headingsOf(workspace, other)];
  return others.length - own.length <= 1 && own.every((heading) => others.includes(heading));
}

/** Whether a table lacks the class that one of the others has. */
export function isUnlabelled(workspace: Workspace, name: string, tables: string[]): boolean {
  return tables.some((other) => isLike(workspace, name, other) && !isLike(workspace, other, name));
}
