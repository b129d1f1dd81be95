// What the page and its worker say to each other.

export type Bytes = Uint8Array<ArrayBuffer>;

/** How many bytes the files may take together. */
export const ROOM_FOR_FILES = 256 * 2 ** 20;

export type Wish = "next" | "all" | "stop";
export type Status = "ready" | "waiting" | "raised" | "interrupted" | "halted";

/** Lines and columns count from 1, and columns and lengths are in code points. */
export interface Place {
  source: string;
  line: number;
  column: number;
  length: number;
}

export interface Printed {
  kind: "output" | "note" | "answer";
  text: string;
}

export interface Message {
  kind: "error" | "warning";
  text: string;
  summary: string;
  place: Place | null;
}

export interface Table {
  rows: string[][];
  hasHeadings: boolean;
  leftColumns: number;
}

export interface Figure {
  kind: "figure";
  text: string;
  pictures: string[];
  tables: Table[];
  remark: string;
  csv: string | null;
}

/** Stands for the middle of an output that is too long to show. */
export interface Gap {
  kind: "gap";
  characters: number;
}

export type Item = Printed | Message | Figure | Gap;

/** What `read/1` takes, and the width of answers. */
export interface Setting {
  input: string;
  columns: number;
}

export type Command =
  | { verb: "load" | "ask"; text: string; setting: Setting }
  | { verb: "make" }
  | { verb: "reply"; wish: Wish };

export type Request =
  | { kind: "start"; packedEngine: string }
  | { kind: "file"; name: string; bytes: Bytes | undefined }
  | { kind: "run"; command: Command }
  | { kind: "complete"; text: string };

/** A request, with the signal that may stop it. */
export interface Order {
  request: Request;
  signal: string;
}

export type Report =
  | { kind: "started"; hearsStop: boolean }
  | { kind: "items"; items: Item[] }
  | { kind: "progress"; text: string | undefined }
  | { kind: "file"; name: string; bytes: Bytes | undefined }
  | { kind: "done"; status: Status }
  | { kind: "completions"; words: string[] }
  | { kind: "crashed"; cause: string };
