// Files that are dropped on the page, or picked.

import { announce, dialog, onClick, part } from "./dom.ts";
import { fullName } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

const MOST_FILES = 2000;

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

/** Adds files to the workspace, and gives their names there. */
async function add(workspace: Workspace, incoming: Incoming[]): Promise<string[]> {
  if (incoming.length > MOST_FILES) throw new Error(`at most ${MOST_FILES} can be added at once`);
  const [added, refusals]: [string[], string[]] = [[], []];
  let choice: string | undefined;
  for (const [path, file] of incoming) {
    let name = fullName(path);
    const obstacle = workspace.obstacle(name, file.size);
    if (obstacle) {
      refusals.push(`${name} was not added: ${obstacle}.`);
      continue;
    }
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (workspace.has(name) && !workspace.holds(name, bytes)) {
      const scope = incoming.length > 1 ? " Your choice holds for all the files that you are adding." : "";
      choice ??= await dialog(`Replace ${name}?`, [`There is another file of that name.${scope}`], ["Keep both", "Replace"]);
      if (choice === "") break;
      if (choice === "Keep both") name = workspace.freeName(name, bytes);
    }
    workspace.set(name, bytes, "user");
    added.push(name);
  }
  if (refusals.length > 0) announce(refusals.slice(0, 3).join(" ") + (refusals.length > 3 ? ` Nor were ${refusals.length - 3} more.` : ""));
  return added;
}

export function acceptFiles(workspace: Workspace, added: (names: string[]) => void): void {
  const take = async (incoming: Promise<Incoming[]> | Incoming[]): Promise<void> => {
    try {
      added(await add(workspace, await incoming));
    } catch (error) {
      announce(`The files could not be added: ${(error as Error).message}`);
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
