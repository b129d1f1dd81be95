// The worker: it holds the engine, and takes the page's requests in turn.

import initialise, { Prolog } from "../../target/glue/hornbeam_web.js";
import { unpack } from "../packing.ts";
import { Host } from "./host.ts";
import { type Command, type Order, type Report, ROOM_FOR_FILES, type Status } from "./protocol.ts";
import { isRaised } from "./signal.ts";

const send = (report: Report): void => postMessage(report);
const host = new Host(send);
Object.assign(globalThis, { host });

let prolog: Prolog;
let hearsStop = false;

function run(command: Command): string {
  switch (command.verb) {
    case "reset":
      prolog.reset(command.folder);
      return "ready";
    case "reply":
      return prolog.reply(command.wish);
    case "input":
      return prolog.input(command.text);
    default:
      return prolog[command.verb](command.text);
  }
}

async function serve({ request, signal }: Order): Promise<void> {
  switch (request.kind) {
    case "start":
      await initialise({ module_or_path: await unpack(request.packedEngine) });
      prolog = new Prolog(ROOM_FOR_FILES);
      hearsStop = !isRaised(signal);
      return send({ kind: "started", hearsStop });
    case "file":
      return prolog.setFile(request.name, request.bytes);
    case "complete":
      return send({ kind: "completions", words: prolog.complete(request.text) });
    case "run": {
      host.begin(hearsStop ? signal : undefined);
      prolog.prepare(request.setting.columns, request.setting.isTracing);
      const status = run(request.command) as Status;
      host.end();
      return send({ kind: "done", outcome: { status, isTracing: prolog.isTracing(), sought: prolog.sought() } });
    }
  }
}

function crash(error: unknown): void {
  host.end();
  // Memory that cannot be had ends in a trap, with no panic before it.
  const isOutOfMemory = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  send({ kind: "crashed", cause: host.panic ?? (isOutOfMemory ? "it ran out of memory" : String(error)) });
}

let served = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Order>) => {
  served = served.then(() => serve(data)).catch(crash);
});
