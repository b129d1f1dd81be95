// Measures the browser edition: its size, its start, `c45` on a large table, and the benchmark
// programs beside npm's `swipl-wasm` under Node.
//
// In `web/`, after `npm run build`: `npm run bench -- [PART | PROGRAM]...`, where a part is `size`,
// `start`, `adult` or `programs`.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { WASM, WEB } from "../web/build/engine.ts";
import { Host } from "../web/page/engine/host.ts";
import { ROOM_FOR_FILES } from "../web/page/engine/protocol.ts";
import initialise, { Prolog } from "../web/target/glue/hornbeam_web.js";
import { launch, PAGE, ROOT, shared, Tab } from "../web/test/support.ts";

const ROUNDS = 3;
/** Milliseconds for a new browser to finish its own start. */
const SETTLING = 1000;
const PROGRAMS = join(ROOT, "benches", "programs");

/** Loads a program, and gives what runs its `main`. */
type System = (program: Buffer) => Promise<() => void>;

const SYSTEMS: Record<string, System> = {
  async hornbeam(program) {
    const host = new Host((report) => report.kind === "items" && report.items.forEach((item) => "text" in item && console.log(item.text)));
    Object.assign(globalThis, { host });
    await initialise({ module_or_path: readFileSync(WASM) });
    const prolog = new Prolog(ROOM_FOR_FILES);
    prolog.setFile("program.pl", program);
    prolog.load("program.pl");
    return () => (prolog.ask("once(main)."), host.end());
  },
  async swipl(program) {
    const start = createRequire(join(WEB, "package.json"))("swipl-wasm") as typeof import("../web/node_modules/swipl-wasm/dist/common.js");
    const { FS, prolog } = await start({ arguments: ["-q", "-O"] });
    FS.writeFile("/program.pl", program);
    prolog.query("consult('/program.pl')").once();
    return () => void prolog.query("main").once();
  },
};

/** In a process of its own, so that every run starts as cold as a page does. */
async function runOnce(system: string, name: string): Promise<void> {
  const main = await SYSTEMS[system]?.(readFileSync(join(PROGRAMS, `${name}.pl`)));
  const before = process.cpuUsage();
  main?.();
  const { user, system: kernel } = process.cpuUsage(before);
  console.log((user + kernel) / 1e6);
}

function cpuSeconds(system: string, name: string): number {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), "--once", system, name];
  const lines = execFileSync(process.execPath, args, { encoding: "utf8" }).trim().split("\n");
  // Each program checks its own answer, and prints this line only if it is right.
  if (!lines.some((line) => line.startsWith(`${name}: `))) throw new Error(`${name} failed on ${system}:\n${lines.join("\n")}`);
  return Number(lines.at(-1));
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

function programs(names: string[]): void {
  console.log("\n| Program | Hornbeam s | `swipl-wasm` s | Ratio |\n| --- | ---: | ---: | ---: |");
  const ratios = names.map((name) => {
    const rounds = Array.from({ length: ROUNDS }, () => ({ ours: cpuSeconds("hornbeam", name), theirs: cpuSeconds("swipl", name) }));
    const [ours, theirs] = [median(rounds.map((it) => it.ours)), median(rounds.map((it) => it.theirs))];
    console.log(`| ${name} | ${[ours, theirs, ours / theirs].map((it) => it.toFixed(2)).join(" | ")} |`);
    return ours / theirs;
  });
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  console.log(`| **Geometric mean** | | | **${mean.toFixed(2)}** |`);
}

/** The median of what `measure` gives, each time in a new browser with an empty profile. */
async function inBrowser(rounds: number, measure: (tab: Tab) => Promise<number>): Promise<string> {
  const seconds: number[] = [];
  while (seconds.length < rounds) {
    const browser = await launch();
    const tab = new Tab(await browser.newPage());
    await tab.page.waitForTimeout(SETTLING);
    seconds.push(await measure(tab).finally(() => browser.close()));
  }
  return `${median(seconds).toFixed(2)} s`;
}

/** By the page's own clock, which starts when it is opened. Run is pressed as soon as it can be. */
async function firstAnswer({ page }: Tab): Promise<number> {
  await page.addInitScript(`
    window.answered = new Promise((finish) => new MutationObserver(() => {
      if (document.querySelector("article .answer")) requestAnimationFrame(() => finish(performance.now()));
      else if (document.body?.dataset.activity === "idle") document.getElementById("run").click();
    }).observe(document, { subtree: true, childList: true, attributes: true }))`);
  await page.goto(pathToFileURL(PAGE).href);
  return (await page.evaluate<number>("answered")) / 1000;
}

/** From the query to its answer, with the reading of the table. */
async function adult(tab: Tab): Promise<number> {
  await tab.page.goto(pathToFileURL(PAGE).href);
  await tab.until("idle");
  await tab.newFile("empty.pl");
  await tab.pick({ "adult.csv": readFileSync(shared("data/tables/adult-train.csv")) });
  await tab.opened("adult.csv");
  const start = performance.now();
  const answer = await tab.ask("load_table('adult.csv', [header(false)]), cross_validate(c45, 10, _R), memberchk(accuracy(A), _R).");
  if (!answer.startsWith("A = 0.8")) throw new Error(`c45 failed on adult: ${await tab.entry.innerText()}`);
  return (performance.now() - start) / 1000;
}

const words = process.argv.slice(2);
const isWanted = (...names: string[]): boolean => words.length === 0 || names.some((name) => words.includes(name));

if (words[0] === "--once") {
  await runOnce(words[1] ?? "", words[2] ?? "");
} else {
  const [page, megabytes] = [readFileSync(PAGE), (bytes: Buffer): string => `${(bytes.length / 1e6).toFixed(2)} MB`];
  if (isWanted("size")) console.log(`The file: ${megabytes(page)}, and ${megabytes(gzipSync(page))} gzipped`);
  if (isWanted("start")) console.log(`From opening it to the first answer: ${await inBrowser(7, firstAnswer)}`);
  if (isWanted("adult")) console.log(`10-fold c45 on adult: ${await inBrowser(ROUNDS, adult)}`);
  const names = readdirSync(PROGRAMS).map((file) => basename(file, ".pl")).filter((name) => isWanted("programs", name));
  if (names.length > 0) programs(names);
}
