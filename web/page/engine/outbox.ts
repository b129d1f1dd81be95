// The output of one command, on its way to the page. Of a flood, only the start and the end get there.

import type { Item } from "./protocol.ts";

/** In characters, or their worth in elements of the page. */
const START = 200_000;
const END = 20_000;
const ELEMENT = 40;
const FIGURE = 2000;

function length(item: Item): number {
  return item.kind === "gap" ? item.characters : item.text.length;
}

function overhead(item: Item): number {
  return item.kind === "figure" ? FIGURE : ELEMENT;
}

function isPrinted(item: Item): boolean {
  return item.kind === "output" || item.kind === "note" || item.kind === "answer";
}

/** Adds an item, joined to the last if it goes on with that, and gives the weight that it adds. */
function append(items: Item[], item: Item): number {
  const last = items.at(-1);
  if (last?.kind === item.kind && isPrinted(item) && "text" in last && "text" in item) {
    last.text += item.text;
    return item.text.length;
  }
  items.push(item);
  return length(item) + overhead(item);
}

export class Outbox {
  private start: Item[] = [];
  private room = START;
  private end: Item[] = [];
  private endWeight = 0;
  private dropped = 0;

  add(item: Item): void {
    if (this.room <= 0) {
      this.endWeight += append(this.end, item);
      if (this.endWeight > 4 * END) this.trimEnd();
    } else if (item.kind !== "gap" && isPrinted(item) && item.text.length > this.room) {
      const [first, rest] = [item.text.slice(0, this.room), item.text.slice(this.room)];
      this.add({ ...item, text: first });
      this.add({ ...item, text: rest });
    } else {
      this.room -= append(this.start, item);
    }
  }

  /** What can be shown while the command runs. */
  takeStart(): Item[] {
    return this.start.splice(0);
  }

  /** All that is left, once the command is over. */
  takeRest(): Item[] {
    this.trimEnd();
    const gap: Item[] = this.dropped > 0 ? [{ kind: "gap", characters: this.dropped }] : [];
    return [...this.takeStart(), ...gap, ...this.end];
  }

  private trimEnd(): void {
    const kept: Item[] = [];
    this.endWeight = 0;
    for (const item of this.end.toReversed()) {
      const room = END - this.endWeight;
      if (room <= 0) {
        this.dropped += length(item);
        continue;
      }
      if (item.kind !== "gap" && isPrinted(item) && item.text.length > room) {
        this.dropped += item.text.length - room;
        item.text = item.text.slice(-room);
      }
      this.endWeight += length(item) + overhead(item);
      kept.push(item);
    }
    this.end = kept.toReversed();
  }
}
