// The small things that outlive a reload.

import { announce } from "./dom.ts";

interface Settings {
  open: string;
  program: string;
  query: string;
  history: string[];
  /** The options of `load_table/2`, by the table's name. */
  options: Record<string, string>;
  /** Stored by the first release, for its input box. */
  input: string;
}

/** Each tab has its own of these, and a new tab starts with the latest of any. */
const PER_TAB: (keyof Settings)[] = ["open", "program", "query"];

const storesOf = (key: keyof Settings): Storage[] => (PER_TAB.includes(key) ? [sessionStorage, localStorage] : [localStorage]);

/** What the browser would not store, which then lasts until a reload. */
const unstored: Partial<Settings> = {};

export function recall<Key extends keyof Settings>(key: Key): Settings[Key] | undefined {
  try {
    const stored = storesOf(key).map((store) => store.getItem(`hornbeam.${key}`));
    return unstored[key] ?? (JSON.parse(stored.find((it) => it !== null) ?? "") as Settings[Key]);
  } catch {
    return unstored[key];
  }
}

export function remember<Key extends keyof Settings>(key: Key, value: Settings[Key]): void {
  try {
    storesOf(key).forEach((store) => store.setItem(`hornbeam.${key}`, JSON.stringify(value)));
    delete unstored[key];
  } catch {
    if (Object.keys(unstored).length === 0) announce("This browser could not store your queries, so a reload would forget them.");
    unstored[key] = value;
  }
}
