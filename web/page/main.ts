// Starts the page from what the build has put into it.

import { App } from "./app.ts";
import { announce, part } from "./dom.ts";
import { Launcher } from "./engine/launcher.ts";
import { unpackExamples } from "./examples.ts";
import { fromBase64 } from "./packing.ts";
import { StoredFiles } from "./storage.ts";
import { Workspace } from "./workspace.ts";

async function start(): Promise<void> {
  const embedded = (id: string): string => part(id).textContent;
  const launcher = new Launcher({ frameScript: embedded("frame-script"), workerScript: embedded("worker-script"), packedEngine: embedded("packed-engine") });
  const storage = new StoredFiles();
  const [examples, own] = await Promise.all([unpackExamples(embedded("packed-examples")), storage.load()]);
  const files = examples.collections.flatMap((collection) => Object.entries(collection.files));
  const workspace = new Workspace(new Map(files.map(([name, text]) => [name, fromBase64(text)])), own, storage);
  await new App(launcher, workspace, examples).start();
}

start().catch((error: unknown) => announce(`Hornbeam could not start. It needs a browser from 2024 or later. (${String(error)})`));
