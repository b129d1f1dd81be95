// Starts engines, each in a worker inside a hidden frame.

import { element } from "../dom.ts";
import type { Request } from "./protocol.ts";

export interface EngineParts {
  frameScript: string;
  workerScript: string;
  packedEngine: string;
}

/** Removing the frame ends the engine. Its reports wait in the port until that is started. */
export interface Launch {
  frame: HTMLIFrameElement;
  port: MessagePort;
}

export class Launcher {
  private readonly parts: EngineParts;
  /** The first engine gets ready while the page does. */
  private first: Launch | undefined;

  constructor(parts: EngineParts) {
    this.parts = parts;
    this.first = this.launch();
  }

  next(): Launch {
    const launch = this.first ?? this.launch();
    this.first = undefined;
    return launch;
  }

  private launch(): Launch {
    const { frameScript, workerScript, packedEngine } = this.parts;
    const { port1: port, port2: theirs } = new MessageChannel();
    const frame = element("iframe", { hidden: true, srcdoc: `<script>${frameScript}</script>` });
    frame.sandbox.add("allow-scripts");
    frame.addEventListener("load", () => frame.contentWindow?.postMessage(workerScript, "*", [theirs]), { once: true });
    document.body.append(frame);
    port.postMessage({ kind: "start", packedEngine } satisfies Request);
    return { frame, port };
  }
}
