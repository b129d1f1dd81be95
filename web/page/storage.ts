// What outlives a reload: files in IndexedDB, and small settings in local storage.

import { announce } from "./dom.ts";
import type { Bytes } from "./engine/protocol.ts";

const NAME = "hornbeam";
const FILES = "files";

function warn(): void {
  announce("This browser could not store your work, so a reload would lose it. Download the files that you want to keep.");
}

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((finish, fail) => {
    request.addEventListener("success", () => finish(request.result));
    request.addEventListener("error", () => fail(request.error));
  });
}

export class StoredFiles {
  private database: IDBDatabase | undefined;
  private readonly otherTabs = new BroadcastChannel(NAME);

  async load(): Promise<Map<string, Bytes>> {
    try {
      const opening = indexedDB.open(NAME, 1);
      opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore(FILES));
      this.database = await result(opening);
      const store = this.database.transaction(FILES).objectStore(FILES);
      const [names, contents] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      return new Map(names.map((name, index) => [name as string, contents[index] as Bytes]));
    } catch {
      warn();
      return new Map();
    }
  }

  save(name: string, bytes: Bytes | undefined): void {
    try {
      const transaction = this.database?.transaction(FILES, "readwrite");
      if (!transaction) return;
      transaction.addEventListener("abort", warn);
      transaction.addEventListener("complete", () => this.otherTabs.postMessage(name));
      if (bytes) transaction.objectStore(FILES).put(bytes, name);
      else transaction.objectStore(FILES).delete(name);
      transaction.commit();
    } catch {
      warn();
    }
  }

  /** Tells of what other tabs save, so that this one does not put an older text back. */
  watch(changed: (name: string, bytes: Bytes | undefined) => void): void {
    this.otherTabs.addEventListener("message", async ({ data: name }: MessageEvent<string>) => {
      const store = this.database?.transaction(FILES).objectStore(FILES);
      if (store) changed(name, (await result(store.get(name))) as Bytes | undefined);
    });
  }
}

interface Settings {
  open: string;
  program: string;
  query: string;
  input: string;
  history: string[];
}

export function recall<Key extends keyof Settings>(key: Key): Settings[Key] | undefined {
  try {
    return JSON.parse(localStorage.getItem(`${NAME}.${key}`) ?? "") as Settings[Key];
  } catch {
    return undefined;
  }
}

export function remember<Key extends keyof Settings>(key: Key, value: Settings[Key]): void {
  try {
    localStorage.setItem(`${NAME}.${key}`, JSON.stringify(value));
  } catch {
    warn();
  }
}
