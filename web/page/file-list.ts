// The list of the user's files, and what can be done to each.

import { button, dialog, download, element, part, sizeText } from "./dom.ts";
import { baseName, fullName, splitExtension } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

export interface FileActions {
  open(name: string): void;
  /** Called when the file has both names. */
  renamed(from: string, to: string): void;
}

/** Asks for the name of a new file, of `size` bytes. */
export async function askName(workspace: Workspace, title: string, choice: string, offered: string, size = 0): Promise<string | undefined> {
  const input = element("input", { value: offered, required: true, spellcheck: false });
  const name = (): string => fullName(input.value.trim());
  const check = (): void => {
    const obstacle = workspace.has(name()) && name() !== offered ? "a file has it already" : workspace.obstacle(name(), size);
    input.setCustomValidity(obstacle ? `That name cannot be used: ${obstacle}.` : "");
  };
  input.addEventListener("input", check);
  const answer = dialog(title, [element("label", {}, "Name", input)], [choice]);
  input.setSelectionRange(0, splitExtension(offered)[0].length);
  return (await answer) === choice ? name() : undefined;
}

export class FileList {
  private readonly list = part("file-list");
  private readonly workspace: Workspace;
  private readonly actions: FileActions;

  constructor(workspace: Workspace, actions: FileActions) {
    this.workspace = workspace;
    this.actions = actions;
  }

  render(open: string): void {
    const focused = this.list.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    const names = this.workspace.ownNames();
    this.list.replaceChildren(...names.map((name) => this.row(name, name === open)));
    part("file-count").textContent = names.length > 0 ? `(${names.length})` : "";
    if (focused) ([...this.list.querySelectorAll("button")].find((it) => it.ariaLabel === focused) ?? part("files-title")).focus();
  }

  private row(name: string, isOpen: boolean): HTMLElement {
    const bytes = this.workspace.bytes(name) ?? new Uint8Array();
    const action = (label: string, act: () => unknown): HTMLElement => button(label, act, { className: "quiet", ariaLabel: `${label} ${name}` });
    const removal = this.workspace.isExample(name) ? "Restore" : "Delete";
    return element(
      "li",
      { ariaCurrent: String(isOpen) },
      button(name, () => this.actions.open(name), { className: "name", ariaLabel: `Open ${name}` }),
      element("span", { className: "size" }, sizeText(bytes.length)),
      action("Rename", () => this.rename(name)),
      action("Download", () => download(baseName(name), bytes)),
      action(removal, () => this.remove(name, removal)),
    );
  }

  private async rename(name: string): Promise<void> {
    const newName = await askName(this.workspace, `Rename ${name}`, "Rename", name);
    if (newName === undefined || newName === name) return;
    this.workspace.set(newName, this.workspace.bytes(name), "user");
    this.actions.renamed(name, newName);
    this.workspace.set(name, undefined, "user");
  }

  private async remove(name: string, choice: string): Promise<void> {
    const effect = choice === "Restore" ? "The example goes back to what it was, and your changes are lost." : "This cannot be undone.";
    if ((await dialog(`${choice} ${name}?`, [effect], [choice])) === choice) this.workspace.set(name, undefined, "user");
  }
}
