// Gathers the examples of the page's menu.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import type { Collection, Examples } from "../page/examples.ts";
import { OWN_EXAMPLES } from "../page/projects.ts";
import { WEB } from "./engine.ts";

function collection(title: string, folder: string, prefix: string): Collection {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder.`);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/"));
  const isWanted = (name: string): boolean => !/(^|\/)\.|\.rs$/.test(name) && statSync(join(folder, name)).isFile();
  const sorted = names.filter(isWanted).toSorted(new Intl.Collator("en", { numeric: true }).compare);
  if (sorted.length === 0) throw new Error(`${folder} has no files.`);
  return { title, prefix, files: Object.fromEntries(sorted.map((name) => [prefix + name, readFileSync(join(folder, name), "base64")])) };
}

/** A course's files are named as they are inside its folder, so that its queries work unchanged. */
export function gatherExamples(courses: string[], first: string): Examples {
  const own = collection("Hornbeam's examples", join(WEB, "..", "examples"), OWN_EXAMPLES);
  const collections = [...courses.map((folder) => collection(basename(folder), folder, "")), own];
  const names = collections.flatMap(({ files }) => Object.keys(files));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`Two folders have a file ${repeated}. Rename one.`);
  if (!names.includes(first)) throw new Error(`--first ${first} is none of the examples. Name it as it is inside its folder.`);
  return { first, collections };
}
