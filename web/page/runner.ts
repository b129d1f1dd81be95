// Running queries: it keeps the engine's program and files up to date, and replaces a lost engine.

import type { Editor } from "./editor.ts";
import { Engine } from "./engine/client.ts";
import type { Launcher } from "./engine/launcher.ts";
import type { Command, Setting, Status, Wish } from "./engine/protocol.ts";
import { baseName, quotedAtom, splitExtension } from "./paths.ts";
import { isProlog, programOf } from "./programs.ts";
import type { Transcript } from "./transcript.ts";
import type { Workspace } from "./workspace.ts";

export type Activity = "idle" | "running" | "waiting" | "stopping" | "stuck";

/** Milliseconds after Stop at which ending the worker is offered. */
const PATIENCE = 1500;
const LOST = "Clauses that were asserted or learned are lost. Your program and files are kept.";

export interface Surroundings {
  launcher: Launcher;
  workspace: Workspace;
  transcript: Transcript;
  editor: Editor;
  input(): string;
  show(activity: Activity, progress?: string): void;
}

export class Runner {
  activity: Activity = "idle";
  private readonly around: Surroundings;
  private engine: Engine;
  /** The program that the engine holds, and whether its load came to the end. */
  private loaded: { program: string; isWhole: boolean } | undefined;
  /** The files that the engine has yet to be sent. */
  private unsent = new Set<string>();
  /** The files that the user has changed since the program was loaded. */
  private readonly edited = new Set<string>();
  private readonly written = new Set<string>();
  private patience: ReturnType<typeof setTimeout> | undefined;

  constructor(around: Surroundings) {
    this.around = around;
    this.engine = this.newEngine();
    around.workspace.watch((name, author) => {
      // The engine is also sent the example that a deleted file was hiding.
      if (author !== "program" || !around.workspace.isOwn(name)) this.unsent.add(name);
      if (author !== "program") this.edited.add(name);
    });
  }

  get isBusy(): boolean {
    return this.activity !== "idle" && this.activity !== "waiting";
  }

  async ask(program: string, query: string): Promise<void> {
    await this.begin(query);
    const isReady = await this.bringUpToDate(program, false);
    this.finish(isReady ? await this.run({ verb: "ask", text: query, setting: this.setting() }) : undefined);
  }

  async load(program: string): Promise<void> {
    await this.begin(`consult(${quotedAtom(program)}).`);
    if (await this.bringUpToDate(program, true)) this.around.transcript.remark(`Loaded ${program}.`);
    this.finish(undefined);
  }

  async reply(wish: Wish): Promise<void> {
    this.become("running");
    this.around.transcript.resume();
    this.finish(await this.run({ verb: "reply", wish }));
  }

  stop(): void {
    if (this.activity === "waiting") {
      void this.reply("stop");
    } else if (this.activity === "stuck" || (this.isBusy && !this.engine.hearsStop)) {
      this.engine.end("The engine was stopped by force.");
    } else if (this.activity === "running") {
      this.engine.interrupt();
      this.become("stopping");
      this.patience = setTimeout(() => this.become("stuck"), PATIENCE);
    }
  }

  restart(): void {
    const cause = "The engine was restarted.";
    this.engine.end(cause);
    // A running command meets the loss itself.
    if (this.isBusy) return;
    this.replaceEngine();
    if (this.loaded) this.around.transcript.remark(`${cause} ${LOST}`);
    this.loaded = undefined;
    this.become("idle");
  }

  complete(text: string): Promise<string[]> {
    if (!this.isBusy) this.sendFiles();
    return this.engine.complete(text);
  }

  private async begin(query: string): Promise<void> {
    const wasWaiting = this.activity === "waiting";
    this.become("running");
    if (wasWaiting) await this.run({ verb: "reply", wish: "stop" });
    this.around.transcript.begin(query);
  }

  /** Loads what has changed, and says whether a query may follow. */
  private async bringUpToDate(program: string, isForced: boolean): Promise<boolean> {
    const { transcript, editor } = this.around;
    if (this.loaded && this.loaded.program !== program) {
      transcript.remark(`Starting afresh with ${program}. What was asserted or learned with ${this.loaded.program} is gone.`);
      this.replaceEngine();
      this.loaded = undefined;
    }
    const edited = this.loaded ? [...this.edited] : [];
    const mustLoad = isForced || !this.loaded?.isWhole || edited.some((name) => this.isPartOf(program, name));
    editor.clearMarks(this.loaded ? [...edited, ...(mustLoad ? [program] : [])] : undefined);
    this.edited.clear();
    const goesOn = (status: Status | undefined): boolean => status !== undefined && status !== "interrupted" && this.activity === "running";
    if (mustLoad) {
      const loaded = (this.loaded = { program, isWhole: false as boolean });
      const status = await this.run({ verb: "load", text: program, setting: this.setting() });
      if (!goesOn(status)) return false;
      loaded.isWhole = status !== "raised";
    }
    const hasOtherSources = edited.some((name) => isProlog(name) && name !== program);
    return !hasOtherSources || goesOn(await this.run({ verb: "make" }));
  }

  /** Whether a change to a file calls for loading the program again. */
  private isPartOf(program: string, name: string): boolean {
    const { workspace } = this.around;
    if (name === program || programOf(workspace, name) === program) return true;
    return isProlog(program) && workspace.text(program).includes(splitExtension(baseName(name))[0]);
  }

  /** Gives nothing if the engine was lost. */
  private async run(command: Command): Promise<Status | undefined> {
    this.sendFiles();
    const outcome = await this.engine.run(command);
    const { transcript } = this.around;
    transcript.addFiles([...this.written]);
    this.written.clear();
    if (outcome === "halted") transcript.remark("The program called halt. Here the engine goes on, with its clauses.");
    if (typeof outcome === "string") return outcome;
    transcript.remark(`${outcome.cause} ${LOST}`);
    this.replaceEngine();
    this.loaded = undefined;
    return undefined;
  }

  private finish(status: Status | undefined): void {
    this.become(status === "waiting" ? "waiting" : "idle");
  }

  private become(activity: Activity): void {
    clearTimeout(this.patience);
    this.activity = activity;
    this.around.show(activity);
  }

  private setting(): Setting {
    return { input: this.around.input(), columns: this.around.transcript.columns() };
  }

  private sendFiles(): void {
    const { workspace } = this.around;
    // Deleted files go first, since they may be in the way of the others.
    const names = [...this.unsent].toSorted((a, b) => Number(workspace.has(a)) - Number(workspace.has(b)));
    names.forEach((name) => this.engine.setFile(name, workspace.bytes(name)));
    this.unsent.clear();
  }

  private replaceEngine(): void {
    this.engine.end("The engine was replaced.");
    this.engine = this.newEngine();
  }

  private newEngine(): Engine {
    const { launcher, workspace, transcript, editor, show } = this.around;
    this.unsent = new Set(workspace.names());
    return new Engine(launcher.connect(), {
      items(items) {
        transcript.add(items);
        items.forEach((item) => "place" in item && editor.mark(item));
      },
      progress: (text) => show(this.activity, text),
      file: (name, bytes) => {
        workspace.set(name, bytes, "program");
        this.written.add(name);
      },
    });
  }
}
