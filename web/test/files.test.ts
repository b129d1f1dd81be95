// Files, reloads and links.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { onPage } from "./harness.ts";

const TABLE = "size;colour;fruit\n" + "big;green;melon\nsmall;red;cherry\n".repeat(5);

onPage("a dropped table is learned from, and what the program writes joins the files", async (tab) => {
  await tab.drop({ "fruit.csv": TABLE });
  await tab.opened("fruit.csv");
  await tab.ask("learn(c45, _M), save_learned('model.pl'), predict(_M, 'fruit.csv', 'guessed.csv').");
  assert.match(await tab.download("Download guessed.csv"), /^big.green.melon.melon/m);
  assert.deepEqual(await tab.files(), ["fruit.csv", "guessed.csv", "model.pl"]);
  await tab.page.locator("#file-list").getByRole("button", { name: "Open model.pl" }).click();
  await tab.press("Run queries on this file");
  assert.equal(await tab.ask("class_of([size = small, colour = red], Fruit)."), "Fruit = cherry.");
});

onPage("programs see a file renamed or deleted", async (tab) => {
  const seen = "findall(_N, (member(_N, ['a.txt', 'b.txt']), exists_file(_N)), Seen).";
  await tab.pick({ "a.txt": "text" });
  await tab.opened("a.txt");
  assert.equal(await tab.ask(seen), "Seen = ['a.txt'].");
  await tab.rename("a.txt", "b.txt");
  await tab.opened("b.txt");
  assert.equal(await tab.ask(seen), "Seen = ['b.txt'].");
  await tab.click("Delete b.txt");
  await tab.opened("examples/restaurant.pl");
  assert.equal(await tab.ask(seen), "Seen = [].");
});

onPage("adding a file of a name that is taken asks first", async (tab) => {
  await tab.newFile("mine.pl", "whose(mine).");
  await tab.pick({ "mine.pl": "whose(theirs)." });
  await tab.page.getByRole("dialog").waitFor();
  await tab.click("Keep both");
  await tab.opened("mine-2.pl");
  assert.equal(await tab.download("Download mine.pl"), "whose(mine).");
});

onPage("work survives a reload", async (tab) => {
  await tab.newFile("mine.pl", "fact(1).");
  await tab.ask("tell('out.txt'), write('written.'), told.");
  await tab.reload();
  assert.equal(await tab.ask("fact(N), see('out.txt'), read(X), seen."), "N = 1,\nX = written.");
  for (const key of ["ArrowUp", "ArrowUp"]) await tab.page.keyboard.press(key);
  assert.match(await tab.prompt.innerText(), /^tell/);
});

onPage("a link carries the program, runs nothing and overwrites nothing", async (tab) => {
  await tab.newFile("mine.pl", ":- tell('ran.txt'), told.\nwhose('the link’s').");
  await tab.click("Link");
  const link = await tab.page.getByRole("textbox", { name: "Link" }).inputValue();
  await tab.click("Close");
  await tab.write("whose(mine).");
  await tab.ask("true.");
  await tab.page.goto("about:blank");
  await tab.page.goto(link);
  await tab.opened("mine-2.pl");
  assert.deepEqual(await tab.files(), ["mine-2.pl", "mine.pl"]);
  assert.equal(await tab.entry.count(), 0);
  assert.equal(await tab.download("Download mine.pl"), "whose(mine).");
  assert.equal(await tab.ask("whose(X), exists_file('ran.txt')."), "X = 'the link’s'.");
});

onPage("a link in the documented form opens, and one that is cut short or too large says so", async (tab) => {
  const link = (text: string): string => {
    const packed = gzipSync(JSON.stringify({ name: "week1.pl", text, query: "week(N)." }));
    return `${tab.page.url().split("#")[0]}#program=${packed.toString("base64url")}`;
  };
  await tab.page.goto(link("week(1).").slice(0, -12));
  await tab.page.getByRole("alert").getByText(/cut short/).waitFor();
  await tab.page.goto(link(" ".repeat(2 ** 21)));
  await tab.page.getByRole("alert").getByText(/more than 1 MB/).waitFor();
  await tab.page.goto(link("week(1)."));
  await tab.opened("week1.pl");
  assert.equal(await tab.press("Run"), "N = 1.");
});

onPage("a link holds the query that has just run, and its query takes the place of a typed one", async (tab) => {
  await tab.newFile("mine.pl", "fact(1).");
  await tab.ask("fact(N).");
  await tab.click("Link");
  const link = await tab.page.getByRole("textbox", { name: "Link" }).inputValue();
  await tab.click("Close");
  await tab.prompt.pressSequentially("typed(X");
  await tab.page.goto(link);
  await tab.notice(/link's file is open/);
  assert.equal(await tab.prompt.innerText(), "fact(N).");
  await tab.prompt.press("ArrowUp");
  assert.equal(await tab.prompt.innerText(), "typed(X");
});

onPage("lines that a keyboard inserts at once leave the rest of the file as it was", async (tab) => {
  const before = await tab.download("Download the open file");
  await tab.editor.click();
  await tab.page.keyboard.press("ControlOrMeta+End");
  await tab.page.keyboard.insertText("\na.\nb.");
  assert.equal(await tab.download("Download the open file"), `${before}\na.\nb.`);
});
