// The files: the user's own, over the examples that came with the page.

import { sizeText } from "./dom.ts";
import { type Bytes, ROOM_FOR_FILES } from "./engine/protocol.ts";
import { foldersOf, splitExtension } from "./paths.ts";
import type { Contents, StoredFiles } from "./storage.ts";
import type { Versions } from "./versions.ts";

/** Who changed a file. */
export type Author = "editor" | "user" | "program" | "other tab";

export interface Change {
  names: string[];
  /** Of those files, the ones that are now different, with what they held. */
  previous: Contents;
  author: Author;
  renamed: { from: string; to: string } | undefined;
}

export const encode = (text: string): Bytes => new TextEncoder().encode(text);

export const areSame = (a: Bytes | undefined, b: Bytes | undefined): boolean =>
  a === b || (a?.length === b?.length && a?.every((byte, index) => byte === b?.[index]) === true);

function causeOf(author: Author, isDeleted: boolean): string {
  if (author === "editor") return "Edited";
  return (isDeleted ? "Deleted" : "Replaced") + (author === "program" ? " by a program" : "");
}

/** A change that moves one file's bytes to a new name, whoever made it. */
function renaming(before: Contents, after: Contents): Change["renamed"] {
  const [from, to] = [after, before].map((files) => [...files.keys()].find((name) => !files.get(name)));
  const isMove = after.size === 2 && from !== undefined && to !== undefined && from !== to && areSame(before.get(from), after.get(to));
  return isMove ? { from, to } : undefined;
}

export class Workspace {
  readonly storage: StoredFiles;
  readonly versions: Versions;
  private readonly examples: Map<string, Bytes>;
  private readonly own: Map<string, Bytes>;
  private readonly watchers: ((change: Change) => void)[] = [];
  private readonly lastWrites = new Map<string, { author: Author; series: symbol }>();

  constructor(examples: Map<string, Bytes>, storage: StoredFiles, versions: Versions) {
    this.examples = examples;
    this.own = storage.files;
    this.storage = storage;
    this.versions = versions;
    storage.watch((files) => this.change(files, "other tab"));
  }

  watch(watcher: (change: Change) => void): void {
    this.watchers.push(watcher);
  }

  names(): string[] {
    return [...new Set([...this.own.keys(), ...this.examples.keys()])];
  }

  ownNames(): string[] {
    return [...this.own.keys()].toSorted(new Intl.Collator("en", { numeric: true }).compare);
  }

  has(name: string): boolean {
    return this.bytes(name) !== undefined;
  }

  isOwn(name: string): boolean {
    return this.own.has(name);
  }

  isExample(name: string): boolean {
    return this.examples.has(name);
  }

  bytes(name: string): Bytes | undefined {
    return this.own.get(name) ?? this.examples.get(name);
  }

  /** The text of a file, or of its first so many bytes. */
  text(name: string, limit?: number): string {
    return new TextDecoder().decode(this.bytes(name)?.subarray(0, limit));
  }

  /** Whether writing these bytes would overwrite others. */
  conflicts(name: string, bytes: Bytes): boolean {
    return this.has(name) && !areSame(this.bytes(name), bytes);
  }

  /**
   * Writes and deletes files, and gives the change that undoes it. Deleting a changed example brings
   * the original back. What is overwritten becomes an earlier version, unless the same `series` wrote it.
   */
  change(files: Contents, author: Author, series = Symbol()): Contents {
    const before: Contents = new Map([...files.keys()].map((name) => [name, this.own.get(name)]));
    const held = [...files.keys()].map((name) => [name, this.bytes(name)] as const);
    const renamed = renaming(before, files);
    if (author !== "other tab" && !renamed) this.keepVersions(files, author, series);
    for (const [name, bytes] of files) {
      if (bytes) this.own.set(name, bytes);
      else this.own.delete(name);
      this.lastWrites.set(name, { author, series });
    }
    if (author !== "other tab") void this.storage.save([...files.keys()]);
    const previous = new Map(held.filter(([name, bytes]) => !areSame(bytes, this.bytes(name))));
    this.watchers.forEach((watcher) => watcher({ names: [...files.keys()], previous, author, renamed }));
    return before;
  }

  /** Why files of these names and sizes cannot be written, if they cannot. */
  obstacle(sizes: Map<string, number>): string | undefined {
    const all = new Map([...this.names().map((name) => [name, this.bytes(name)?.length ?? 0] as const), ...sizes]);
    const folders = new Set([...all.keys()].flatMap(foldersOf));
    for (const name of sizes.keys()) {
      if (name === "") return "a file needs a name";
      const clash = folders.has(name) ? name : foldersOf(name).find((folder) => all.has(folder));
      if (clash) return `${clash} would be both a file and a folder`;
    }
    const used = [...all].reduce((sum, [name, size]) => sum + encode(name).length + size, 0);
    return used <= ROOM_FOR_FILES ? undefined : `the files may take ${sizeText(ROOM_FOR_FILES)} together`;
  }

  /** The first of `name`, `name-2` and so on that no file or folder has, or that already holds `bytes`. */
  freeName(name: string, bytes?: Bytes): string {
    const [stem, extension] = splitExtension(name);
    const isFree = (it: string): boolean =>
      bytes && this.has(it) ? !this.conflicts(it, bytes) : !this.names().some((other) => `${other}/`.startsWith(`${it}/`));
    let free = name;
    for (let number = 2; !isFree(free); number++) free = `${stem}-${number}${extension}`;
    return free;
  }

  private keepVersions(files: Contents, author: Author, series: symbol): void {
    const versions = [...files].flatMap(([name, bytes]) => {
      const [old, last] = [this.own.get(name), this.lastWrites.get(name)];
      if (!old?.length || last?.series === series || areSame(old, bytes)) return [];
      return { name, cause: causeOf(author, !bytes), isOutput: last?.author === "program", contents: new Blob([old]) };
    });
    void this.versions.keep(versions);
  }
}
