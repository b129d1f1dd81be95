// The file that the build makes.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { PROFILE, WASM } from "../build/engine.ts";
import { gatherExamples } from "../build/examples.ts";
import { buildPage } from "../build/page.ts";
import { browser } from "./harness.ts";
import { PAGE, Tab } from "./support.ts";

/** In MB, gzipped. That of `web-quick`, which no user gets, is there to catch a sudden growth. */
const LARGEST: Record<string, number> = { web: 2.5, "web-quick": 3.2 };
const profile = readFileSync(PROFILE, "utf8");
const largest = LARGEST[profile] ?? 0;

void test(`the ${profile} build takes at most 6 MB, and ${largest} MB gzipped`, { skip: !(profile in LARGEST) }, () => {
  const page = readFileSync(PAGE);
  assert.ok(page.length <= 6e6, `${page.length} bytes`);
  assert.ok(gzipSync(page).length <= largest * 1e6, `${gzipSync(page).length} bytes gzipped`);
});

void test("a course's folder joins the menu, and can give the first screen", async (context) => {
  const scratch = mkdtempSync(join(tmpdir(), "hornbeam-"));
  context.after(() => rmSync(scratch, { recursive: true }));
  const [course, out] = [join(scratch, "Logic 101"), join(scratch, "course.html")];
  mkdirSync(course);
  writeFileSync(join(course, "week1.pl"), "% </script> {{engine}} $& is text.\n% ?- week(N).\nweek(1).\n");
  writeFileSync(join(course, "week2.pl"), "% ?- week(N).\nweek(2).\n");
  assert.throws(() => gatherExamples([course], "week3.pl"), /week3.pl is none of the examples/);
  writeFileSync(out, buildPage(readFileSync(WASM), gatherExamples([course], "week2.pl")));
  const tab = await Tab.open(browser, {}, pathToFileURL(out).href);
  assert.equal(await tab.press("Run"), "N = 2.");
  await tab.openExample("week1.pl", "");
  assert.equal(await tab.press("Run"), "N = 1.");
  await tab.close();
});
