// Undoing changes to files: at once from a notice, or later from the list of earlier versions.

import { announce, button, dialog, download, element, sizeText } from "./dom.ts";
import { baseName } from "./paths.ts";
import type { Contents } from "./storage.ts";
import type { Version } from "./versions.ts";
import type { Workspace } from "./workspace.ts";

/** Puts files back. That is a change too, and can be undone. */
export function putBack(workspace: Workspace, files: Contents, report = "It is undone."): void {
  const obstacle = workspace.obstacle(new Map([...files].flatMap(([name, bytes]) => (bytes ? [[name, bytes.length]] : []))));
  if (obstacle) announce(`That cannot be put back: ${obstacle}.`);
  else announce(report, undoing(workspace, workspace.change(files, "user")));
}

/** The action of a notice. */
export function undoing(workspace: Workspace, before: Contents): Record<string, () => void> {
  return { Undo: () => putBack(workspace, before) };
}

export async function showVersions(workspace: Workspace): Promise<void> {
  const versions = await workspace.versions.list();
  const row = ({ key, name, time, cause, contents }: Version): HTMLElement => {
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
    const about = element("span", { className: "size" }, `${cause}, ${when}, ${sizeText(contents.size)}`);
    const restore = element("button", { value: key, className: "quiet", ariaLabel: `Restore ${name}` }, "Restore");
    const save = button("Download", () => download(baseName(name), contents), { className: "quiet", ariaLabel: `Download ${name}` });
    return element("li", {}, element("div", {}, element("code", {}, name), about), restore, save);
  };
  const about = element("p", {}, versions.length > 0 ? "What your files held before they were overwritten or deleted." : "No file has been overwritten or deleted.");
  const discard = element("button", { value: "discard", hidden: versions.length === 0 }, "Discard them all");
  const choice = await dialog("Earlier versions", [about, element("ul", {}, ...versions.map(row)), discard], [], "versions");
  const chosen = versions.find(({ key }) => key === choice);
  if (chosen) {
    putBack(workspace, new Map([[chosen.name, new Uint8Array(await chosen.contents.arrayBuffer())]]), `Restored ${chosen.name}.`);
  } else if (choice === "discard" && (await dialog("Discard the earlier versions?", ["This frees their storage, and cannot be undone."], ["Discard"]))) {
    await workspace.versions.discard(versions);
    workspace.storage.retrySoon();
  }
}
