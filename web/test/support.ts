// Using the built page as a student would: in Chromium, from a disk.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { WEB } from "../build/engine.ts";

export const ROOT = join(WEB, "..");
export const PAGE = join(WEB, "hornbeam.html");
/** In milliseconds. Only a broken page, never a slow machine, should wait so long. */
const PATIENCE = 120_000;

/** A path in the folder of specifications and public data that lies beside the repository. */
export function shared(name: string): string {
  return join(process.env["HORNBEAM_SHARED"] ?? join(ROOT, "..", "shared"), name);
}

export function launch(): Promise<Browser> {
  const onPath = (process.env["PATH"] ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env["CHROMIUM"] ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Put chromium on PATH, or name it in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** One person's tab, in a browser profile of its own. */
export class Tab {
  readonly page: Page;
  /** Uncaught errors of the page, and what it asked of any network. */
  readonly faults: string[] = [];
  readonly prompt: Locator;
  readonly editor: Locator;
  /** The latest query, with what came of it. */
  readonly entry: Locator;

  constructor(page: Page) {
    this.page = page;
    this.prompt = page.getByRole("textbox", { name: "Query" });
    this.editor = page.getByRole("textbox", { name: /^Editor/ });
    this.entry = page.locator("#transcript article").last();
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || this.faults.push(request.url()));
  }

  static async open(browser: Browser, options: BrowserContextOptions = {}, address = pathToFileURL(PAGE).href): Promise<Tab> {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
    const tab = new Tab(await context.newPage());
    await tab.page.goto(address);
    await tab.until("idle");
    return tab;
  }

  close(): Promise<void> {
    return this.page.context().close();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.until("idle");
  }

  async until(...activities: string[]): Promise<void> {
    await this.page.locator(activities.map((it) => `body[data-activity=${it}]`).join()).waitFor();
  }

  async click(name: string | RegExp): Promise<void> {
    const box = this.page.getByRole("dialog");
    const scope = (await box.count()) > 0 ? box : this.page;
    await scope.getByRole("button", { name, exact: true }).last().click();
  }

  /** Presses a button that sets the engine to work, and gives all that the query has printed. */
  async press(name: string): Promise<string> {
    await this.click(name);
    return this.outcome();
  }

  async start(query: string): Promise<void> {
    await this.replace(this.prompt, query);
    await this.page.keyboard.press("Enter");
  }

  async ask(query: string): Promise<string> {
    await this.start(query);
    return this.outcome();
  }

  /** What a terminal would have on standard output, once the engine rests. */
  async outcome(): Promise<string> {
    await this.until("idle", "waiting");
    return (await this.entry.locator(".output, .answer").allTextContents()).join("").trimEnd();
  }

  /** Replaces the editor's text. */
  write(text: string): Promise<void> {
    return this.replace(this.editor, text);
  }

  async newFile(name: string, text = ""): Promise<void> {
    await this.click("New file");
    await this.page.getByRole("dialog").getByLabel("Name").fill(name);
    await this.click("Create");
    await this.opened(name);
    if (text) await this.write(text);
  }

  /** Chooses from the menu, where a file is named without its collection's `prefix`. */
  async openExample(name: string, prefix = "examples/"): Promise<void> {
    await this.click("Examples");
    await this.page.getByRole("dialog").getByText(name.slice(prefix.length), { exact: true }).click();
    await this.opened(name);
    await this.page.locator("#prompt .cm-focused").waitFor();
  }

  async opened(name: string): Promise<void> {
    await this.page.getByRole("textbox", { name: `Editor: ${name}`, exact: true }).waitFor();
  }

  async pick(files: Record<string, string | Buffer>): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click("Add files")]);
    await chooser.setFiles(Object.entries(files).map(([name, it]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(it) })));
  }

  /** The text of the file that a button saves. */
  async download(name: string): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return readFileSync(await download.path(), "utf8");
  }

  private async replace(box: Locator, text: string): Promise<void> {
    await box.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await box.evaluate((target, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }
}
