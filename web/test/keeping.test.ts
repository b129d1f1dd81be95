// Nothing is lost: with two tabs, by overwriting, or from one release to the next.

import assert from "node:assert/strict";
import { onPage } from "./harness.ts";
import type { Tab } from "./support.ts";

/** As the release a8466f0 made it, for `week(1).` in week1.pl and the query `week(N).` */
const FIRST_LINK = "#program=H4sIAAAAAAAAA6tWykvMTVWyUipPTc021CvIUdJRKkmtKIGKaBhq6gFFCktTiyphQn5AoVoAf3UxEDgAAAA";

async function restore(tab: Tab, name: string): Promise<void> {
  await tab.click("Earlier versions");
  await tab.page.getByRole("dialog").getByRole("button", { name: `Restore ${name}` }).first().click();
  await tab.notice(/^Restored/);
}

onPage("two tabs share one history, and each keeps its own query, open file and project", async (one) => {
  await one.newFile("one.pl", "one.");
  const two = await one.another();
  await two.newFile("two.pl", "two.");
  await two.ask("two.");
  await one.ask("one.");
  await one.prompt.pressSequentially("unsent(1");
  await two.prompt.pressSequentially("unsent(2");
  for (const [tab, name, unsent] of [[one, "one.pl", "unsent(1"], [two, "two.pl", "unsent(2"]] as const) {
    await tab.reload();
    await tab.opened(name);
    assert.deepEqual([await tab.project(), await tab.prompt.innerText()], [name, unsent]);
    for (const earlier of ["one.", "two."]) {
      await tab.prompt.press("ArrowUp");
      assert.equal(await tab.prompt.innerText(), earlier);
    }
  }
});

onPage("a file that another tab makes, changes or renames is followed, and the cursor stays", async (one) => {
  const two = await one.another();
  await one.click("New file");
  await two.newFile("program.pl", "a.\nb.\n");
  await one.page.locator("#file-list .size", { hasText: "6 B" }).waitFor();
  await one.click("Create");
  assert.match(await one.page.getByRole("textbox", { name: "Name", exact: true }).evaluate((input: HTMLInputElement) => input.validationMessage), /has it already/);
  await one.click("Cancel");
  assert.equal(await one.read("program.pl"), "a.\nb.\n");
  await one.editor.press("ControlOrMeta+Home");
  await one.page.keyboard.type("first. ");
  await two.editor.getByText("first").waitFor();
  await two.editor.pressSequentially("last.");
  assert.equal(await two.read("program.pl"), "first. a.\nb.\nlast.");
  await one.editor.getByText("last").waitFor();
  await one.rename("program.pl", "renamed.pl");
  await two.opened("renamed.pl");
  assert.equal(await two.ask("last."), "true.");
});

onPage("Replace names every file, Cancel adds none, and Replace can be undone", async (tab) => {
  const incoming = { "new.txt": "new", "a.txt": "A", "b.txt": "B" };
  await tab.drop({ "a.txt": "a", "b.txt": "b" });
  await tab.drop(incoming);
  assert.deepEqual(await tab.page.getByRole("dialog").getByRole("listitem").allInnerTexts(), ["a.txt", "b.txt"]);
  await tab.click("Cancel");
  assert.equal(await tab.ask("exists_file('new.txt')."), "false.");
  await tab.drop(incoming);
  await tab.click("Replace");
  await tab.notice(/^Added/);
  assert.equal(await tab.read("b.txt"), "B");
  await tab.click("Undo");
  assert.deepEqual([await tab.read("a.txt"), await tab.read("b.txt"), await tab.files()], ["a", "b", ["a.txt", "b.txt"]]);
});

onPage("deleting and overwriting can be undone, also a program's and after a reload", async (tab) => {
  await tab.drop({ "essay.txt": "my essay" });
  await tab.click("Delete essay.txt");
  await tab.click("Undo");
  for (const goal of ["tell('essay.txt'), write(gone), told.", "delete_file('essay.txt')."]) {
    await tab.ask(goal);
    await tab.click("Undo essay.txt");
    assert.equal(await tab.read("essay.txt"), "my essay");
  }
  await tab.write("edited");
  await tab.ask("true.");
  await tab.reload();
  await restore(tab, "essay.txt");
  assert.equal(await tab.read("essay.txt"), "my essay");
});

onPage("Download gives what was written, after a rename too", async (tab) => {
  await tab.ask("tell('out.txt'), write(saved), told.");
  await tab.rename("out.txt", "other.txt");
  assert.equal(await tab.download("Download out.txt"), "saved");
});

onPage("the files, settings and links of the first release open", async (tab) => {
  await tab.page.evaluate(async () => {
    sessionStorage.clear();
    const settings = { open: "old/data.txt", program: "old/main.pl", query: "kept(X).", input: "yes. no.", history: ["earlier."] };
    for (const [key, value] of Object.entries(settings)) localStorage.setItem(`hornbeam.${key}`, JSON.stringify(value));
    const opening = indexedDB.open("hornbeam", 1);
    await new Promise((finish) => opening.addEventListener("success", finish));
    const transaction = opening.result.transaction("files", "readwrite");
    transaction.objectStore("files").put(new TextEncoder().encode("kept(é)."), "old/main.pl");
    transaction.objectStore("files").put(new TextEncoder().encode("data"), "old/data.txt");
    await new Promise((finish) => transaction.addEventListener("complete", finish));
  });
  await tab.reload();
  await tab.opened("old/data.txt");
  assert.equal(await tab.press("Run"), "X = é.");
  for (const key of ["ArrowUp", "ArrowUp"]) await tab.prompt.press(key);
  assert.equal(await tab.prompt.innerText(), "earlier.");
  assert.equal(await tab.read("input.txt"), "yes. no.");
  await tab.page.goto(tab.page.url() + FIRST_LINK);
  await tab.opened("week1.pl");
  assert.equal(await tab.press("Run"), "N = 1.");
});
