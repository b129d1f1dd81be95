// The transcripts of the examples and the manual, which `cargo test` runs natively, give the same
// answers in the page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { onPage } from "./harness.ts";
import { ROOT, type Tab } from "./support.ts";

/** So wide that no answer is laid out over more lines than in a pipe. */
const WIDE = { viewport: { width: 8000, height: 500 } };
const EMPTY = "empty.pl";

const linesOf = (name: string): string[] => readFileSync(join(ROOT, name), "utf8").split(/\r?\n/);
const filled = (lines: string[]): string[] => lines.map((line) => line.trimEnd()).filter((line) => line !== "");

function files(folder: string, extension: string): string[] {
  return readdirSync(join(ROOT, folder)).filter((name) => name.endsWith(extension)).map((name) => `${folder}/${name}`);
}

/** Does what the command line would, and gives what its goals print. */
async function follow(tab: Tab, args: string[]): Promise<string[]> {
  const [path, ...others] = args.filter((arg, index) => !arg.startsWith("-") && !args[index - 1]?.startsWith("-"));
  const first = path && statSync(join(ROOT, path)).isDirectory() ? `${path}/` : path;
  // Another project starts afresh by itself, and sooner.
  if ((await tab.project()) === (first ?? EMPTY)) await tab.click("Restart");
  if ((await tab.page.locator("#trace").getAttribute("aria-pressed")) === "true") await tab.click("Trace is on");
  await tab.click("Clear");
  await (first ? tab.openExample(first) : tab.page.getByLabel("Queries run on").selectOption(EMPTY));
  for (const name of others) await tab.ask(`consult('${name}').`);
  const printed: string[] = [];
  for (const goal of args.filter((_, index) => args[index - 1] === "-g")) printed.push(await tab.ask(`\\+ \\+ (${goal}).`));
  return printed.map((text) => text.replace(/true\.$/, ""));
}

interface Transcript {
  title: string;
  args: string[];
  lines: string[];
}

async function replay(tab: Tab, { args, lines }: Transcript): Promise<void> {
  const [queries, expected]: [string[], string[]] = [[], []];
  for (const line of lines) {
    if (queries.at(-1)?.endsWith(".") === false) queries.push(`${queries.pop()}\n${line}`);
    else if (line.startsWith("?- ")) queries.push(line.slice(3));
    else expected.push(line);
  }
  const printed = await follow(tab, args);
  for (const query of queries) {
    await tab.ask(query);
    // A pipe shows every port of the tracer.
    while (await tab.page.getByRole("button", { name: "Creep" }).isVisible()) await tab.press("Creep");
    // A pipe takes only the first answer.
    await tab.page.keyboard.press("Escape");
    printed.push(await tab.outcome());
  }
  assert.notDeepEqual(filled(expected), []);
  assert.deepEqual(filled(printed.join("\n").split("\n")), filled(expected));
}

/** They share a tab, so one can load a model that the one before it saved. */
function check(title: string, transcripts: Transcript[]): void {
  if (transcripts.length === 0) return;
  onPage(title, async (tab, context) => {
    await tab.newFile(EMPTY);
    for (const transcript of transcripts) await context.test(transcript.title, () => replay(tab, transcript));
  }, WIDE);
}

function exampleTranscript(name: string): Transcript {
  let inTranscript = false;
  const lines = linesOf(name).filter((line) => (inTranscript = line.startsWith("% ?- ") || (inTranscript && line.startsWith("%"))));
  return { title: name, args: [name], lines: lines.map((line) => line.slice(2)) };
}

function manualTranscripts(name: string): Transcript[] {
  const lines = linesOf(name);
  return lines.flatMap((line, index) => {
    const command = /^\$ (?:hornbeam|cargo run --release --)(.*)/.exec(line)?.[1];
    if (lines[index - 1] !== "```console" || command === undefined) return [];
    const args = Array.from(command.matchAll(/"(.*?)"|\S+/g), ([word, quoted]) => quoted ?? word);
    return { title: `${name}:${index + 1}`, args, lines: lines.slice(index + 1, lines.indexOf("```", index)) };
  });
}

check("the examples", files("examples", ".pl").map(exampleTranscript));
for (const name of ["README.md", ...files("docs", ".md")]) check(name, manualTranscripts(name));
