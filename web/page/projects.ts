// What queries can run on, as after `hornbeam FILE`. A project is named by its file or, if it is
// Popper's problem or a database, by its folder, which ends in a slash. The top folder is `./`.

import { baseName, folderOf, splitExtension } from "./paths.ts";
import { holdsPredictions } from "./tables.ts";
import type { Workspace } from "./workspace.ts";

export type Kind = "program" | "table" | "aleph" | "popper" | "database";

const POPPER_FILES = ["bias.pl", "bk.pl", "exs.pl"];
/** Hornbeam's own examples name their files from the top, as the manual does. */
export const OWN_EXAMPLES = "examples/";

export const isProlog = (name: string): boolean => /\.(pl|plt|pro|prolog|b|f|n)$|(^|\/)[^./]+$/i.test(name);
export const isTable = (name: string): boolean => /\.(csv|tsv|arff|data|xlsx?|ods)$/i.test(name);
export const isRelation = (name: string): boolean => /\.(csv|tsv|arff)$/i.test(name);
const isAleph = (name: string): boolean => /\.[bfn]$/i.test(name);

const folderProject = (name: string): string => folderOf(name) || "./";
/** The folder that a project is, or is in. */
export const homeOf = (project: string): string => (project === "./" ? "" : folderOf(project));
export const biasOf = (folder: string): string => `${homeOf(folder)}bias.pl`;

export function kindOf(workspace: Workspace, project: string): Kind {
  if (project.endsWith("/")) return workspace.has(biasOf(project)) ? "popper" : "database";
  if (isTable(project)) return "table";
  return isAleph(project) ? "aleph" : "program";
}

/** The project that a file is, or is a part of. A table is one by itself, even in a database. */
export function projectOf(workspace: Workspace, name: string): string | undefined {
  if (POPPER_FILES.includes(baseName(name)) && workspace.has(`${folderOf(name)}bias.pl`)) return folderProject(name);
  if (isAleph(name)) return [".b", ".B"].map((it) => splitExtension(name)[0] + it).find((it) => workspace.has(it));
  if (/\.plt$/i.test(name)) return [name.slice(0, -1), name].find((it) => workspace.has(it));
  return isProlog(name) || isTable(name) ? name : undefined;
}

/** The folders that hold two or more of these files as tables. */
export function foldersOfTables(names: string[]): string[] {
  const folders = names.filter(isRelation).map(folderProject);
  return [...new Set(folders.filter((folder, index) => folders.indexOf(folder) !== index))];
}

export function databasesAmong(workspace: Workspace, names: string[]): string[] {
  const tables = names.filter((name) => isRelation(name) && !holdsPredictions(workspace, name));
  return foldersOfTables(tables).filter((folder) => kindOf(workspace, folder) === "database");
}

export function tablesOf(workspace: Workspace, database: string): string[] {
  return workspace.names().filter((name) => isRelation(name) && folderOf(name) === homeOf(database) && !holdsPredictions(workspace, name)).toSorted();
}

/** The file in which to read a project. It has none if its files are gone. */
export function mainFile(workspace: Workspace, project: string): string | undefined {
  const kind = kindOf(workspace, project);
  if (kind === "database") return tablesOf(workspace, project)[0];
  return [kind === "popper" ? biasOf(project) : project].find((name) => workspace.has(name));
}

export function workingFolder(workspace: Workspace, project: string): string {
  return project.startsWith(OWN_EXAMPLES) && workspace.isExample(mainFile(workspace, project) ?? "") ? "" : homeOf(project);
}

/** The project, as the engine names it from its working directory. */
export function pathOf(project: string, folder: string): string {
  return project.slice(folder.length) || "./";
}

/** As a menu or a sentence names it. */
export function titleOf(workspace: Workspace, project: string): string {
  const kind = kindOf(workspace, project);
  if (mainFile(workspace, project) === undefined) return project === "./" ? "the top folder" : project;
  if (kind === "database") return project === "./" ? "your tables, as a database" : `${project} (database)`;
  return project === "./" ? "bias.pl, bk.pl and exs.pl" : project;
}

/** What has become of a project that has no main file. */
export function lossOf(project: string): string {
  return project.endsWith("/") ? "has no bias.pl and no tables" : "has been deleted";
}
