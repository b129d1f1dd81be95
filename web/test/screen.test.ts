// Pictures, and small screens.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Locator } from "playwright-core";
import { onPage } from "./harness.ts";
import { shared } from "./support.ts";

const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

async function boxOf(locator: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  const box = await locator.boundingBox();
  assert.ok(box);
  return box;
}

async function isInside(inner: Locator, outer: Locator): Promise<boolean> {
  const [a, b] = [await boxOf(inner), await boxOf(outer)];
  return a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width + 1 && a.y + a.height <= b.y + b.height + 1;
}

onPage("a large tree starts folded and readable, and can be unfolded, zoomed and panned", async (tab) => {
  await tab.drop({ "car.arff": readFileSync(shared("data/tables/car.arff")) });
  await tab.press("Run");
  const frame = tab.page.getByRole("group", { name: "A picture of the tree" });
  const boxes = frame.locator(".box");
  const textSize = (): Promise<number> => boxes.first().evaluate((box) => Number.parseFloat(getComputedStyle(box).fontSize));
  const [shown, size] = [await boxes.count(), await textSize()];
  assert.ok(shown > 4 && size >= 11 && (await isInside(frame.locator(".tree"), frame)), `${shown} boxes of ${size} pixels`);
  await frame.getByRole("button", { expanded: false }).first().click();
  assert.ok((await boxes.count()) > shown);
  await tab.click("Zoom in");
  assert.ok((await textSize()) > size);
  await tab.click("Enlarge");
  await tab.click("Unfold all");
  const lines = (await tab.page.locator("details .output").textContent())?.match(/→/g) ?? [];
  assert.equal(await boxes.count(), lines.length + 1);
  const root = await boxOf(boxes.first());
  const { mouse } = tab.page;
  await mouse.move(root.x + 5, root.y + 5);
  await mouse.down();
  await mouse.move(root.x + 5, root.y + 105, { steps: 4 });
  await mouse.up();
  assert.equal(Math.round((await boxOf(boxes.first())).y - root.y), 100);
  await boxes.first().click();
  assert.equal(await boxes.count(), 1);
});

onPage("on a phone the newest answer and every control are in sight, and each pane can have the screen", async (tab) => {
  const { page } = tab;
  const log = page.getByRole("log");
  await tab.press("Run");
  await tab.ask("forall(between(1, 50, N), writeln(N)), member(X, [last, more]).");
  assert.ok(await isInside(tab.entry.locator(".answer").last(), log));
  for (const control of await page.locator("header button, #console .bar :is(button, select), #controls button").filter({ visible: true }).all()) {
    assert.ok(await isInside(control, page.locator("body")), await control.innerText());
  }
  assert.ok((await boxOf(page.getByLabel("Queries run on"))).width > 200);
  await tab.ask("show(tree(a, [x:leaf(y), z:leaf(n)])), forall(between(1, 50, N), writeln(N)), read(X).");
  assert.ok(await isInside(page.getByLabel("Input for the program"), log));
  for (const [name, pane] of [["Editor", "#editor"], ["Files", "#files"], ["Answers", "#console"]] as const) {
    await tab.click(name);
    const { width, height } = await boxOf(page.locator(pane));
    assert.ok(width === 390 && height > 500, `${name}: ${width} by ${height}`);
  }
  assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]), [390, 720]);
}, PHONE);

onPage("on a dark tablet the page is dark, and fits", async (tab) => {
  await tab.press("Run");
  const { background, width } = await tab.page.evaluate(() => ({
    background: getComputedStyle(document.body).backgroundColor,
    width: document.documentElement.scrollWidth,
  }));
  assert.ok(background.match(/\d+/g)?.every((part) => Number(part) < 64), background);
  assert.equal(width, 768);
}, { colorScheme: "dark", viewport: { width: 768, height: 1024 } });
