// The list of the user's files, and what can be done to each.

import { announce, button, dialog, download, element, part, sizeText } from "./dom.ts";
import { baseName, fullName, splitExtension } from "./paths.ts";
import { isProlog, projectOf } from "./projects.ts";
import { undoing } from "./version-list.ts";
import { encode, type Workspace } from "./workspace.ts";

interface Naming {
  title: string;
  choice: string;
  offered: string;
  /** The file's name, given what was typed. */
  complete(typed: string): string;
  /** The name that it has now, if it has one. */
  present?: string;
  more?: HTMLElement[];
}

/** Asks for a name that no other file has. */
async function askName(workspace: Workspace, { title, choice, offered, complete, present, more = [] }: Naming): Promise<string | undefined> {
  const input = element("input", { value: offered, required: true, spellcheck: false, autocapitalize: "off" });
  const name = (): string => complete(fullName(input.value.trim()));
  const check = (): void => {
    const obstacle = workspace.has(name()) && name() !== present ? "a file has it already" : workspace.obstacle(new Map([[name(), 0]]));
    input.setCustomValidity(obstacle ? `That name cannot be used: ${obstacle}.` : "");
  };
  input.addEventListener("input", check);
  const answer = dialog(title, [element("label", {}, "Name", input), ...more], [choice]);
  // Another tab may have taken the name while the dialog was open. Enter clicks the button too.
  input.form?.addEventListener("click", check);
  input.setSelectionRange(0, splitExtension(offered)[0].length);
  return (await answer) === choice ? name() : undefined;
}

/** Makes an empty file. Gives its name, and the project that the user wants with it, if any. */
export async function newFile(workspace: Workspace): Promise<{ name: string; project: string | undefined } | undefined> {
  const isProject = element("input", { type: "checkbox", checked: true });
  const name = await askName(workspace, {
    title: "New file",
    choice: "Create",
    offered: workspace.freeName("program.pl"),
    complete: (typed) => (typed === "" || baseName(typed).includes(".") ? typed : `${typed}.pl`),
    more: [element("label", { className: "choice" }, isProject, "If it is a program, run queries on it")],
  });
  if (name === undefined) return undefined;
  workspace.change(new Map([[name, encode("")]]), "user");
  return { name, project: isProject.checked && isProlog(name) ? projectOf(workspace, name) : undefined };
}

export class FileList {
  private readonly list = part("file-list");
  private readonly workspace: Workspace;
  private readonly open: (name: string) => void;

  constructor(workspace: Workspace, open: (name: string) => void) {
    this.workspace = workspace;
    this.open = open;
  }

  render(open: string): void {
    const focused = this.list.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    const names = this.workspace.ownNames();
    this.list.replaceChildren(...names.map((name) => this.row(name, name === open)));
    part("file-count").textContent = names.length > 0 ? `(${names.length})` : "";
    part("unstored").hidden = this.workspace.storage.unstored.size === 0;
    if (focused) ([...this.list.querySelectorAll("button")].find((it) => it.ariaLabel === focused) ?? part("files-title")).focus();
  }

  private row(name: string, isOpen: boolean): HTMLElement {
    const bytes = this.workspace.bytes(name) ?? new Uint8Array();
    const action = (label: string, act: () => unknown): HTMLElement => button(label, act, { className: "quiet", ariaLabel: `${label} ${name}` });
    const removal = this.workspace.isExample(name) ? "Restore" : "Delete";
    return element(
      "li",
      { ariaCurrent: String(isOpen) },
      button(name, () => this.open(name), { className: "name", ariaLabel: `Open ${name}` }),
      element("span", { className: "size" }, sizeText(bytes.length), this.workspace.storage.unstored.has(name) ? ", not stored" : ""),
      action("Rename", () => this.rename(name)),
      action("Download", () => download(baseName(name), bytes)),
      action(removal, () => this.remove(name)),
    );
  }

  private async rename(name: string): Promise<void> {
    const { workspace } = this;
    const newName = await askName(workspace, { title: `Rename ${name}`, choice: "Rename", offered: name, complete: (typed) => typed, present: name });
    if (newName === undefined || newName === name) return;
    if (!workspace.isOwn(name)) return announce(`There is no file ${name} any more.`);
    workspace.change(new Map([[newName, workspace.bytes(name)], [name, undefined]]), "user");
  }

  private remove(name: string): void {
    const { workspace } = this;
    const before = workspace.change(new Map([[name, undefined]]), "user");
    announce(workspace.isExample(name) ? `${name} is the example again.` : `Deleted ${name}.`, undoing(workspace, before));
  }
}
