// Running queries on a project: loading it when its files have changed, and passing on the user's replies.

import { Connection } from "./connection.ts";
import type { Editor } from "./editor.ts";
import type { Launcher } from "./engine/launcher.ts";
import { type Command, isWanted, type Item, type Status, type Wish } from "./engine/protocol.ts";
import { Loaded, updateOptions } from "./loaded.ts";
import { quotedAtom, resolve } from "./paths.ts";
import { lossOf, mainFile, pathOf, titleOf, workingFolder } from "./projects.ts";
import type { Question } from "./question.ts";
import { leadingLoads } from "./source.ts";
import type { Transcript } from "./transcript.ts";
import type { Workspace } from "./workspace.ts";

/** It is `waiting` after an answer, and `asking` when a read or the tracer waits. */
export type Activity = "idle" | "running" | "waiting" | "asking" | "stopping" | "stuck";

/** How a command ended. It is `left` if the user stopped it at a question, and `lost` with its engine. */
type Ending = Status | "left" | "lost";

/** Milliseconds after Stop at which ending the worker is offered. */
const PATIENCE = 1500;
const LOST = "Clauses that were asserted or learned are lost. Your program and files are kept.";

export interface Surroundings {
  launcher: Launcher;
  workspace: Workspace;
  transcript: Transcript;
  question: Question;
  editor: Editor;
  show(activity: Activity, progress?: string): void;
}

export class Runner {
  activity: Activity = "idle";
  isTracing = false;
  loaded: Loaded | undefined;
  private readonly around: Surroundings;
  private readonly connection: Connection;
  private isLoading = false;
  /** The goals at the start of the latest query that load files. */
  private loads: string[] = [];
  /** How many more answers have been asked for while the next is sought. Nothing at other times. */
  private answersAhead: number | undefined;
  private task = Promise.resolve();
  private patience: ReturnType<typeof setTimeout> | undefined;

  constructor(around: Surroundings) {
    this.around = around;
    this.connection = new Connection(around.launcher, around.workspace, {
      items: (items) => this.showItems(items),
      progress: (text) => around.show(this.activity, text),
      written: (files) => around.transcript.addFiles(files),
    });
    around.workspace.watch((change) => {
      if (change.author !== "program") this.loaded?.noteEdits(change);
      updateOptions(change);
    });
  }

  /** Whether the engine is at work. Otherwise a new query may end one that waits. */
  get isBusy(): boolean {
    return !["idle", "waiting", "asking"].includes(this.activity);
  }

  ask(project: string, query: string): void {
    this.begin(query, async () => {
      const loaded = await this.bringUpToDate(project, false);
      if (!loaded) return "ready";
      loaded.beginQuery();
      this.loads = leadingLoads(query);
      const ending = await this.run({ verb: "ask", text: query });
      if (ending === "ready" || ending === "waiting") this.loads.forEach((goal) => loaded.keepLoad(goal));
      return ending;
    });
  }

  load(project: string): void {
    const path = pathOf(project, workingFolder(this.around.workspace, project));
    this.begin(`consult(${quotedAtom(path)}).`, async () => {
      if (await this.bringUpToDate(project, true)) this.around.transcript.remark(`Loaded ${titleOf(this.around.workspace, project)}.`);
      return "ready";
    });
  }

  /** Says whether an answer was waiting for it. */
  reply(wish: Wish): boolean {
    if (wish === "next" && this.activity === "running" && this.answersAhead !== undefined) this.answersAhead += 1;
    if (this.activity !== "waiting") return false;
    this.around.transcript.resume();
    this.perform(async () => {
      this.answersAhead = 0;
      let ending = await this.run({ verb: "reply", wish });
      for (; ending === "waiting" && this.activity === "running" && this.answersAhead > 0; this.answersAhead--) {
        ending = await this.run({ verb: "reply", wish: "next" });
      }
      this.answersAhead = undefined;
      return ending;
    });
    return true;
  }

  stop(): void {
    const { engine } = this.connection;
    if (this.activity === "waiting") {
      this.reply("stop");
    } else if (this.activity === "asking") {
      this.around.question.leave();
    } else if (this.activity === "stuck" || (this.isBusy && !engine.hearsStop)) {
      engine.end("The engine was stopped by force.");
    } else if (this.activity === "running") {
      engine.interrupt();
      this.become("stopping");
      this.patience = setTimeout(() => this.become("stuck"), PATIENCE);
    }
  }

  restart(): void {
    const cause = "The engine was restarted.";
    this.connection.engine.end(cause);
    this.around.question.leave();
    // A command that is under way meets the loss itself.
    if (this.isBusy || this.activity === "asking") return;
    this.connection.replaceEngine();
    if (this.loaded) this.around.transcript.remark(`${cause} ${LOST}`);
    this.loaded = undefined;
    this.become("idle");
  }

  toggleTracing(): void {
    if (this.isBusy) return;
    this.isTracing = !this.isTracing;
    if (!this.isTracing) this.around.question.step("n");
    this.around.show(this.activity);
  }

  complete(text: string): Promise<string[]> {
    if (!this.isBusy) this.connection.sendFiles();
    return this.connection.engine.complete(text);
  }

  /** Ends the query that waits, and starts another entry of the transcript. */
  private begin(query: string, work: () => Promise<Ending>): void {
    const [earlier, wasWaiting] = [this.task, this.activity === "waiting"];
    this.around.question.leave();
    this.perform(async () => {
      await earlier;
      this.become("running");
      if (wasWaiting) await this.run({ verb: "reply", wish: "stop" });
      this.around.transcript.begin(query);
      return work();
    });
  }

  private perform(work: () => Promise<Ending>): void {
    this.become("running");
    const task = work().then((ending) => {
      this.around.question.close();
      if (this.task === task) this.become(ending === "waiting" ? "waiting" : "idle");
      return undefined;
    });
    this.task = task;
  }

  /** Starts afresh if the files no longer say what was loaded. Gives nothing if no query may follow. */
  private async bringUpToDate(project: string, isForced: boolean): Promise<Loaded | undefined> {
    const { workspace, transcript, editor } = this.around;
    const old = this.loaded;
    const [isSame, changed] = [old?.project === project, old?.changedSource];
    if (old?.isWhole && isSame && changed === undefined && !isForced) return old;
    if (old?.hasRunQuery) {
      const cause = isSame && changed !== undefined ? `, since ${changed} has changed` : ` with ${titleOf(workspace, project)}`;
      transcript.remark(`Starting afresh${cause}. What was asserted or learned is gone.`);
    }
    editor.clearMarks();
    const loaded = (this.loaded = new Loaded(workspace, project, old && isSame ? old.loads : []));
    this.isLoading = true;
    const ending = await this.runLoads(loaded);
    this.isLoading = false;
    // Otherwise a program that starts with a menu could be queried only after going through it.
    loaded.isWhole = ending !== "interrupted";
    if (ending === "left") transcript.remark("Loading was stopped here. Queries run on what had been loaded by then.");
    return ending === "ready" && this.activity === "running" ? loaded : undefined;
  }

  private async runLoads(loaded: Loaded): Promise<Ending> {
    const { workspace, transcript } = this.around;
    const goals = [loaded.loadWithOptions ?? [], loaded.loads].flat();
    const commands: Command[] = [{ verb: "reset", folder: loaded.folder }];
    if (mainFile(workspace, loaded.project) === undefined) {
      transcript.remark(`Queries run on no program, since ${titleOf(workspace, loaded.project)} ${lossOf(loaded.project)}. Choose another above.`);
    } else if (loaded.loadWithOptions === undefined) {
      commands.push({ verb: "load", text: loaded.path });
    }
    commands.push(...goals.map((goal): Command => ({ verb: "ask", text: `once((${goal})).` })));
    if (goals.length > 0) transcript.remark(`Loading as you last did: ${goals.join(", ")}.`);
    for (const command of commands) {
      const ending = this.activity === "running" ? await this.run(command) : "interrupted";
      if (ending === "interrupted" || ending === "left" || ending === "lost") return ending;
    }
    return "ready";
  }

  /** Runs a command to its end, through all the questions that it asks. */
  private async run(command: Command): Promise<Ending> {
    let status = await this.send(command);
    while (isWanted(status)) {
      const wasStopped = this.activity !== "running";
      if (!wasStopped) this.become("asking");
      const reply = wasStopped ? undefined : await this.around.question.ask(status);
      this.become("running");
      if (!reply) return (await this.send({ verb: "reply", wish: "stop" })) === "lost" ? "lost" : "left";
      status = await this.send({ verb: "input", text: reply.text });
    }
    if (status === "halted") this.around.transcript.remark("The program called halt. Here the engine goes on, with its clauses.");
    return status;
  }

  private async send(command: Command): Promise<Ending> {
    const { transcript } = this.around;
    const outcome = await this.connection.run(command, { columns: transcript.columns(), isTracing: this.isTracing && !this.isLoading });
    if ("cause" in outcome) {
      transcript.remark(`${outcome.cause} ${LOST}`);
      this.loaded = undefined;
      return "lost";
    }
    this.isTracing = outcome.isTracing || (this.isTracing && this.isLoading);
    if (this.isLoading) this.loaded?.noteSources(outcome.sought);
    else this.loaded?.noteRead(outcome.sought.filter((name) => !outcome.written.includes(name)), this.loads);
    return outcome.status;
  }

  private showItems(all: Item[]): void {
    // The goals that load again are the page's, and their answers are not the user's concern.
    const items = all.filter(({ kind }) => kind !== "answer" || !this.isLoading);
    const messages = items.filter((item) => "place" in item);
    messages.forEach(({ place }) => place && (place.source = resolve(this.loaded?.folder ?? "", place.source)));
    this.around.transcript.add(items);
    messages.forEach((message) => this.around.editor.mark(message));
  }

  private become(activity: Activity): void {
    clearTimeout(this.patience);
    this.activity = activity;
    this.around.show(activity);
  }
}
