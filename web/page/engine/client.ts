// One engine in its worker, as the page sees it.

import type { Bytes, Command, Item, Report, Request, Status } from "./protocol.ts";
import { newSignal, raise } from "./signal.ts";

export interface EngineParts {
  workerScript: string;
  packedEngine: string;
}

export interface Observer {
  items(items: Item[]): void;
  progress(text: string | undefined): void;
  file(name: string, bytes: Bytes | undefined): void;
}

/** The engine is gone, with all that was asserted. */
export interface Loss {
  cause: string;
}

export class Engine {
  /** Whether a command can be stopped without ending the worker. */
  hearsStop = true;
  loss: Loss | undefined;
  private readonly worker: Worker;
  private readonly addresses: string[];
  private readonly observer: Observer;
  private running: { signal: string; finish(outcome: Status | Loss): void } | undefined;
  private readonly completions: ((words: string[]) => void)[] = [];

  constructor({ workerScript, packedEngine }: EngineParts, observer: Observer) {
    const script = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
    const signal = newSignal();
    this.addresses = [script, signal];
    this.observer = observer;
    this.worker = new Worker(script);
    this.worker.addEventListener("message", ({ data }: MessageEvent<Report>) => this.receive(data));
    this.worker.addEventListener("error", () => this.end("The engine could not run in this browser."));
    this.send({ kind: "start", packedEngine, signal });
  }

  setFile(name: string, bytes: Bytes | undefined): void {
    this.send({ kind: "file", name, bytes });
  }

  /** One command runs at a time. */
  run(command: Command): Promise<Status | Loss> {
    if (this.loss) return Promise.resolve(this.loss);
    return new Promise((finish) => {
      this.running = { signal: newSignal(), finish };
      this.send({ kind: "run", command, signal: this.running.signal });
    });
  }

  /** The word that `text` ends in, and then what may take its place. A busy engine gives nothing. */
  complete(text: string): Promise<string[]> {
    if (this.loss || this.running) return Promise.resolve([]);
    this.send({ kind: "complete", text });
    return new Promise((finish) => this.completions.push(finish));
  }

  interrupt(): void {
    if (this.running) raise(this.running.signal);
  }

  end(cause: string): void {
    this.worker.terminate();
    this.addresses.forEach((address) => URL.revokeObjectURL(address));
    this.completions.splice(0).forEach((finish) => finish([]));
    this.loss ??= { cause };
    this.finish(this.loss);
  }

  private finish(outcome: Status | Loss): void {
    this.interrupt();
    this.running?.finish(outcome);
    this.running = undefined;
  }

  private send(request: Request): void {
    this.worker.postMessage(request);
  }

  private receive(report: Report): void {
    switch (report.kind) {
      case "started":
        this.hearsStop = report.hearsStop;
        return;
      case "items":
        return this.observer.items(report.items);
      case "progress":
        return this.observer.progress(report.text);
      case "file":
        return this.observer.file(report.name, report.bytes);
      case "done":
        return this.finish(report.status);
      case "completions":
        return this.completions.shift()?.(report.words);
      case "crashed":
        return this.end(`The engine crashed: ${report.cause}.`);
    }
  }
}
