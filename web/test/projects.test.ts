// What queries run on, and that it is what the files say.

import assert from "node:assert/strict";
import { onPage } from "./harness.ts";

const TRAIN = "size,colour,fruit\n" + "big,green,melon\nsmall,red,cherry\n".repeat(5);
const SHOP = { "customer.csv": "customer,town\nann,leeds\nbob,york\n", "product.csv": "product,price\ntea,3\n", "sale.csv": "customer,product\nann,tea\n" };

function popper(target: string, body: string): Record<string, string> {
  return {
    "bk.pl": "red(a). red(b). round(b). round(c). thing(d).",
    "bias.pl": `head_pred(${target}, 1). body_pred(red, 1). body_pred(round, 1).`,
    "exs.pl": `pos(${target}(b)). pos(${target}(${body === "red" ? "a" : "c"})). neg(${target}(d)). neg(${target}(${body === "red" ? "c" : "a"})).`,
  };
}

onPage("adding, opening and renaming files leave the project as it is", async (tab) => {
  await tab.drop({ "train.csv": TRAIN });
  await tab.ask("learn(c45, _M), nb_setval(model, _M).");
  await tab.drop({ "new.csv": "size,colour\nsmall,red\n" });
  await tab.drop({ "other.pl": "other." });
  await tab.read("other.pl");
  await tab.ask("nb_getval(model, _M), predict(_M, 'new.csv', 'out.csv').");
  assert.match(await tab.read("out.csv"), /^small,red,cherry/m);
  await tab.click("Run queries on other.pl");
  await tab.rename("other.pl", "homework");
  assert.equal(await tab.ask("other."), "true.");
  await tab.reload();
  assert.equal(await tab.project(), "homework");
  await tab.click("Delete homework");
  await tab.ask("true.");
  assert.match(await tab.entry.innerText(), /homework has been deleted/);
});

onPage("Keep both keeps a second problem together, and Replace forgets the first one's theory", async (tab) => {
  await tab.drop(popper("f", "red"));
  await tab.press("Run");
  await tab.drop(popper("g", "round"));
  await tab.click("Keep both");
  await tab.click("Run queries on problem/");
  assert.deepEqual(await tab.files(), ["bias.pl", "bk.pl", "exs.pl", "problem/bias.pl", "problem/bk.pl", "problem/exs.pl"]);
  assert.match(await tab.press("Run"), /g\(A\) :-\s+round\(A\)/);
  await tab.page.getByLabel("Queries run on").selectOption("./");
  assert.match(await tab.press("Run"), /f\(A\) :-\s+red\(A\)/);
  await tab.drop(popper("h", "round"));
  await tab.click("Replace");
  await tab.notice(/^Added/);
  assert.equal(await tab.ask("current_predicate(f/1)."), "false.");
});

onPage("related tables are a database, loose or in a folder", async (tab) => {
  const query = "sale(_C, tea), customer(_C, Town), !.";
  await tab.drop(SHOP);
  assert.equal(await tab.ask(query), "Town = leeds.");
  await tab.drop(Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`shop/${name}`, text.replace("leeds", "hull")])));
  await tab.page.getByLabel("Queries run on").selectOption({ label: "shop/ (database)" });
  assert.equal(await tab.ask(query), "Town = hull.");
  await tab.drop({ "shop/town.csv": "town,county\nhull,yorkshire\n" });
  assert.equal(await tab.ask("town(hull, County)."), "County = yorkshire.");
});

onPage("a program's folder is its working directory, and errors are marked in its files", async (tab) => {
  await tab.drop({ "week/main.pl": "go(X) :- see('in.txt'), read(X), seen, tell('out.txt'), told.\nbad(1 2).", "week/in.txt": "beside." });
  assert.equal(await tab.ask("go(X)."), "X = beside.");
  assert.deepEqual(await tab.files(), ["week/in.txt", "week/main.pl", "week/out.txt"]);
  assert.equal(await tab.page.locator("#editor .cm-lintRange-error").innerText(), "2");
});

onPage("after an edit, what runs is what the files say", async (tab) => {
  const counter = ":- dynamic c/1.\nc(0).\n:- [helper].\n";
  await tab.drop({ "main.pl": `${counter}:- op(700, xfx, likes).`, "helper.pl": "h(1).", "extra.pl": "e(1).", "notes.txt": "" });
  await tab.ask("retract(c(0)), assertz(c(1)).");
  await tab.edit("notes.txt", "no part of it");
  assert.equal(await tab.ask("findall(_N, c(_N), L)."), "L = [1].");
  await tab.edit("main.pl", `${counter}% a comment`);
  assert.equal(await tab.ask("findall(_N, c(_N), L), \\+ current_op(_, _, likes)."), "L = [0].");
  await tab.ask("[extra].");
  await tab.edit("helper.pl", "h(2).");
  assert.equal(await tab.ask("h(H), e(E)."), "H = 2,\nE = 1.");
  await tab.edit("extra.pl", "e(3).");
  assert.equal(await tab.ask("e(E)."), "E = 3.");
});

onPage("a file that holds what was loaded has not changed", async (tab) => {
  await tab.drop(popper("f", "red"));
  await tab.ask("assertz(kept(1)).");
  await tab.drop(popper("f", "red"));
  await tab.edit("bk.pl", "slip.");
  await tab.write(popper("f", "red")["bk.pl"]!);
  await tab.click("Delete exs.pl");
  await tab.click("Undo");
  assert.equal(await tab.ask("kept(X)."), "X = 1.");
  await tab.drop(popper("g", "round"));
  await tab.click("Replace");
  await tab.notice(/^Added/);
  assert.equal(await tab.ask("current_predicate(kept/1)."), "false.");
  assert.match(await tab.entry.innerText(), /since (bias|exs).pl has changed/);
});

onPage("a file that was loaded between an edit and its undoing is loaded again", async (tab) => {
  await tab.drop({ "main.pl": ":- read(_), consult(helper).", "helper.pl": "h(1)." });
  await tab.ask("h(X).");
  await tab.edit("helper.pl", "h(2).");
  await tab.page.getByLabel("Input for the program").focus();
  assert.match(await tab.answer("go"), /X = 2\.$/);
  await tab.edit("helper.pl", "h(1).");
  await tab.ask("h(X).");
  assert.match(await tab.answer("go"), /X = 1\.$/);
});

onPage("the query that Load shows can be asked, for a project in a folder", async (tab) => {
  const problem = Object.entries(popper("f", "red")).map(([name, text]) => [`f/${name}`, text]);
  await tab.drop({ "week/main.pl": "a.", "data/fruit.csv": TRAIN, ...Object.fromEntries(problem) });
  for (const project of ["week/main.pl", "data/fruit.csv", "f/"]) {
    await tab.page.getByLabel("Queries run on").selectOption(project);
    await tab.press("Load");
    await tab.entry.getByRole("heading").getByRole("button").click();
    assert.equal(await tab.press("Run"), "true.");
    await tab.press("Load");
    assert.doesNotMatch(await tab.entry.innerText(), /as you last did/);
  }
});

onPage("a table that fails to load answers nothing, and load options last", async (tab) => {
  const classes = "setof(_C, _A^example(_C, _A), Classes).";
  await tab.drop({ "fruit.csv": TRAIN });
  assert.equal(await tab.ask(classes), "Classes = [cherry, melon].");
  const latin1 = { "fruit.csv": Buffer.from(TRAIN.replaceAll("cherry", "pêche"), "latin1") };
  await tab.drop(latin1);
  await tab.click("Replace");
  await tab.notice(/^Added/);
  assert.doesNotMatch(await tab.ask(classes), /melon/);
  await tab.ask("load_table('fruit.csv', [encoding(latin1)]), true.");
  for (const step of [async () => {}, () => tab.drop(latin1), () => tab.reload()]) {
    await step();
    assert.equal(await tab.ask(classes), "Classes = [melon, pêche].");
    assert.equal(await tab.entry.locator(".error").count(), 0);
  }
});

onPage("a database and Popper's problem do not hide each other, whichever comes first", async (tab) => {
  await tab.drop(SHOP);
  await tab.drop(popper("f", "red"));
  await tab.click("Keep apart");
  await tab.notice(/still run on your tables/);
  assert.equal(await tab.ask("customer(bob, Town)."), "Town = york.");
  await tab.drop(Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`problem/${name}`, text.replace("york", "hull")])));
  await tab.click("Keep apart");
  await tab.click("Run queries on problem-2/ (database)");
  assert.equal(await tab.ask("customer(bob, Town)."), "Town = hull.");
});

onPage("what the page says of the project stays true", async (tab) => {
  await tab.drop({ "first.pl": "a." });
  await tab.drop(Object.fromEntries(Object.entries(popper("f", "red")).map(([name, text]) => [`f/${name}`, text])));
  await tab.notice(/still run on first.pl/);
  await tab.page.getByLabel("Queries run on").selectOption("f/");
  assert.doesNotMatch(await tab.page.getByRole("alert").innerText(), /first.pl/);
  await tab.click("Delete f/bias.pl");
  await tab.ask("true.");
  assert.match(await tab.entry.innerText(), /f\/ has no bias.pl/);
  assert.equal(await tab.page.locator("#program option:checked").innerText(), "f/ (has no bias.pl and no tables)");
});

onPage("predictions do not join the tables that they were made from", async (tab) => {
  const customers = Array.from({ length: 12 }, (_, id) => `c${id},${id % 2 ? "leeds,yes" : "york,no"}\n`).join("");
  await tab.drop({ "shop/customer.csv": `id,town,stays\n${customers}`, "shop/sale.csv": "customer_id,product_id\nc1,tea\nc1,jam\n" });
  const offered = await tab.page.locator("#queries").innerText();
  await tab.ask("learn(tilde([target(customer:stays)]), _T), predict(_T, '.', 'out.csv').");
  await tab.reload();
  assert.equal(await tab.ask("current_predicate(out/_)."), "false.");
  assert.match(await tab.entry.innerText(), /Left out \S*out.csv/);
  assert.equal(await tab.page.locator("#queries").innerText(), offered);
  assert.equal(await tab.ask("load_relation('out.csv'), out(c1, _, _, Predicted, _)."), "Predicted = yes.");
});
