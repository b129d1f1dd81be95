// Goals that never end, or take all there is.

import assert from "node:assert/strict";
import { onPage } from "./harness.ts";
import type { Tab } from "./support.ts";

const PROGRAM = ":- dynamic note/1.\nloop :- loop.\ndeep(N) :- M is N + 1, deep(M), true(M).\ntrue(_).";

async function prepare(tab: Tab): Promise<void> {
  await tab.newFile("mine.pl", PROGRAM);
  await tab.ask("assertz(note(kept)), tell('out.txt'), write('saved.'), told.");
}

async function checkWorkIsKept(tab: Tab): Promise<void> {
  assert.equal((await tab.editor.locator(".cm-line").allInnerTexts()).join("\n"), PROGRAM);
  assert.equal(await tab.ask("see('out.txt'), read(X), seen, true(X)."), "X = saved.");
}

/** Waits until the query has printed something. */
async function underWay(tab: Tab): Promise<void> {
  await tab.entry.locator(".output").first().waitFor();
}

onPage("Stop ends an endless goal, and loses nothing", async (tab) => {
  await prepare(tab);
  for (const goal of ["loop", "repeat, fail", "sleep(1000)", "repeat, writeln(again), fail"]) {
    await tab.start(`writeln(begun), flush_output, ${goal}.`);
    await underWay(tab);
    await tab.press("Stop");
    assert.equal(await tab.ask("note(X)."), "X = kept.");
  }
  await checkWorkIsKept(tab);
});

onPage("a long learner shows its progress, and can be stopped", async (tab) => {
  await tab.openExample("examples/insurance.pl");
  await tab.start("learn(genetic_rules([generations(100000000)]), _).");
  await tab.page.locator("#progress", { hasText: /generation/i }).waitFor();
  await tab.press("Stop");
  assert.equal(await tab.page.locator("#progress").textContent(), "");
});

onPage("a goal that will not stop can be forced to, and the page says what is lost", async (tab) => {
  await prepare(tab);
  await tab.start("setup_call_cleanup(true, (writeln(begun), flush_output, loop), loop).");
  await underWay(tab);
  await tab.click("Stop");
  await tab.press("Force stop");
  assert.match(await tab.entry.innerText(), /asserted or learned are lost/);
  assert.equal(await tab.ask("note(X)."), "false.");
  await checkWorkIsKept(tab);
});

onPage("endless recursion is an error, and loses nothing", async (tab) => {
  await prepare(tab);
  assert.match(await tab.ask("catch(deep(0), error(Formal, _), true)."), /resource_error/);
  assert.equal(await tab.ask("note(X)."), "X = kept.");
  await checkWorkIsKept(tab);
});

onPage("a crash loses neither the text nor the files, and the page says what is lost", async (tab) => {
  await prepare(tab);
  // The engine calls this while it runs, so a fault here unwinds it as a trap would.
  await tab.page.workers().at(-1)?.evaluate("host.print = () => { throw new Error('a fault'); }; undefined");
  await tab.ask("writeln(anything).");
  assert.match(await tab.entry.innerText(), /crashed.*a fault.*asserted or learned are lost/);
  await checkWorkIsKept(tab);
});

onPage("of a flood of output the start and the end are shown", async (tab) => {
  const shown = await tab.ask("forall(between(1, 300000, N), writeln(N)).");
  assert.ok(shown.startsWith("1\n2\n") && shown.endsWith("\n300000\ntrue.") && shown.length < 300_000);
  assert.match(await tab.entry.locator(".remark").innerText(), /characters are left out/);
});
