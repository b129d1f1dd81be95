// The project that queries run on, and its menu. It changes only when the user says.

import { element, part } from "./dom.ts";
import { databasesAmong, lossOf, mainFile, projectOf, titleOf } from "./projects.ts";
import { recall, remember } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

export class Project {
  name: string;
  private wasChosen: boolean;
  private readonly workspace: Workspace;
  private readonly menu = part<HTMLSelectElement>("program");

  constructor(workspace: Workspace, first: string, chosen: (project: string) => void) {
    this.workspace = workspace;
    const [stored = "", initial] = [recall("program"), projectOf(workspace, first) ?? first];
    this.name = mainFile(workspace, stored) === undefined ? initial : stored;
    this.wasChosen = this.name !== initial;
    remember("program", this.name);
    this.menu.addEventListener("change", () => chosen(this.menu.value));
    workspace.watch(({ renamed }) => renamed?.from === this.name && this.choose(renamed.to));
  }

  /** Whether it is still the untouched example of the first screen, which nobody chose. */
  get isVacant(): boolean {
    return !this.wasChosen && !this.workspace.isOwn(this.name);
  }

  get title(): string {
    return titleOf(this.workspace, this.name);
  }

  choose(name: string): void {
    this.name = name;
    this.wasChosen = true;
    remember("program", name);
  }

  render(): void {
    const { workspace, name, menu } = this;
    const files = workspace.ownNames();
    const projects = new Set([name, ...files.flatMap((file) => projectOf(workspace, file) ?? []), ...databasesAmong(workspace, files)]);
    const isGone = mainFile(workspace, name) === undefined;
    const option = (value: string): HTMLElement =>
      element("option", { value }, titleOf(workspace, value) + (isGone && value === name ? ` (${lossOf(name)})` : ""));
    menu.replaceChildren(...[...projects].toSorted().map(option));
    menu.value = name;
  }
}
