// The hidden frame between the page and the worker. It gives each command its signal.
//
// The worker of a page on a disk has an origin of its own, and cannot see the page's signals. That
// of a sandboxed frame shares the frame's origin.

import type { Order, Report, Request } from "./protocol.ts";
import { newSignal, raise } from "./signal.ts";

function relay(workerScript: string, page: MessagePort): void {
  const worker = new Worker(URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" })));
  let signal = newSignal();
  worker.addEventListener("message", ({ data }: MessageEvent<Report>) => {
    // Raising a spent signal frees it.
    if (data.kind === "done") raise(signal);
    page.postMessage(data);
  });
  worker.addEventListener("error", () => page.postMessage({ kind: "crashed", cause: "it could not run in this browser" } satisfies Report));
  page.addEventListener("message", ({ data: request }: MessageEvent<Request | { kind: "stop" }>) => {
    if (request.kind === "stop") return raise(signal);
    if (request.kind === "run") signal = newSignal();
    worker.postMessage({ request, signal } satisfies Order);
  });
  page.start();
}

addEventListener("message", ({ source, data, ports: [page] }: MessageEvent<string>) => {
  if (source === parent && page) relay(data, page);
});
