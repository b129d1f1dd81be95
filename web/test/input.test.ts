// Programs that ask, and the tracer.

import assert from "node:assert/strict";
import { onPage } from "./harness.ts";

const EXPERT = 'ask(Q) :- format("~w? ", [Q]), read(A), A == yes.\nanimal(bird) :- ask(flies), !.\nanimal(fish) :- ask(swims).';
const MENU = ":- initialization(menu).\nmenu :- repeat, writeln(choose), read(X), ( X == quit -> ! ; writeln(got(X)), fail ).\nfact(1).";

onPage("a read waits for a field under its output, also inside catch, findall and forall", async (tab) => {
  await tab.newFile("expert.pl", EXPERT);
  assert.equal(await tab.ask("animal(X)."), "flies?");
  await tab.page.getByRole("log").getByLabel("Input for the program").waitFor();
  await tab.answer("no.");
  await tab.answer("yes");
  assert.equal(await tab.entry.locator("pre").innerText(), "flies? no.\nswims? yes\nX = fish.\n");
  assert.equal(await tab.page.getByLabel("Input for the program").count(), 0);
  await tab.ask("catch(findall(_Q, (member(_Q, [a, b]), ask(_Q)), L), _, fail), forall(member(_R, L), ask(_R)).");
  for (const reply of ["no", "yes"]) await tab.answer(reply);
  assert.equal(await tab.answer("yes"), "a? b? b? L = [b].");
});

onPage("a line, a key and the end of the input can be given", async (tab) => {
  await tab.ask("read_line_to_string(user_input, L), get_single_char(K), read(T).");
  await tab.answer("two words");
  await tab.page.keyboard.type("y");
  await tab.page.getByPlaceholder("A term").waitFor();
  assert.match(await tab.press("End of input"), /L = "two words",\nK = 121,\nT = end_of_file\.$/);
});

onPage("a menu that starts with its file runs before the query, and can be left", async (tab) => {
  await tab.newFile("menu.pl", MENU);
  await tab.ask("fact(N).");
  assert.match(await tab.answer("tea"), /got\(tea\)/);
  await tab.write(MENU.replace("fact(1)", "fact(2)"));
  await tab.page.getByLabel("Input for the program").focus();
  assert.match(await tab.answer("quit"), /N = 1\.$/);
  assert.match(await tab.ask("fact(N)."), /^choose/);
  await tab.page.keyboard.press("Escape");
  await tab.until("idle");
  assert.equal(await tab.ask("fact(N)."), "N = 2.");
});

onPage("another query, or Restart, ends one that asks", async (tab) => {
  await tab.ask("assertz(kept), read(X).");
  await tab.start("kept.");
  await tab.entry.getByText("true").waitFor();
  await tab.ask("read(X).");
  await tab.click("Restart");
  await tab.until("idle");
  assert.equal(await tab.ask("current_predicate(kept/0)."), "false.");
});

onPage("a learner's question is an error that says so", async (tab) => {
  await tab.openExample("examples/cigol.pl");
  await tab.ask("learn(cigol([oracle(user)]), _).");
  assert.match(await tab.entry.locator(".error").innerText(), /cannot\s+wait\s+for\s+your\s+input/);
});

onPage("the tracer steps by buttons and keys, and the page shows when it is on", async (tab) => {
  const toggle = tab.page.locator("#trace");
  await tab.newFile("mine.pl", "p(X) :- q(X).\nq(1).");
  await tab.ask("trace, p(X).");
  assert.equal(await toggle.innerText(), "Trace is on");
  for (const step of ["Skip", "Retry", "Creep"]) await tab.press(step);
  await tab.page.keyboard.press("a");
  await tab.until("idle");
  const ports = (await tab.entry.locator(".note").allTextContents()).join("").trim().split(/\n\s*/);
  assert.deepEqual(ports, ["Call: (1) p(X) ? skip", "Exit: (1) p(1) ? retry", "Call: (1) p(X) ? creep", "Call: (2) q(X) ? abort"]);
  await tab.write("p(2).");
  await tab.ask("p(X).");
  assert.match(await tab.entry.innerText(), /Call: \(1\) p\(X\) \?/);
  assert.equal(await tab.press("Trace is on"), "X = 2.");
  assert.equal(await toggle.getAttribute("aria-pressed"), "false");
});

onPage("lines that are pasted together answer one read each", async (tab) => {
  await tab.ask("read_line_to_string(user_input, A), read(B), read(C).");
  // Firefox's driver would press Enter for each new line.
  await tab.page.evaluate((text) => document.execCommand("insertText", false, text), "two words\nyes % why\n[a,\nb]\nspare\n");
  await tab.page.keyboard.press("Enter");
  await tab.until("idle");
  assert.match(await tab.outcome(), /A = "two words",\nB = yes,\nC = \[a, b\]\.$/);
  await tab.ask("read(X).");
  assert.match(await tab.answer("fresh"), /X = fresh\.$/);
});

onPage("a reply after a time limit is late, and is not given to the next read", async (tab) => {
  await tab.ask("catch(call_with_time_limit(0.5, read(_)), E, true), read(Next).");
  await tab.page.waitForTimeout(600);
  await tab.answer("late");
  assert.match(await tab.answer("next"), /E = time_limit_exceeded,\nNext = next\.$/);
});
