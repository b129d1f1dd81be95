// Starts the page from what the build has put into it.

import { App } from "./app.ts";
import { announce, part } from "./dom.ts";
import { Launcher } from "./engine/launcher.ts";
import { unpackExamples } from "./examples.ts";
import { fromBase64 } from "./packing.ts";
import { recall, remember } from "./settings.ts";
import { StoredFiles } from "./storage.ts";
import { Versions } from "./versions.ts";
import { encode, Workspace } from "./workspace.ts";

/** The first release had a box for input. Its text becomes a file. */
function migrateInput(workspace: Workspace): void {
  const bytes = encode(recall("input") ?? "");
  if (bytes.length === 0) return;
  workspace.change(new Map([[workspace.freeName("input.txt", bytes), bytes]]), "user");
  remember("input", "");
}

async function start(): Promise<void> {
  const embedded = (id: string): string => part(id).textContent;
  const launcher = new Launcher({ frameScript: embedded("frame-script"), workerScript: embedded("worker-script"), packedEngine: embedded("packed-engine") });
  const [examples, storage, versions] = await Promise.all([unpackExamples(embedded("packed-examples")), StoredFiles.open(), Versions.open()]);
  const files = examples.collections.flatMap((collection) => Object.entries(collection.files));
  const workspace = new Workspace(new Map(files.map(([name, text]) => [name, fromBase64(text)])), storage, versions);
  migrateInput(workspace);
  await new App(launcher, workspace, examples).start();
}

start().catch((error: unknown) => announce(`Hornbeam could not start. It needs a browser from 2024 or later. (${String(error)})`));
