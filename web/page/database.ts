// IndexedDB, with promises. Each database has one store.

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((finish, fail) => {
    request.addEventListener("success", () => finish(request.result));
    request.addEventListener("error", () => fail(request.error));
  });
}

export class Database {
  private connection: IDBDatabase | undefined;
  private readonly store: string;

  private constructor(store: string) {
    this.store = store;
  }

  /** If the browser allows no storage, the database is empty and every write fails. */
  static async open(name: string, store: string): Promise<Database> {
    const database = new Database(store);
    try {
      const opening = indexedDB.open(name, 1);
      opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore(store));
      database.connection = await result(opening);
    } catch {
      database.connection = undefined;
    }
    return database;
  }

  /** All the entries, or those that there are of `keys`. */
  async read<Value>(keys?: string[]): Promise<Map<string, Value>> {
    const store = this.connection?.transaction(this.store).objectStore(this.store);
    if (!store) return new Map();
    const [names, values] = await Promise.all([
      keys ?? (result(store.getAllKeys()) as Promise<string[]>),
      keys ? Promise.all(keys.map((key) => result(store.get(key)))) : result(store.getAll()),
    ]);
    return new Map(names.flatMap((name, index) => (values[index] === undefined ? [] : [[name, values[index] as Value]])));
  }

  /** Puts the entries, and deletes those with no value: all or none. Says whether it could. */
  write(entries: Map<string, unknown>): Promise<boolean> {
    return new Promise<boolean>((finish) => {
      const transaction = this.connection?.transaction(this.store, "readwrite");
      if (!transaction) return finish(false);
      transaction.addEventListener("complete", () => finish(true));
      transaction.addEventListener("abort", () => finish(false));
      const store = transaction.objectStore(this.store);
      entries.forEach((value, key) => (value === undefined ? store.delete(key) : store.put(value, key)));
      transaction.commit();
    }).catch(() => false);
  }
}
