// Using the built page as a student would: from a disk, in Chromium or in Firefox.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContext, type BrowserContextOptions, chromium, firefox, type Locator, type Page } from "playwright-core";
import { WEB } from "../build/engine.ts";

export const ROOT = join(WEB, "..");
export const PAGE = join(WEB, "hornbeam.html");
/** In milliseconds. Only a broken page, never a slow machine, should wait so long. */
const PATIENCE = Number(process.env["HORNBEAM_PATIENCE"] ?? 120_000);
export const IS_FIREFOX = process.env["HORNBEAM_BROWSER"] === "firefox";

/** A path in the folder of specifications and public data that lies beside the repository. */
export function shared(name: string): string {
  return join(process.env["HORNBEAM_SHARED"] ?? join(ROOT, "..", "shared"), name);
}

function executable(name: string, variable: string): string {
  const onPath = (process.env["PATH"] ?? "").split(delimiter).map((folder) => join(folder, name));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`Put ${name} on PATH, or name it in ${variable}.`);
  return found;
}

export function launch(): Promise<Browser> {
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: executable("firefox-esr", "FIREFOX") });
  return chromium.launch({ executablePath: executable("chromium", "CHROMIUM"), args: ["--disable-gpu"] });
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
    return Tab.openIn(context, address);
  }

  private static async openIn(context: BrowserContext, address: string): Promise<Tab> {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(address);
    await tab.until("idle");
    return tab;
  }

  /** Another tab of the same person. */
  another(): Promise<Tab> {
    return Tab.openIn(this.page.context(), this.page.url());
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
    await this.until("idle", "waiting", "asking");
    return (await this.entry.locator(".output, .answer").allTextContents()).join("").trimEnd();
  }

  /** Types a line for the read that waits. */
  async answer(text: string): Promise<string> {
    await this.until("asking");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
    return this.outcome();
  }

  /** What queries run on. */
  project(): Promise<string> {
    return this.page.getByLabel("Queries run on").inputValue();
  }

  files(): Promise<string[]> {
    return this.page.locator("#file-list .name").allTextContents();
  }

  async notice(text: RegExp): Promise<void> {
    await this.page.getByRole("alert").getByText(text).waitFor();
  }

  async rename(name: string, newName: string): Promise<void> {
    await this.click(`Rename ${name}`);
    await this.page.getByRole("dialog").getByLabel("Name").fill(newName);
    await this.click("Rename");
    await this.page.getByRole("button", { name: `Rename ${newName}`, exact: true }).waitFor();
  }

  /** Opens a file of the list, and replaces its text. */
  async edit(name: string, text: string): Promise<void> {
    await this.page.locator("#file-list").getByRole("button", { name: `Open ${name}`, exact: true }).click();
    await this.write(text);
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
    await this.page.locator(`#program option:checked[value="${name}"]`).waitFor({ state: "attached" });
    await this.page.locator("#prompt .cm-focused").waitFor();
  }

  async opened(name: string): Promise<void> {
    await this.page.getByRole("textbox", { name: `Editor: ${name}`, exact: true }).waitFor();
  }

  async pick(files: Record<string, string | Buffer>): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click("Add files")]);
    await chooser.setFiles(Object.entries(files).map(([name, it]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(it) })));
  }

  /** Drops files on the page. A name may have folders. */
  async drop(files: Record<string, string | Buffer>): Promise<void> {
    const entries = Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents).toString("base64")] as const);
    await this.page.evaluate((all) => {
      document.getElementById("notice")?.replaceChildren();
      const dataTransfer = new DataTransfer();
      for (const [name, text] of all) dataTransfer.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
      // A made-up file has no entry on a disk.
      DataTransferItem.prototype.webkitGetAsEntry = () => null;
      document.body.dispatchEvent(Object.defineProperty(new Event("drop", { bubbles: true }), "dataTransfer", { value: dataTransfer }));
    }, entries);
    await this.page.locator("#notice span, dialog").first().waitFor();
  }

  /** The text of a file, whether or not it is on view. */
  async read(name: string): Promise<string> {
    await this.page.locator("#file-list").getByRole("button", { name: `Open ${name}`, exact: true }).click();
    await this.opened(name);
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  /** The text of the file that a button saves. */
  async download(name: string): Promise<string> {
    if (IS_FIREFOX) return this.interceptDownload(name);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return readFileSync(await download.path(), "utf8");
  }

  /** Firefox does not tell its driver of downloads. */
  private async interceptDownload(name: string): Promise<string> {
    await this.page.evaluate("URL.createObjectURL = (blob) => (window.saved = blob, ''); HTMLAnchorElement.prototype.click = () => {}; undefined");
    await this.click(name);
    return this.page.evaluate<string>("saved.text()");
  }

  private async replace(box: Locator, text: string): Promise<void> {
    await box.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await box.evaluate((target, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      // Firefox empties the data of a ClipboardEvent that a script makes.
      target.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
    }, text);
  }
}
