// What the engine calls while it runs. `src/lib.rs` declares these methods.

import { Outbox } from "./outbox.ts";
import type { Bytes, Figure, Message, Printed, Report } from "./protocol.ts";
import { isRaised } from "./signal.ts";

/** Milliseconds between two looks at the page. */
const POLL_INTERVAL = 100;

export class Host {
  /** The cause of a crash, if the engine could still tell it. */
  panic: string | undefined;
  private readonly send: (report: Report) => void;
  private outbox = new Outbox();
  private signal: string | undefined;
  private latestProgress: string | undefined;
  private nextPoll = 0;
  private nextFiles = 0;

  constructor(send: (report: Report) => void) {
    this.send = send;
  }

  /** Before a command, which `signal` may stop. */
  begin(signal: string | undefined): void {
    this.signal = signal;
    this.latestProgress = undefined;
    this.nextPoll = this.nextFiles = performance.now() + POLL_INTERVAL;
  }

  /** After a command, or its crash. */
  end(): void {
    this.send({ kind: "items", items: this.outbox.takeRest() });
    this.outbox = new Outbox();
  }

  print(kind: Printed["kind"], text: string): void {
    this.outbox.add({ kind, text });
  }

  tell(json: string): void {
    this.outbox.add(JSON.parse(json) as Message | Figure);
  }

  progress(text: string | undefined): void {
    this.latestProgress = text;
  }

  fileChanged(name: string, bytes: Bytes | undefined): void {
    // A file that keeps growing is sent whole each time, so a larger one is sent less often.
    this.nextFiles = Math.max(this.nextFiles, performance.now() + (bytes?.length ?? 0) / 5000);
    this.send({ kind: "file", name, bytes });
  }

  wantsFiles(): boolean {
    return performance.now() >= this.nextFiles;
  }

  isPollDue(): boolean {
    return performance.now() >= this.nextPoll;
  }

  /** Says `true` only once, so that cleanup goals can run. */
  shouldStop(): boolean {
    const items = this.outbox.takeStart();
    if (items.length > 0) this.send({ kind: "items", items });
    this.send({ kind: "progress", text: this.latestProgress });
    const stops = this.signal !== undefined && isRaised(this.signal);
    if (stops) this.signal = undefined;
    this.nextPoll = performance.now() + POLL_INTERVAL;
    return stops;
  }

  panicked(message: string): void {
    this.panic = message;
  }
}
