// Puts the scripts, the style, the engine and the examples into one HTML file.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import type { Examples } from "../page/examples.ts";
import { crates, WEB } from "./engine.ts";

function bundle(entry: string): { text: string; packages: string[] } {
  const options = { absWorkingDir: WEB, entryPoints: [entry], bundle: true, minify: true, target: "es2022" };
  const { outputFiles, metafile } = buildSync({ ...options, write: false, metafile: true });
  const packages = Object.keys(metafile.inputs).flatMap((path) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return { text: outputFiles[0]?.text ?? "", packages: [...new Set(packages)] };
}

/** The licences of the libraries go wherever the file does. */
function notices(packages: string[]): string {
  const licence = (folder: string): string => `${folder.replace("node_modules/", "")}\n${readFileSync(join(WEB, folder, "LICENSE"), "utf8")}`;
  return ["\nThis file holds these libraries.\n", ...crates(), "", ...packages.map(licence)].join("\n");
}

const pack = (bytes: Buffer | string): string => gzipSync(bytes, { level: 9 }).toString("base64");

/** How the page's policy names a script that may run. */
const hash = (script: string): string => `sha256-${createHash("sha256").update(script).digest("base64")}`;

export function buildPage(engine: Buffer, examples: Examples): string {
  const [script, frame] = [bundle("page/main.ts"), bundle("page/engine/frame.ts").text];
  const parts: Record<string, string> = {
    style: bundle("page/style.css").text,
    script: script.text,
    "script-hash": hash(script.text),
    frame,
    "frame-hash": hash(frame),
    worker: bundle("page/engine/worker.ts").text,
    engine: pack(engine),
    examples: pack(JSON.stringify(examples)),
    notices: notices(script.packages),
  };
  return readFileSync(join(WEB, "page", "index.html"), "utf8").replace(/\{\{([a-z-]+)\}\}/g, (_, name: string) => parts[name] ?? "");
}
