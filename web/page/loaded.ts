// What an engine's program was loaded from. When any of that changes, the program starts afresh,
// so what runs is always what the files say.

import { baseName, folderOf, fullName, quotedAtom, resolve, splitExtension } from "./paths.ts";
import { isProlog, isRelation, pathOf, workingFolder } from "./projects.ts";
import { recall, remember } from "./settings.ts";
import type { Contents } from "./storage.ts";
import { areSame, type Change, type Workspace } from "./workspace.ts";

const TABLE_LOAD = /^load_table\(\s*(['"])(.*?)\1\s*(?:,\s*([^]*))?\)$/;

function setOptions(table: string, options: string | undefined): void {
  const { [table]: old, ...others } = recall("options") ?? {};
  if (old !== options) remember("options", options === undefined ? others : { ...others, [table]: options });
}

/** A table's options follow it through a rename, and go when another file takes its place. */
export function updateOptions({ previous, author, renamed }: Change): void {
  if (author !== "user") return;
  if (renamed) setOptions(renamed.to, recall("options")?.[renamed.from]);
  [...previous.keys()].filter((name) => name !== renamed?.to).forEach((name) => setOptions(name, undefined));
}

export class Loaded {
  readonly project: string;
  /** The working directory. */
  readonly folder: string;
  /** The goals by which queries have loaded more. A fresh start repeats them. */
  loads: string[];
  /** Whether the load has come to its end, or was left at a question. */
  isWhole = false;
  hasRunQuery = false;
  /** The files that loading read or looked for, and the folders that it listed. */
  private readonly sources = new Set<string>();
  /** The files that have been edited since, with what they held before. */
  private readonly edited: Contents = new Map();
  /** The edited files that count as changed even if they get their old bytes back. */
  private readonly outdated = new Set<string>();
  private readonly workspace: Workspace;

  constructor(workspace: Workspace, project: string, loads: string[]) {
    this.workspace = workspace;
    this.project = project;
    this.folder = workingFolder(workspace, project);
    this.loads = loads;
  }

  get path(): string {
    return pathOf(this.project, this.folder);
  }

  /** The goal that loads the project's table with the options that it was last given, if any. */
  get loadWithOptions(): string | undefined {
    const options = recall("options")?.[this.project];
    return options === undefined ? undefined : `load_table(${quotedAtom(this.path)}, ${options})`;
  }

  /** A source that has changed since it was loaded, if one has. */
  get changedSource(): string | undefined {
    return [...this.edited.keys()].find((name) => this.isChangedSource(name));
  }

  dependsOn(name: string): boolean {
    return name === this.project || this.sources.has(name) || (isRelation(name) && this.sources.has(folderOf(name).slice(0, -1)));
  }

  /** Before `updateOptions`, since putting a table back does not bring back its options. */
  noteEdits({ previous }: Change): void {
    previous.forEach((bytes, name) => this.edited.has(name) || this.edited.set(name, bytes));
    if (previous.has(this.project) && this.loadWithOptions !== undefined) this.outdated.add(this.project);
  }

  noteSources(names: string[]): void {
    names.forEach((name) => this.sources.add(name));
    // The engine may have read these before an edit or after it.
    names.filter((name) => this.edited.has(name)).forEach((name) => this.outdated.add(name));
  }

  /** Before a query: whatever it loads will have the edits so far. */
  beginQuery(): void {
    this.edited.forEach((_, name) => this.isChangedSource(name) || this.edited.delete(name));
    this.hasRunQuery = true;
  }

  /** Of what a query has read, programs and what its `loads` name are sources. Other data is not. */
  noteRead(names: string[], loads: string[]): void {
    const isNamed = (name: string): boolean => {
      const words = [splitExtension(baseName(name))[0], baseName(folderOf(name).slice(0, -1))];
      return words.some((word) => word !== "" && loads.some((goal) => goal.includes(word)));
    };
    this.noteSources(names.filter((name) => (isProlog(name) && name.includes(".")) || isNamed(name)));
  }

  /** Keeps a goal that has loaded something. One table takes the place of another. */
  keepLoad(goal: string): void {
    const isReplaced = (old: string): boolean => old === goal || [old, goal].every((it) => it.startsWith("load_table"));
    this.loads = this.loads.filter((old) => !isReplaced(old));
    const [, , table, options] = TABLE_LOAD.exec(goal) ?? [];
    const consulted = /^(?:\[|(?:re)?consult\()\s*(['"]?)(.*?)\1\s*[\])]$/.exec(goal)?.[2];
    const isProject = (path: string): boolean => [path, `${path}.pl`].some((it) => resolve(this.folder, it) === fullName(this.project));
    if (table !== undefined && isProject(table)) setOptions(this.project, options);
    else if (consulted === undefined || !isProject(consulted)) this.loads.push(goal);
  }

  private isChangedSource(name: string): boolean {
    return this.dependsOn(name) && (this.outdated.has(name) || !areSame(this.edited.get(name), this.workspace.bytes(name)));
  }
}
