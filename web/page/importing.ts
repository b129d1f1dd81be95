// Files that are dropped on the page, or picked.

import { announce, dialog, element, onClick, part } from "./dom.ts";
import type { Bytes } from "./engine/protocol.ts";
import { baseName, fullName, splitExtension } from "./paths.ts";
import { biasOf, databasesAmong, foldersOfTables, isTable, type Kind, kindOf, projectOf } from "./projects.ts";
import type { Contents } from "./storage.ts";
import { isLike, isUnlabelled } from "./tables.ts";
import type { Workspace } from "./workspace.ts";

const MOST_FILES = 2000;

export interface Addition {
  names: string[];
  /** The change that undoes it, if it has overwritten anything. */
  undoing: Contents | undefined;
}

type Incoming = [name: string, file: File];

/** Such as `.git` and `.DS_Store`, inside a folder that the user chose. */
const isHidden = (path: string): boolean => fullName(path).includes("/.");

async function collect(entry: FileSystemEntry, found: Incoming[]): Promise<void> {
  if (isHidden(entry.fullPath) || found.length > MOST_FILES) return;
  if (entry.isFile) {
    found.push([entry.fullPath, await new Promise((finish, fail) => (entry as FileSystemFileEntry).file(finish, fail))]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> => new Promise((finish, fail) => reader.readEntries(finish, fail));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const inner of batch) await collect(inner, found);
  }
}

async function dropped(transfer: DataTransfer): Promise<Incoming[]> {
  // The items can be read only until the event is over.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: Incoming[] = [];
  for (const item of items) {
    if (item instanceof File) found.push([item.name, item]);
    else if (item) await collect(item, found);
  }
  return found;
}

/** The addition under names that overwrite nothing. Its files keep their names among each other. */
function setApart(workspace: Workspace, files: Map<string, Bytes>, looseName?: string): Map<string, Bytes> {
  const [first = ""] = files.keys();
  const top = first.slice(0, first.indexOf("/") + 1);
  const isFolder = top !== "" && [...files.keys()].every((name) => name.startsWith(top));
  const stem = [...files.keys()].includes("bias.pl") ? "problem" : (looseName ?? splitExtension(baseName(first))[0]);
  const folder = workspace.freeName(isFolder ? top.slice(0, -1) : stem);
  const rename = (name: string, bytes: Bytes): string => {
    if (isFolder) return `${folder}/${name.slice(top.length)}`;
    return files.size === 1 && looseName === undefined ? workspace.freeName(name, bytes) : `${folder}/${name}`;
  };
  return new Map([...files].map(([name, bytes]) => [rename(name, bytes), bytes]));
}

/** Asks what to do about the files that are in the way. Gives no files if the user cancels. */
async function settle(workspace: Workspace, files: Map<string, Bytes>): Promise<Map<string, Bytes>> {
  const taken = [...files].filter(([name, bytes]) => workspace.conflicts(name, bytes)).map(([name]) => name);
  if (taken.length === 0) return files;
  const [apart = ""] = setApart(workspace, files).keys();
  const place = files.size === 1 ? `the new file as ${apart}` : `all ${files.size} new files in the folder ${apart.split("/")[0]}`;
  const body = [
    element("p", {}, "Replace overwrites:"),
    element("ul", { className: "names" }, ...taken.map((name) => element("li", {}, name))),
    element("p", {}, `Keep both adds ${place}.`),
  ];
  const choice = await dialog(`Replace ${taken.length === 1 ? taken[0] : `${taken.length} files`}?`, body, ["Keep both", "Replace"]);
  if (choice === "") return new Map();
  return choice === "Replace" ? files : setApart(workspace, files);
}

/** Asks before a database and Popper's problem come to share a folder, where the problem hides the database. */
async function separate(workspace: Workspace, files: Map<string, Bytes>): Promise<Map<string, Bytes>> {
  const names = [...files.keys()];
  const hides = databasesAmong(workspace, workspace.names()).some((folder) => files.has(biasOf(folder)));
  const isHiddenBy = (folder: string): boolean => workspace.has(biasOf(folder)) && !files.has(biasOf(folder));
  if (!hides && !foldersOfTables(names).some(isHiddenBy)) return files;
  const place = setApart(workspace, files, "database");
  const [first = ""] = place.keys();
  const body = `Tables in a folder with bias.pl are no database: the folder is Popper's problem. Keep apart adds the new files in the folder ${first.split("/")[0]}.`;
  const choice = await dialog("Keep the tables and the problem apart?", [element("p", {}, body)], ["Keep apart", "Put together"]);
  if (choice === "") return new Map();
  return choice === "Keep apart" ? place : files;
}

/** Adds all the files or none. */
async function add(workspace: Workspace, incoming: Incoming[]): Promise<Addition | undefined> {
  const refuse = (sizes: [string, number][]): void => {
    const obstacle = sizes.length > MOST_FILES ? `at most ${MOST_FILES} can be added at once` : workspace.obstacle(new Map(sizes));
    if (obstacle) throw new Error(obstacle);
  };
  refuse(incoming.map(([path, file]) => [fullName(path), file.size]));
  const read = await Promise.all(incoming.map(async ([path, file]) => [fullName(path), new Uint8Array(await file.arrayBuffer())] as const));
  const files = await settle(workspace, await separate(workspace, new Map(read)));
  if (files.size === 0) return undefined;
  refuse([...files].map(([name, bytes]) => [name, bytes.length]));
  const overwrites = [...files].some(([name, bytes]) => workspace.conflicts(name, bytes));
  const before = workspace.change(files, "user");
  return { names: [...files.keys()], undoing: overwrites ? before : undefined };
}

/** What the files of an addition most likely are together. */
export function projectAmong(workspace: Workspace, names: string[]): string | undefined {
  const projects = names.flatMap((name) => projectOf(workspace, name) ?? []);
  const ofKind = (...kinds: Kind[]): string | undefined => projects.find((it) => kinds.includes(kindOf(workspace, it)));
  const tables = names.filter(isTable);
  const training = tables.find((name) => /train/i.test(baseName(name))) ?? tables.find((name) => !isUnlabelled(workspace, name, tables));
  const areAlike = tables.every((name) => isLike(workspace, name, training ?? name));
  return ofKind("popper", "aleph") ?? ofKind("program") ?? (areAlike ? undefined : databasesAmong(workspace, names)[0]) ?? training;
}

export function acceptFiles(workspace: Workspace, added: (addition: Addition) => void): void {
  const take = async (incoming: Promise<Incoming[]> | Incoming[]): Promise<void> => {
    try {
      const addition = await add(workspace, await incoming);
      if (addition) added(addition);
    } catch (error) {
      announce(`Nothing was added: ${(error as Error).message}.`);
    }
  };
  for (const kind of ["files", "folder"]) {
    const picker = part<HTMLInputElement>(`${kind}-picker`);
    onClick(`add-${kind}`, () => picker.click());
    picker.addEventListener("change", () => {
      const picked = [...(picker.files ?? [])].map((file): Incoming => [file.webkitRelativePath || file.name, file]);
      picker.value = "";
      void take(picked.filter(([path]) => !isHidden(path)));
    });
  }
  // These capture, or the editor would paste a dropped file into its text.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void take(dropped(event.dataTransfer));
    };
    addEventListener(type, listener, { capture: true });
  }
}
