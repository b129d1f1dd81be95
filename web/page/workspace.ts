// The files: the user's own, over the examples that came with the page.

import { sizeText } from "./dom.ts";
import { type Bytes, ROOM_FOR_FILES } from "./engine/protocol.ts";
import { splitExtension } from "./paths.ts";
import type { StoredFiles } from "./storage.ts";

/** Who changed a file. */
export type Author = "editor" | "user" | "program" | "other tab";

type Watcher = (name: string, author: Author) => void;

export const encode = (text: string): Bytes => new TextEncoder().encode(text);

export class Workspace {
  private readonly examples: Map<string, Bytes>;
  private readonly own: Map<string, Bytes>;
  private readonly storage: StoredFiles;
  private readonly watchers: Watcher[] = [];

  constructor(examples: Map<string, Bytes>, own: Map<string, Bytes>, storage: StoredFiles) {
    this.examples = examples;
    this.own = own;
    this.storage = storage;
    storage.watch((name, bytes) => this.set(name, bytes, "other tab"));
  }

  watch(watcher: Watcher): void {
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

  text(name: string): string {
    return new TextDecoder().decode(this.bytes(name));
  }

  holds(name: string, bytes: Bytes): boolean {
    const old = this.bytes(name);
    return old?.length === bytes.length && old.every((byte, index) => byte === bytes[index]);
  }

  /** Writes a file, or deletes it. Deleting a changed example brings the original back. */
  set(name: string, bytes: Bytes | undefined, author: Author): void {
    if (bytes) this.own.set(name, bytes);
    else this.own.delete(name);
    if (author !== "other tab") this.storage.save(name, bytes);
    this.watchers.forEach((watcher) => watcher(name, author));
  }

  /** Why a file of this name and size cannot be written, if it cannot. */
  obstacle(name: string, size: number): string | undefined {
    const others = this.names().filter((other) => other !== name);
    if (name === "") return "a file needs a name";
    if (others.some((other) => other.startsWith(`${name}/`))) return "a folder has that name";
    if (others.some((other) => name.startsWith(`${other}/`))) return "a file has its folder's name";
    const used = others.reduce((sum, other) => sum + encode(other).length + (this.bytes(other)?.length ?? 0), 0);
    const fits = used + encode(name).length + size <= ROOM_FOR_FILES;
    return fits ? undefined : `the files may take ${sizeText(ROOM_FOR_FILES)} together`;
  }

  /** The first of `name`, `name-2` and so on that is free, or already holds `bytes`. */
  freeName(name: string, bytes?: Bytes): string {
    const [stem, extension] = splitExtension(name);
    const isFree = (it: string): boolean =>
      bytes && this.has(it) ? this.holds(it, bytes) : !this.names().some((other) => `${other}/`.startsWith(`${it}/`));
    let free = name;
    for (let number = 2; !isFree(free); number++) free = `${stem}-${number}${extension}`;
    return free;
  }
}
