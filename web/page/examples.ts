// The examples that were built into the page, and their menu.

import { dialog, element } from "./dom.ts";
import { unpack } from "./packing.ts";
import { isTable, mainFile, programOf } from "./programs.ts";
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

/** Gives the file that the user chooses, if any. */
export async function chooseExample({ collections }: Examples, workspace: Workspace): Promise<string | undefined> {
  const section = ({ title, prefix, files }: Collection): HTMLElement => {
    const programs = new Set(Object.keys(files).flatMap((name) => programOf(workspace, name) ?? []));
    const entry = (program: string): HTMLElement => {
      const name = element("code", {}, program.slice(prefix.length));
      const about = element("span", {}, description(workspace.text(mainFile(program))) || (isTable(program) ? "A table." : ""));
      return element("li", {}, element("button", { value: mainFile(program) }, name, about));
    };
    return element("section", {}, element("h3", {}, title), element("ul", {}, ...[...programs].map(entry)));
  };
  return (await dialog("Examples", collections.map(section), [], "examples")) || undefined;
}
