// The page's engine: it keeps the files of the two alike, and replaces an engine that is lost.

import { Engine, type Loss } from "./engine/client.ts";
import type { Launcher } from "./engine/launcher.ts";
import type { Bytes, Command, Item, Outcome, Setting } from "./engine/protocol.ts";
import type { Contents } from "./storage.ts";
import type { Workspace } from "./workspace.ts";

/** A file that a command has written or deleted. */
export interface Written {
  name: string;
  bytes: Bytes | undefined;
  /** The change that puts back what it overwrote, if it overwrote anything. */
  undoing: Contents | undefined;
}

export interface Display {
  items(items: Item[]): void;
  progress(text: string | undefined): void;
  written(files: Written[]): void;
}

export class Connection {
  engine: Engine;
  private readonly launcher: Launcher;
  private readonly workspace: Workspace;
  private readonly display: Display;
  /** The files that the engine has yet to be sent. */
  private unsent = new Set<string>();
  private readonly written = new Map<string, Written>();
  /** A file that grows comes many times in one command, and that is one change. */
  private series = Symbol();

  constructor(launcher: Launcher, workspace: Workspace, display: Display) {
    this.launcher = launcher;
    this.workspace = workspace;
    this.display = display;
    this.engine = this.newEngine();
    workspace.watch(({ names, author }) => {
      // The engine is also sent the example that a deleted file was hiding.
      names.filter((name) => author !== "program" || !workspace.isOwn(name)).forEach((name) => this.unsent.add(name));
    });
  }

  async run(command: Command, setting: Setting): Promise<(Outcome & { written: string[] }) | Loss> {
    this.sendFiles();
    this.series = Symbol();
    const outcome = await this.engine.run(command, setting);
    const written = [...this.written.values()];
    this.written.clear();
    this.display.written(written);
    if (!("cause" in outcome)) return { ...outcome, written: written.map(({ name }) => name) };
    this.replaceEngine();
    return outcome;
  }

  sendFiles(): void {
    const { workspace } = this;
    // Deleted files go first, since they may be in the way of the others.
    const names = [...this.unsent].toSorted((a, b) => Number(workspace.has(a)) - Number(workspace.has(b)));
    names.forEach((name) => this.engine.setFile(name, workspace.bytes(name)));
    this.unsent.clear();
  }

  replaceEngine(): void {
    this.engine.end("The engine was replaced.");
    this.engine = this.newEngine();
  }

  private newEngine(): Engine {
    this.unsent = new Set(this.workspace.names());
    const { items, progress } = this.display;
    return new Engine(this.launcher.next(), { items, progress, file: (name, bytes) => this.receiveFile(name, bytes) });
  }

  private receiveFile(name: string, bytes: Bytes | undefined): void {
    const overwrites = this.workspace.has(name);
    const before = this.workspace.change(new Map([[name, bytes]]), "program", this.series);
    const { undoing } = this.written.get(name) ?? { undoing: overwrites ? before : undefined };
    this.written.set(name, { name, bytes, undoing });
  }
}
