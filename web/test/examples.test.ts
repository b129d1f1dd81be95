// The menu of examples, and the queries that are offered to click.

import assert from "node:assert/strict";
import { onPage } from "./harness.ts";
import type { Tab } from "./support.ts";

/** Clicks each query in turn, and gives those that raise an error or print nothing. */
async function faultyQueries(tab: Tab): Promise<string[]> {
  const faults: string[] = [];
  for (const query of await tab.page.locator("#queries button").all()) {
    await query.click();
    const printed = await tab.outcome();
    if (printed === "" || (await tab.entry.locator(".error").count()) > 0) faults.push(await tab.entry.innerText());
  }
  return faults;
}

const offered = (tab: Tab): Promise<string[]> => tab.page.locator("#queries button").allTextContents();

onPage("every query of every example runs at a click", async (tab) => {
  await tab.click("Examples");
  const names = await tab.page.getByRole("dialog").locator("li code").allInnerTexts();
  await tab.click("Close");
  assert.deepEqual(names.filter((name) => /seedlings|gym/.test(name)), ["gym/", "seedlings.csv"]);
  for (const name of names) {
    await tab.openExample(`examples/${name}`);
    assert.notDeepEqual(await offered(tab), [], name);
    assert.deepEqual(await faultyQueries(tab), []);
  }
});

onPage("a database is offered tilde, on the column of fewest labels first", async (tab) => {
  await tab.openExample("examples/gym/");
  assert.equal((await offered(tab))[0], "learn(tilde([target(members:renews)]), _Tree), show(_Tree).");
  await tab.press("Run");
  assert.match(await tab.entry.getByRole("group", { name: "A picture of the tree" }).innerText(), /yoga/);
});

onPage("a table with a numeric class is offered m5", async (tab) => {
  await tab.drop({ "prices.csv": "size;price\n" + Array.from({ length: 30 }, (_, row) => `${row % 10};${2 * (row % 10)},5\n`).join("") });
  assert.deepEqual((await offered(tab)).map((query) => /\bm5\b|c45/.exec(query)?.[0]), ["m5", "m5", "m5", undefined]);
  assert.deepEqual(await faultyQueries(tab), []);
});

onPage("a program from SWISH loads, and offers its examples", async (tab) => {
  await tab.newFile("swish.pl", ":- use_rendering(table).\np(1).\n/** <examples>\n\n?- p(X). % one\n?- p(X),\n   Y = 'a. b'.\n*/\n");
  await tab.press("Load");
  assert.deepEqual(await offered(tab), ["p(X).", "p(X), Y = 'a. b'."]);
  assert.equal(await tab.entry.locator(".error, .warning").count(), 0);
  assert.equal(await tab.press("p(X), Y = 'a. b'."), "X = 1,\nY = 'a. b'.");
});
