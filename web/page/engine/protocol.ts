// What the page and its worker say to each other.

export type Bytes = Uint8Array<ArrayBuffer>;

/** How many bytes the files may take together. */
export const ROOM_FOR_FILES = 256 * 2 ** 20;

export type Wish = "next" | "all" | "stop";
/** What a read or the tracer waits for. */
export type Wanted = "term" | "line" | "key" | "step";
export type Status = "ready" | "waiting" | "raised" | "interrupted" | "halted" | Wanted;

export const isWanted = (status: string): status is Wanted => ["term", "line", "key", "step"].includes(status);

export interface Outcome {
  status: Status;
  isTracing: boolean;
  /** The files that the command read or looked for, and the folders that it listed. */
  sought: string[];
}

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

/** The first of a tree is its root, and every other comes after its parent. */
export interface TreeNode {
  parent: number | null;
  edge: string;
  text: string;
  detail: string;
  fill: string | null;
}

export interface Figure {
  kind: "figure";
  text: string;
  pictures: string[];
  nodes: TreeNode[];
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

export interface Setting {
  /** The width of answers. */
  columns: number;
  isTracing: boolean;
}

export type Command =
  | { verb: "reset"; folder: string }
  | { verb: "load" | "ask"; text: string }
  | { verb: "input"; text: string | undefined }
  | { verb: "reply"; wish: Wish };

export type Request =
  | { kind: "start"; packedEngine: string }
  | { kind: "file"; name: string; bytes: Bytes | undefined }
  | { kind: "run"; command: Command; setting: Setting }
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
  | { kind: "done"; outcome: Outcome }
  | { kind: "completions"; words: string[] }
  | { kind: "crashed"; cause: string };
