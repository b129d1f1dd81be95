// The page: which file is open, which program the queries run on, and what each control does.

import { showActivity, showEditor } from "./controls.ts";
import { announce, button, dialog, download, element, onClick, part } from "./dom.ts";
import { Editor } from "./editor.ts";
import type { Launcher } from "./engine/launcher.ts";
import type { Place, Wish } from "./engine/protocol.ts";
import { chooseExample, type Examples } from "./examples.ts";
import { askName, FileList } from "./file-list.ts";
import { acceptFiles } from "./importing.ts";
import { highlighted } from "./language.ts";
import { offerLink, takeLink } from "./link.ts";
import { baseName } from "./paths.ts";
import { definedNames, isProlog, isTable, mainFile, programOf, queriesOf } from "./programs.ts";
import { Prompt } from "./prompt.ts";
import { Runner } from "./runner.ts";
import { recall, remember } from "./storage.ts";
import { Transcript } from "./transcript.ts";
import { encode, type Workspace } from "./workspace.ts";

const MOST_QUERIES = 30;

export class App {
  private program = "";
  private isRenderDue = false;
  private readonly workspace: Workspace;
  private readonly examples: Examples;
  private readonly editor: Editor;
  private readonly prompt: Prompt;
  private readonly transcript: Transcript;
  private readonly fileList: FileList;
  private readonly runner: Runner;

  constructor(launcher: Launcher, workspace: Workspace, examples: Examples) {
    this.workspace = workspace;
    this.examples = examples;
    const complete = (text: string): Promise<string[]> => this.complete(text);
    this.editor = new Editor(workspace, complete, () => this.load());
    this.prompt = new Prompt({ ask: (query) => this.ask(query), reply: (wish) => this.reply(wish), complete });
    this.transcript = new Transcript(workspace, { reuse: (query) => this.reuse(query), open: (name, place) => this.view(name, place) });
    this.fileList = new FileList(workspace, { open: (name) => this.openListed(name), renamed: (from, to) => this.renamed(from, to) });
    const input = part<HTMLTextAreaElement>("input");
    input.value = recall("input") ?? "";
    input.addEventListener("input", () => remember("input", input.value));
    const { editor, transcript } = this;
    this.runner = new Runner({ launcher, workspace, transcript, editor, input: () => input.value.replace(/[^\n]$/, "$&\n"), show: showActivity });
    workspace.watch(() => this.renderSoon());
    acceptFiles(workspace, (names) => this.added(names));
    this.connectControls();
  }

  /** Shows what was open last time, or else the first example, and then what a link carries. */
  async start(): Promise<void> {
    const [open = "", program = ""] = [recall("open"), recall("program")];
    this.program = program;
    this.editor.open(this.workspace.has(open) ? open : this.examples.first);
    this.render();
    this.offerQuery();
    await this.openLink();
    addEventListener("hashchange", () => this.openLink());
    showActivity("idle");
    this.prompt.focus();
  }

  private connectControls(): void {
    onClick("run", () => (this.prompt.submit(), this.prompt.focus()));
    onClick("next", () => this.reply("next"));
    onClick("all", () => this.reply("all"));
    onClick("stop", () => this.runner.stop());
    onClick("restart", () => this.runner.restart());
    onClick("clear", () => this.transcript.clear(this.runner.activity !== "idle"));
    onClick("widen", () => showEditor(part("source").hidden));
    onClick("load", () => this.load());
    onClick("download", () => download(baseName(this.editor.name), this.workspace.bytes(this.editor.name) ?? ""));
    onClick("new", () => this.newFile());
    onClick("share", () => offerLink({ name: this.editor.name, text: this.workspace.text(this.editor.name), query: this.prompt.text }));
    onClick("help", () => dialog("Using this page", [part<HTMLTemplateElement>("help-text").content.cloneNode(true)], [], "help"));
    onClick("examples", async () => {
      const name = await chooseExample(this.examples, this.workspace);
      if (name === undefined) return;
      this.use(name);
      this.prompt.focus();
    });
    const programs = part<HTMLSelectElement>("program");
    programs.addEventListener("change", () => this.use(mainFile(programs.value)));
    part("console").addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented) this.runner.stop();
    });
  }

  private ask(query: string): boolean {
    if (this.runner.isBusy) return false;
    this.render();
    void this.runner.ask(this.program, query);
    return true;
  }

  private reply(wish: Wish): boolean {
    if (this.runner.activity !== "waiting") return false;
    void this.runner.reply(wish);
    return true;
  }

  private load(): void {
    if (this.runner.isBusy) return;
    this.use(this.editor.name);
    void this.runner.load(this.program);
  }

  private async complete(text: string): Promise<string[]> {
    const [word = /\b[a-z]\w*$/.exec(text)?.[0] ?? "", ...known] = await this.runner.complete(text);
    const isName = word !== "" && isProlog(this.program) && !/['"]$/.test(text.slice(0, -word.length));
    const defined = isName ? definedNames(this.workspace.text(this.program)).filter((name) => name.startsWith(word)) : [];
    return [word, ...new Set([...defined, ...known])];
  }

  private reuse(query: string): void {
    this.prompt.text = query;
    this.prompt.focus();
  }

  /** Opens a file, and leaves the program as it is. */
  private view(name: string, place?: Place): void {
    if (!this.workspace.has(name)) return announce(`There is no file ${name} any more.`);
    showEditor(true);
    this.editor.open(name);
    this.render();
    if (place) this.editor.reveal(place);
  }

  /** Opens a file, and makes queries run on it if they can. */
  private use(name: string): void {
    const [old, program] = [this.program, programOf(this.workspace, name)];
    this.program = program ?? old;
    this.view(name);
    if (this.program !== old) this.offerQuery();
  }

  /** A table is as often a program's data as the thing to learn from. */
  private openListed(name: string): void {
    if (isTable(name)) this.view(name);
    else this.use(name);
  }

  private added(names: string[]): void {
    const usable = names.filter((name) => programOf(this.workspace, name) !== undefined);
    const problem = usable.find((name) => programOf(this.workspace, name) !== name);
    const name = problem ?? usable.find(isProlog) ?? usable[0] ?? names[0];
    if (name === undefined) return;
    const isWritingProgram = isProlog(this.program) && this.workspace.isOwn(this.program);
    if (isTable(name) && isWritingProgram) this.view(name);
    else this.use(problem ? mainFile(programOf(this.workspace, name) ?? name) : name);
    part<HTMLDetailsElement>("files").open = true;
  }

  private renamed(from: string, to: string): void {
    if (this.program === from) this.program = programOf(this.workspace, to) ?? "";
    if (this.editor.name === from) this.editor.open(to);
  }

  private async newFile(): Promise<void> {
    const chosen = await askName(this.workspace, "New file", "Create", this.workspace.freeName("program.pl"));
    if (chosen === undefined) return;
    const name = baseName(chosen).includes(".") ? chosen : this.workspace.freeName(`${chosen}.pl`);
    this.workspace.set(name, encode(""), "user");
    this.openListed(name);
    this.editor.focus();
  }

  private async openLink(): Promise<void> {
    const shared = await takeLink();
    if (!shared) return;
    const bytes = encode(shared.text);
    const name = this.workspace.freeName(shared.name, bytes);
    const obstacle = this.workspace.obstacle(name, bytes.length);
    if (obstacle) return announce(`The link could not be opened: ${obstacle}.`);
    this.workspace.set(name, bytes, "user");
    this.use(name);
    if (shared.query) this.prompt.offer(shared.query);
    announce(`The link's file is open as ${name}. Nothing has run, and your own files are as they were.`);
  }

  private offerQuery(): void {
    this.prompt.offer(queriesOf(this.workspace, this.program)[0] ?? "");
  }

  /** Many files may change at once. */
  private renderSoon(): void {
    if (this.isRenderDue) return;
    this.isRenderDue = true;
    setTimeout(() => this.render());
  }

  private render(): void {
    const { workspace, editor } = this;
    this.isRenderDue = false;
    if (!workspace.has(editor.name)) editor.open(workspace.has(mainFile(this.program)) ? mainFile(this.program) : this.examples.first);
    if (!workspace.has(mainFile(this.program))) {
      this.program = programOf(workspace, editor.name) ?? programOf(workspace, this.examples.first) ?? "";
    }
    remember("open", editor.name);
    remember("program", this.program);
    this.fileList.render(editor.name);
    this.renderProgram();
  }

  private renderProgram(): void {
    const { workspace, editor, program } = this;
    const programs = new Set([program, ...workspace.ownNames().flatMap((name) => programOf(workspace, name) ?? [])]);
    const option = (value: string): HTMLElement => element("option", { value, selected: value === program }, value === "./" ? "bias.pl, bk.pl and exs.pl" : value);
    part("program").replaceChildren(...[...programs].toSorted().map(option));
    const offer = (query: string): HTMLElement => {
      const run = (): void => (this.prompt.run(query), this.prompt.focus());
      return element("li", {}, button(highlighted(query), run, { title: query }));
    };
    const queries = queriesOf(workspace, program).slice(0, MOST_QUERIES);
    if (part("queries").textContent !== queries.join("")) part("queries").replaceChildren(...queries.map(offer));
    const own = programOf(workspace, editor.name);
    part("load").hidden = own === undefined;
    part("load").textContent = own === program ? "Load" : "Run queries on this file";
  }
}
