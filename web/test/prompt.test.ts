// Asking queries, and what appears under them.

import assert from "node:assert/strict";
import { onPage } from "./harness.ts";
import { IS_FIREFOX } from "./support.ts";

onPage("one click on the first screen shows the restaurant's tree, which can be saved", async (tab) => {
  assert.match(await tab.press("Run"), /^pat \(6 yes, 6 no\)/);
  assert.match(await tab.entry.getByRole("group", { name: "A picture of the tree" }).innerText(), /^pat[^]*italian/);
  assert.match(await tab.download("Download SVG"), /<svg[^]*>italian</);
  assert.equal(await tab.press("class_of([pat = full, hun = yes, type = thai, fri = yes], Wait)."), "Wait = yes");
}, IS_FIREFOX ? {} : { offline: true });

onPage("an answer that an example quotes is folded away until it is clicked", async (tab) => {
  assert.doesNotMatch(await tab.editor.innerText(), /italian → no/);
  await tab.editor.getByText("its answer").click();
  assert.match(await tab.editor.innerText(), /italian → no/);
});

onPage("answers come one at a time or all at once, by button or by key", async (tab) => {
  assert.equal(await tab.ask("between(1, 4, X)"), "X = 1");
  assert.equal(await tab.press("Next answer"), "X = 1 ;\nX = 2");
  assert.equal(await tab.press("All answers"), "X = 1 ;\nX = 2 ;\nX = 3 ;\nX = 4.");
  await tab.ask("member(X, [a, b, c]).");
  await tab.page.keyboard.press(";");
  await tab.outcome();
  await tab.page.keyboard.press("Escape");
  assert.equal(await tab.outcome(), "X = a ;\nX = b.");
});

onPage("the prompt has history and completion", async (tab) => {
  const { keyboard } = tab.page;
  await tab.ask("X = 1.");
  await tab.ask("X = 2.");
  for (const key of ["ArrowUp", "ArrowUp", "Enter"]) await keyboard.press(key);
  assert.equal(await tab.outcome(), "X = 1.");
  await keyboard.type("cross_val");
  await keyboard.press("Tab");
  await tab.page.getByRole("option", { name: "cross_validate", exact: true }).waitFor();
  await keyboard.press("Tab");
  assert.equal(await tab.prompt.innerText(), "cross_validate");
});

onPage("an edit counts at the next query, and an error is marked where it is", async (tab) => {
  await tab.newFile("mine.pl", "good(1).\nbad('é𝄞' oops).\n");
  assert.equal(await tab.ask("good(X)."), "X = 1.");
  assert.match(await tab.entry.innerText(), /a comma or an operator is missing/);
  assert.equal(await tab.page.locator("#editor .cm-lintRange-error").innerText(), "oops");
  await tab.write("good(2).\n");
  assert.equal(await tab.ask("good(X)."), "X = 2.");
  assert.equal(await tab.page.locator("#editor .cm-lintRange-error").count(), 0);
});

onPage("help and why work, and advise no key of the terminal", async (tab) => {
  await tab.openExample("examples/explaining.pl");
  assert.match(await tab.ask("help(append)."), /append\(/);
  await tab.ask("why(daughter(liz, tom)).");
  assert.match(await tab.download("Download SVG"), /female\(liz\)/);
  for (const [query, expected] of [["help.", /listing/], ["unheard_of(X).", /program's file/], ["a :- b.", /program's file/]] as const) {
    await tab.ask(query);
    assert.match(await tab.entry.innerText(), expected);
    assert.doesNotMatch(await tab.entry.innerText(), /\[user\]|Ctrl-|a all/);
  }
});

onPage("a report is a table and a plot, which can be saved", async (tab) => {
  await tab.openExample("examples/seedlings.csv");
  await tab.ask("compare_learners([c45, knn], 5, Report).");
  assert.deepEqual((await tab.entry.getByRole("rowheader").allInnerTexts()).toSorted(), ["c45", "knn", "majority"]);
  assert.match(await tab.download("Download CSV"), /^knn,/m);
  assert.match(await tab.download("Download SVG"), /knn/);
});

onPage("a double click on Run leaves the further answers, and a key too many is dropped", async (tab) => {
  await tab.prompt.fill("between(1, 3, X).");
  await tab.page.getByRole("button", { name: "Run", exact: true }).click();
  await tab.until("waiting");
  await tab.click("Run");
  await tab.page.keyboard.type(";;;;");
  await tab.until("idle");
  await tab.page.keyboard.type(";");
  assert.equal(await tab.outcome(), "X = 1 ;\nX = 2 ;\nX = 3.");
  assert.equal(await tab.prompt.locator(".cm-placeholder").count(), 1);
});

onPage("the editor indents a body, and not after a missing full stop", async (tab) => {
  await tab.newFile("mine.pl");
  await tab.editor.pressSequentially("a(1)\na(2).\nb(X) :-\na(X),\n( X = 1\n; true ).\n");
  assert.equal(await tab.read("mine.pl"), "a(1)\na(2).\nb(X) :-\n    a(X),\n    ( X = 1\n    ; true ).\n");
  await tab.press("Load");
  assert.match(await tab.entry.innerText(), /full stop/);
  assert.doesNotMatch(await tab.entry.innerText(), /comma/);
});

onPage("F2 goes between the editor and the prompt, and Esc in the editor stops a load", async (tab) => {
  const { keyboard } = tab.page;
  await tab.newFile("mine.pl", ":- writeln(begun), flush_output, repeat, fail.");
  for (const place of ["#prompt", "#editor"]) {
    await keyboard.press("F2");
    await tab.page.locator(`${place} .cm-content:focus`).waitFor();
  }
  await keyboard.press("ControlOrMeta+Enter");
  await tab.entry.getByText("begun").waitFor();
  await keyboard.press("Escape");
  await tab.until("idle");
  assert.match(await tab.entry.innerText(), /interrupted/);
});

onPage("output, labels and file names stay text", async (tab) => {
  const markup = "<u id=made>x";
  await tab.newFile(`${markup}.pl`, `attribute(a, ['${markup}', b]). example(y, [a = '${markup}']). example('${markup}', [a = b]).`);
  assert.equal(await tab.ask(`write('${markup}').`), `${markup}\ntrue.`);
  await tab.ask(`induce_tree(T), cross_validate(id3, 2, R), tell('${markup}.svg'), write('${markup}'), told, throw('${markup}').`);
  await tab.ask("induce_tree(T), cross_validate(id3, 2, R).");
  assert.notEqual(await tab.entry.getByRole("rowheader", { name: markup }).count(), 0);
  await tab.entry.getByRole("img").first().evaluate((image: HTMLImageElement) => image.decode());
  assert.equal(await tab.page.locator("#made").count(), 0);
});

onPage("Tab reaches every control, and each has a name", async (tab) => {
  await tab.newFile("mine.pl", "% ?- true.\n");
  await tab.ask("show(tree(a, [x:leaf(y), z:leaf(n)])).");
  const controls = await tab.page.locator("button, select, summary, [role=textbox]").filter({ visible: true }).all();
  const reached = new Set<number>();
  for (let presses = 0; presses < 2 * controls.length; presses++) {
    await tab.page.keyboard.press("Tab");
    const all = tab.page.locator("button, select, summary, [role=textbox]").filter({ visible: true });
    reached.add(await all.evaluateAll((elements) => elements.findIndex((it) => it === document.activeElement)));
  }
  assert.deepEqual(await Promise.all(controls.filter((_, index) => !reached.has(index)).map((it) => it.innerText())), []);
  assert.doesNotMatch(await tab.page.locator("body").ariaSnapshot(), /- (button|textbox|combobox|img)(:|$)/m);
});

onPage("the editor can make way for the answers, and comes back for a file", async (tab) => {
  await tab.click("Hide editor");
  assert.equal((await tab.page.getByRole("log").boundingBox())?.width, tab.page.viewportSize()?.width);
  await tab.openExample("examples/family.pl");
  assert.ok(await tab.editor.isVisible());
});
