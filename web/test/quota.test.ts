// A browser whose storage is full. Only Chromium lets a test set the quota, and only for a site.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { browser } from "./harness.ts";
import { PAGE, Tab } from "./support.ts";

void test("with the storage full, the page says what is not stored, loses nothing else, and recovers", async (context) => {
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(PAGE)));
  await new Promise<void>((finish) => server.listen(0, "127.0.0.1", finish));
  context.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const tab = new Tab(await browser.newPage());
  context.after(() => tab.close());
  await (await tab.page.context().newCDPSession(tab.page)).send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 500_000 });
  await tab.page.goto(origin);
  await tab.until("idle");

  const warning = tab.page.getByText("storage is full");
  await tab.newFile("mine.pl", "fact(1).");
  await tab.drop({ "big.bin": randomBytes(1_000_000) });
  await warning.waitFor();
  assert.deepEqual(await tab.page.locator("#file-list .size").allInnerTexts(), ["977 KB, not stored", "8 B"]);
  assert.equal(await tab.ask("exists_file('big.bin')."), "true.");
  await tab.edit("mine.pl", "fact(2).");
  assert.ok(await warning.isVisible());
  await tab.click("Delete big.bin");
  await warning.waitFor({ state: "hidden" });
  await tab.reload();
  assert.equal(await tab.ask("fact(N)."), "N = 2.");
});
