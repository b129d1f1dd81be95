// One browser for a file of tests, and a fresh profile for each test.

import assert from "node:assert/strict";
import { after, test, type TestContext } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { launch, Tab } from "./support.ts";

export const browser = await launch();
after(() => browser.close());

/** Every test also holds that the page raised no error and used no network. */
export function onPage(name: string, use: (tab: Tab, context: TestContext) => Promise<void>, options?: BrowserContextOptions): void {
  void test(name, async (context) => {
    const tab = await Tab.open(browser, options);
    try {
      await use(tab, context);
      assert.deepEqual(tab.faults, []);
    } finally {
      await tab.close();
    }
  });
}
