// The lecture's programs and the public problems, which are read where they lie.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { onPage } from "./harness.ts";
import { shared } from "./support.ts";

const read = (name: string): string => readFileSync(shared(name), "utf8");
const trees = read("lecture/README.md").split("\n").filter((line) => line.startsWith("tree("));

for (const [index, name] of ["base_cases_first.pl", "slide_order.pl"].entries()) {
  onPage(`${name}, pasted into the editor, gives the tree of the lecture's notes`, async (tab) => {
    await tab.newFile("lecture.pl", `${read(`lecture/${name}`)}\n${read("lecture/restaurant.pl")}`);
    assert.equal((await tab.ask("induce_tree(T), writeq(T), nl.")).split("\n")[0], trees[index]);
    assert.equal(await tab.entry.getByRole("group", { name: "A picture of the tree" }).count(), 1);
    assert.equal(await tab.entry.locator(".error").count(), 0);
  });
}

onPage("the damaged paste is marked in the editor", async (tab) => {
  await tab.newFile("pasted.pl", read("lecture/pasted.txt"));
  await tab.press("Load");
  assert.match(await tab.entry.innerText(), /:-/);
  await tab.click(/^Go to line/);
  await tab.page.locator("#editor .cm-lint-marker-error").first().waitFor();
});

onPage("an Aleph problem is learned from its three files, which stay together beside another's", async (tab) => {
  await tab.drop({ "trains.b": "", "trains.f": "" });
  await tab.pick(Object.fromEntries(["b", "f", "n"].map((it) => [`trains.${it}`, read(`data/relational/trains/trains.${it}`)])));
  await tab.page.getByRole("dialog").waitFor();
  await tab.click("Keep both");
  await tab.click("Run queries on trains/trains.b");
  await tab.press("Run");
  assert.equal(await tab.ask("forall(pos(_E), _E), forall(neg(_E), \\+ _E), aggregate_all(count, pos(_), N)."), "N = 5.");
  await tab.press("learn(tilde, _Tree), show(_Tree).");
  assert.equal(await tab.entry.getByRole("group", { name: "A picture of the tree" }).count(), 1);
});

onPage("a Popper problem is learned from its three files", async (tab) => {
  await tab.pick(Object.fromEntries(["bk.pl", "bias.pl", "exs.pl"].map((it) => [it, read(`data/programs/list-last/${it}`)])));
  await tab.opened("bias.pl");
  await tab.press("Run");
  assert.equal(await tab.ask("once(f([3, 1, 4, 1, 5, 9, 2, 6], Last))."), "Last = 6.");
});

onPage("an ARFF table is cross-validated", async (tab) => {
  await tab.pick({ "iris.arff": read("data/tables/iris.arff") });
  await tab.opened("iris.arff");
  assert.equal(await tab.ask("cross_validate(c45, 10, _R), memberchk(accuracy(_A), _R), _A > 0.9."), "true.");
});
