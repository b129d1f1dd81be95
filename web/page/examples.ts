// The examples that were built into the page, and their menu.

import { dialog, element } from "./dom.ts";
import { unpack } from "./packing.ts";
import { folderOf } from "./paths.ts";
import { databasesAmong, isProlog, isTable, type Kind, kindOf, mainFile, projectOf } from "./projects.ts";
import { isUnlabelled } from "./tables.ts";
import type { Workspace } from "./workspace.ts";

export interface Collection {
  title: string;
  /** What is left out of the names in the menu. */
  prefix: string;
  /** In base 64, by name. */
  files: Record<string, string>;
}

export interface Examples {
  /** The file of the first screen. */
  first: string;
  collections: Collection[];
}

export async function unpackExamples(packed: string): Promise<Examples> {
  return JSON.parse(new TextDecoder().decode(await unpack(packed))) as Examples;
}

/** The first sentence of the comment that a file starts with. */
function description(text: string): string {
  const comment = /^(?:%.*\S.*\r?\n)+/.exec(text.slice(0, 1000))?.[0].replace(/\s*^%+\s*/gm, " ").trim() ?? "";
  return /^.*?[.?!](?=\s|$)/.exec(comment)?.[0] ?? comment;
}

const ABOUT: Partial<Record<Kind, string>> = { table: "A table.", database: "A database." };

/** A folder of nothing but tables is one database, and cases that have no class are nothing to learn from. */
function projectsAmong(workspace: Workspace, names: string[]): string[] {
  const tables = names.filter(isTable);
  const hasProgram = (folder: string): boolean => names.some((name) => isProlog(name) && folderOf(name) === folder);
  const databases = databasesAmong(workspace, tables).filter((folder) => folder !== "./" && !hasProgram(folder));
  const projectsOf = (name: string): string[] => [databases.find((folder) => folder === folderOf(name)) ?? projectOf(workspace, name) ?? []].flat();
  const outside = (name: string): string[] => tables.filter((other) => projectsOf(other)[0] !== projectsOf(name)[0]);
  const unlabelled = tables.filter((name) => isUnlabelled(workspace, name, outside(name))).flatMap(projectsOf);
  return [...new Set(names.flatMap(projectsOf))].filter((project) => !unlabelled.includes(project));
}

/** Gives the project that the user chooses, if any. */
export async function chooseExample({ collections }: Examples, workspace: Workspace): Promise<string | undefined> {
  const section = ({ title, prefix, files }: Collection): HTMLElement => {
    const entry = (project: string): HTMLElement => {
      const name = element("code", {}, project.slice(prefix.length));
      const about = description(workspace.text(mainFile(workspace, project) ?? "")) || (ABOUT[kindOf(workspace, project)] ?? "");
      return element("li", {}, element("button", { value: project }, name, element("span", {}, about)));
    };
    return element("section", {}, element("h3", {}, title), element("ul", {}, ...projectsAmong(workspace, Object.keys(files)).map(entry)));
  };
  return (await dialog("Examples", collections.map(section), [], "examples")) || undefined;
}
