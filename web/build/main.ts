// Builds `hornbeam.html`: npm run build -- [--first FILE] [--out FILE] [--profile NAME] [FOLDER]...

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildEngine, WEB } from "./engine.ts";
import { gatherExamples } from "./examples.ts";
import { buildPage } from "./page.ts";

/** npm runs scripts in `web/`, wherever it was called. */
const asTyped = (path: string): string => resolve(process.env["INIT_CWD"] ?? ".", path);

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      first: { type: "string", default: "examples/restaurant.pl" },
      out: { type: "string", default: join(WEB, "hornbeam.html") },
      profile: { type: "string", default: "web" },
    },
  });
  const examples = gatherExamples(positionals.map(asTyped), values.first);
  const page = buildPage(buildEngine(values.profile), examples);
  writeFileSync(asTyped(values.out), page);
  console.log(`Built ${asTyped(values.out)} (${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB).`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
