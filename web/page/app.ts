// The page: which file is open, and what each control does.

import { showActivity } from "./controls.ts";
import { announce, dialog, dismissPlainNotice, download, onClick, part } from "./dom.ts";
import { Editor } from "./editor.ts";
import type { Launcher } from "./engine/launcher.ts";
import type { Place } from "./engine/protocol.ts";
import { chooseExample, type Examples } from "./examples.ts";
import { FileList, newFile } from "./file-list.ts";
import { acceptFiles, type Addition, projectAmong } from "./importing.ts";
import { offerLink, takeLink } from "./link.ts";
import { connectPanes, showPane } from "./panes.ts";
import { baseName } from "./paths.ts";
import { Project } from "./project.ts";
import { kindOf, mainFile, projectOf, titleOf } from "./projects.ts";
import { Prompt } from "./prompt.ts";
import { queriesOf, showQueries } from "./queries.ts";
import { Question } from "./question.ts";
import { type Activity, Runner } from "./runner.ts";
import { recall } from "./settings.ts";
import { definedNames } from "./source.ts";
import { Transcript } from "./transcript.ts";
import { showVersions, undoing } from "./version-list.ts";
import { encode, type Workspace } from "./workspace.ts";

export class App {
  private isRenderDue = false;
  /** Takes back what a notice says of the project, once that no longer holds. */
  private updateNotice: (() => unknown) | undefined;
  private readonly workspace: Workspace;
  private readonly examples: Examples;
  private readonly project: Project;
  private readonly editor: Editor;
  private readonly prompt: Prompt;
  private readonly transcript: Transcript;
  private readonly fileList: FileList;
  private readonly runner: Runner;

  constructor(launcher: Launcher, workspace: Workspace, examples: Examples) {
    this.workspace = workspace;
    this.examples = examples;
    const complete = (text: string): Promise<string[]> => this.complete(text);
    this.project = new Project(workspace, examples.first, (project) => this.use(project));
    this.editor = new Editor(workspace, { complete, load: () => this.loadOpenFile(), save: () => this.load() });
    this.prompt = new Prompt({ ask: (query) => this.ask(query), reply: (wish) => this.runner.reply(wish), complete });
    this.transcript = new Transcript(workspace, { reuse: (query) => this.reuse(query), open: (name, place) => this.edit(name, place) });
    this.fileList = new FileList(workspace, (name) => this.edit(name));
    const { editor, transcript } = this;
    const question = new Question(transcript, () => this.prompt.offerFocus());
    this.runner = new Runner({ launcher, workspace, transcript, question, editor, show: (activity, progress) => this.show(activity, progress) });
    workspace.watch(() => this.renderSoon());
    workspace.storage.onUnstored = () => this.renderSoon();
    acceptFiles(workspace, (addition) => this.added(addition));
    connectPanes();
    this.connectControls();
    addEventListener("keydown", (event) => this.pressed(event), { capture: true });
  }

  /** Shows what was open last time, or else the first example, and then what a link carries. */
  async start(): Promise<void> {
    this.editor.open(recall("open") ?? "");
    this.render();
    this.offerQuery();
    await this.openLink();
    addEventListener("hashchange", () => this.openLink());
    this.show("idle");
    this.prompt.offerFocus();
  }

  private connectControls(): void {
    const { workspace, editor, prompt, runner } = this;
    onClick("run", () => (prompt.submit(), prompt.offerFocus()));
    onClick("next", () => runner.reply("next"));
    onClick("all", () => runner.reply("all"));
    onClick("stop", () => runner.stop());
    onClick("trace", () => runner.toggleTracing());
    onClick("restart", () => runner.restart());
    onClick("clear", () => this.transcript.clear(runner.activity !== "idle"));
    onClick("load", () => this.loadOpenFile());
    onClick("download", () => download(baseName(editor.name), workspace.bytes(editor.name) ?? ""));
    onClick("versions", () => showVersions(workspace));
    onClick("share", () => offerLink({ name: editor.name, text: workspace.text(editor.name), query: prompt.latest }));
    onClick("help", () => dialog("Using this page", [part<HTMLTemplateElement>("help-text").content.cloneNode(true)], [], "help"));
    onClick("new", async () => {
      const made = await newFile(workspace);
      if (!made) return;
      if (made.project) this.use(made.project);
      this.edit(made.name);
      editor.focus();
    });
    onClick("examples", async () => {
      const project = await chooseExample(this.examples, workspace);
      if (project === undefined) return;
      showPane("editor");
      this.use(project);
      showPane("answers");
      prompt.offerFocus();
    });
  }

  /** The keys that work anywhere but in a dialog or a list of completions. */
  private pressed(event: KeyboardEvent): void {
    if (document.querySelector("dialog[open], .cm-tooltip-autocomplete")) return;
    if (event.key === "Escape") this.runner.stop();
    if (event.key !== "F2") return;
    event.preventDefault();
    const isInEditor = part("editor").contains(document.activeElement);
    showPane(isInEditor ? "answers" : "editor");
    (isInEditor ? this.prompt : this.editor).focus();
  }

  private ask(query: string): boolean {
    if (this.runner.isBusy) return false;
    dismissPlainNotice();
    this.render();
    this.runner.ask(this.project.name, query);
    return true;
  }

  private load(): void {
    if (this.runner.isBusy) return;
    const wasInEditor = part("editor").contains(document.activeElement);
    showPane("answers");
    if (wasInEditor && !part("editor").checkVisibility()) this.prompt.offerFocus();
    this.runner.load(this.project.name);
  }

  private loadOpenFile(): void {
    const other = this.projectOfOpenFile();
    if (other !== undefined && !this.runner.isBusy) this.use(other, this.editor.name);
    this.load();
  }

  /** Nothing if the file is no project, or is a part of the present one. */
  private projectOfOpenFile(): string | undefined {
    const [{ name }, { loaded }] = [this.editor, this.runner];
    const isPart = name === mainFile(this.workspace, this.project.name) || (loaded?.project === this.project.name && loaded.dependsOn(name));
    return [projectOf(this.workspace, name)].find((it) => !isPart && it !== this.project.name);
  }

  private async complete(text: string): Promise<string[]> {
    const [word = /\b[a-z]\w*$/.exec(text)?.[0] ?? "", ...known] = await this.runner.complete(text);
    const { workspace, project } = this;
    const isName = word !== "" && kindOf(workspace, project.name) !== "table" && !/['"]$/.test(text.slice(0, -word.length));
    const defined = isName ? definedNames(workspace.text(project.name)).filter((name) => name.startsWith(word)) : [];
    return [word, ...new Set([...defined, ...known])];
  }

  private reuse(query: string): void {
    this.prompt.replace(query);
    this.prompt.focus();
  }

  /** Gives a file the screen, and leaves the project as it is. */
  private edit(name: string, place?: Place): void {
    if (!this.workspace.has(name)) return announce(`There is no file ${name} any more.`);
    showPane("editor");
    this.editor.open(name);
    this.render();
    if (place) this.editor.reveal(place);
  }

  /** Makes queries run on a project, and opens one of its files. */
  private use(project: string, file = mainFile(this.workspace, project)): void {
    this.project.choose(project);
    if (file !== undefined) this.editor.open(file);
    this.render();
    this.offerQuery();
  }

  private added({ names, undoing: before }: Addition): void {
    const { workspace } = this;
    const project = projectAmong(workspace, names);
    if (project !== undefined && this.project.isVacant) this.use(project);
    this.editor.open([mainFile(workspace, project ?? "")].find((it) => it && names.includes(it)) ?? names[0] ?? "");
    this.render();
    const isOther = project !== undefined && project !== this.project.name;
    const choice = isOther ? { [`Run queries on ${titleOf(workspace, project)}`]: () => this.use(project) } : {};
    const what = names.length > 3 ? `${names.length} files` : names.join(", ");
    const undo = before ? undoing(workspace, before) : {};
    const [text, { title }] = [new Text(`Added ${what}. Queries ${isOther ? "still " : ""}run on ${this.project.title}.`), this.project];
    announce(text, { ...choice, ...undo });
    this.updateNotice = () => text.isConnected && this.project.title !== title && announce(`Added ${what}.`, undo);
  }

  private async openLink(): Promise<void> {
    const shared = await takeLink();
    if (!shared) return;
    const { workspace } = this;
    const bytes = encode(shared.text);
    const name = workspace.freeName(shared.name, bytes);
    const obstacle = workspace.obstacle(new Map([[name, bytes.length]]));
    if (obstacle) return announce(`The link could not be opened: ${obstacle}.`);
    workspace.change(new Map([[name, bytes]]), "user");
    this.use(projectOf(workspace, name) ?? this.project.name, name);
    if (shared.query) this.prompt.replace(shared.query);
    announce(`The link's file is open as ${name}. Nothing has run, and your own files are as they were.`);
  }

  private offerQuery(): void {
    this.prompt.offer(queriesOf(this.workspace, this.project.name)[0] ?? "");
  }

  private show(activity: Activity, progress?: string): void {
    showActivity(activity, this.runner.isTracing, progress);
    this.renderLoad();
  }

  /** Many files may change at once. */
  private renderSoon(): void {
    if (this.isRenderDue) return;
    this.isRenderDue = true;
    setTimeout(() => this.render());
  }

  private render(): void {
    const { workspace, editor, project, prompt } = this;
    this.isRenderDue = false;
    if (!workspace.has(editor.name)) editor.open(mainFile(workspace, project.name) ?? this.examples.first);
    this.fileList.render(editor.name);
    project.render();
    this.updateNotice?.();
    showQueries(queriesOf(workspace, project.name), (query) => (prompt.run(query), prompt.offerFocus()));
    this.renderLoad();
  }

  private renderLoad(): void {
    part("load").textContent = this.projectOfOpenFile() === undefined ? "Load" : "Run queries on this file";
  }
}
