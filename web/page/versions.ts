// What files held before they were overwritten or deleted.

import { Database } from "./database.ts";
import { ROOM_FOR_FILES } from "./engine/protocol.ts";

export interface Version {
  key: string;
  name: string;
  time: number;
  /** What ended it, such as "Deleted". */
  cause: string;
  /** Whether a program wrote it, and so can write it again. */
  isOutput: boolean;
  contents: Blob;
}

const MOST_VERSIONS = 5000;
/** Of one file, for one cause. So a program that keeps writing cannot push the user's text out. */
const MOST_ALIKE = 10;

/** Those that there is no room for, of versions that are newest first. */
function surplus(versions: Version[]): Version[] {
  const counts = new Map<string, number>();
  let kept = 0;
  let size = 0;
  return versions.toSorted((a, b) => Number(a.isOutput) - Number(b.isOutput)).filter(({ name, cause, isOutput, contents }) => {
    const kind = JSON.stringify([name, cause, isOutput]);
    const alike = counts.get(kind) ?? 0;
    if (alike === MOST_ALIKE || kept === MOST_VERSIONS || size + contents.size > ROOM_FOR_FILES) return true;
    counts.set(kind, alike + 1);
    kept += 1;
    size += contents.size;
    return false;
  });
}

export class Versions {
  private readonly database: Database;
  /** Those that the browser has not stored, which last until a reload. */
  private readonly unstored = new Map<string, Version>();
  private pruning: ReturnType<typeof setTimeout> | undefined;

  private constructor(database: Database) {
    this.database = database;
  }

  /** A database of its own, so that copies of the first release on the same site still open theirs. */
  static async open(): Promise<Versions> {
    return new Versions(await Database.open("hornbeam.versions", "versions"));
  }

  async keep(versions: Omit<Version, "key" | "time">[]): Promise<void> {
    if (versions.length === 0) return;
    const time = performance.timeOrigin + performance.now();
    const dated = versions.map((version) => ({ ...version, time, key: `${time} ${version.name}` }));
    const entries = new Map(dated.map((version) => [version.key, version]));
    entries.forEach((version, key) => this.unstored.set(key, version));
    if (await this.database.write(entries)) entries.forEach((_, key) => this.unstored.delete(key));
    // A program may overwrite many files in a row.
    clearTimeout(this.pruning);
    this.pruning = setTimeout(async () => this.discard(surplus(await this.list())), 500);
  }

  /** Those of all tabs, newest first. */
  async list(): Promise<Version[]> {
    const all = new Map([...this.unstored, ...(await this.database.read<Version>())]);
    return [...all.values()].toSorted((a, b) => b.time - a.time);
  }

  async discard(versions: Version[]): Promise<void> {
    versions.forEach(({ key }) => this.unstored.delete(key));
    await this.database.write(new Map(versions.map(({ key }) => [key, undefined])));
  }
}
