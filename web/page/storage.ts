// The user's files in the browser's storage, which all tabs share.

import { Database } from "./database.ts";
import type { Bytes } from "./engine/protocol.ts";

/** By name. A file with no bytes is deleted. */
export type Contents = Map<string, Bytes | undefined>;

/** Milliseconds before a refused change is first tried again. Each further wait is twice as long. */
const FIRST_PAUSE = 500;

export class StoredFiles {
  /** The files whose changes the browser has refused, each with those that changed along with it. */
  readonly unstored = new Map<string, Set<string>>();
  /** Called when `unstored` has changed. */
  onUnstored = (): void => {};
  private readonly database: Database;
  private readonly otherTabs = new BroadcastChannel("hornbeam.files");
  /** The user's files as they are in this tab. */
  readonly files: Map<string, Bytes>;
  private retrying: ReturnType<typeof setTimeout> | undefined;

  private constructor(database: Database, files: Map<string, Bytes>) {
    this.database = database;
    this.files = files;
    addEventListener("beforeunload", (event) => this.unstored.size > 0 && event.preventDefault());
  }

  static async open(): Promise<StoredFiles> {
    const database = await Database.open("hornbeam", "files");
    return new StoredFiles(database, await database.read());
  }

  /** Stores what has become of these files. */
  async save(names: string[]): Promise<void> {
    await this.write(names);
    this.retrySoon();
  }

  /** Room may have been made since, here or anywhere. */
  retrySoon(pause = FIRST_PAUSE): void {
    clearTimeout(this.retrying);
    if (this.unstored.size === 0) return;
    this.retrying = setTimeout(async () => {
      await Promise.all([...new Set(this.unstored.values())].map((names) => this.write([...names])));
      this.retrySoon(2 * pause);
    }, pause);
  }

  /** Stores all of a change or none, so that no rename can lose its file. */
  private async write(changed: string[]): Promise<void> {
    const names = new Set(changed.flatMap((name) => [name, ...(this.unstored.get(name) ?? [])]));
    const isStored = await this.database.write(new Map([...names].map((name) => [name, this.files.get(name)])));
    const wasWhole = this.unstored.size === 0;
    names.forEach((name) => (isStored ? this.unstored.delete(name) : this.unstored.set(name, names)));
    if (isStored) this.otherTabs.postMessage([...names]);
    if (!isStored || !wasWhole) this.onUnstored();
  }

  /** Tells of what other tabs save, so that this one does not put an older text back. */
  watch(changed: (files: Contents) => void): void {
    this.otherTabs.addEventListener("message", async ({ data: names }: MessageEvent<string[]>) => {
      const stored = await this.database.read<Bytes>(names);
      changed(new Map(names.map((name) => [name, stored.get(name)])));
    });
  }
}
