// One engine in its worker, as the page sees it.

import type { Launch } from "./launcher.ts";
import type { Bytes, Command, Item, Outcome, Report, Request, Setting } from "./protocol.ts";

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
  private readonly frame: HTMLIFrameElement;
  private readonly port: MessagePort;
  private readonly observer: Observer;
  private running: ((outcome: Outcome | Loss) => void) | undefined;
  private readonly completions: ((words: string[]) => void)[] = [];

  constructor({ frame, port }: Launch, observer: Observer) {
    this.frame = frame;
    this.port = port;
    this.observer = observer;
    port.addEventListener("message", ({ data }: MessageEvent<Report>) => this.receive(data));
    port.start();
  }

  setFile(name: string, bytes: Bytes | undefined): void {
    this.send({ kind: "file", name, bytes });
  }

  /** One command runs at a time. */
  run(command: Command, setting: Setting): Promise<Outcome | Loss> {
    if (this.loss) return Promise.resolve(this.loss);
    return new Promise((finish) => {
      this.running = finish;
      this.send({ kind: "run", command, setting });
    });
  }

  /** The word that `text` ends in, and then what may take its place. A busy engine gives nothing. */
  complete(text: string): Promise<string[]> {
    if (this.loss || this.running) return Promise.resolve([]);
    this.send({ kind: "complete", text });
    return new Promise((finish) => this.completions.push(finish));
  }

  interrupt(): void {
    if (this.running) this.port.postMessage({ kind: "stop" });
  }

  end(cause: string): void {
    this.port.close();
    this.frame.remove();
    this.completions.splice(0).forEach((finish) => finish([]));
    this.loss ??= { cause };
    this.finish(this.loss);
  }

  private finish(outcome: Outcome | Loss): void {
    this.running?.(outcome);
    this.running = undefined;
  }

  private send(request: Request): void {
    this.port.postMessage(request);
  }

  private receive(report: Report): void {
    if (this.loss) return;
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
        return this.finish(report.outcome);
      case "completions":
        return this.completions.shift()?.(report.words);
      case "crashed":
        return this.end(`The engine crashed: ${report.cause}.`);
    }
  }
}
