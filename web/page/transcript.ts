// The queries that have been asked, each with what came of it.

import type { Written } from "./connection.ts";
import { button, download, element, part, sizeText } from "./dom.ts";
import type { Figure, Item, Message, Place } from "./engine/protocol.ts";
import { addFigure, addPicture } from "./figure.ts";
import { highlighted } from "./language.ts";
import { baseName } from "./paths.ts";
import { putBack } from "./version-list.ts";
import type { Workspace } from "./workspace.ts";

const MOST_ENTRIES = 200;
const MOST_FILES_SHOWN = 20;
const LARGEST_PICTURE = 2 ** 21;
/** In pixels: so near the end, the transcript follows what is added. */
const NEAR_END = 40;

export interface TranscriptActions {
  reuse(query: string): void;
  open(name: string, place?: Place): void;
}

export class Transcript {
  private readonly log = part("transcript");
  private readonly workspace: Workspace;
  private readonly actions: TranscriptActions;
  private entry = element("article");
  /** The pictures shown since the last answer, so that `show(T)` and `T = …` do not give two. */
  private readonly shown = new Set<string>();
  /** The first figure of a turn. Following the output stops short of scrolling it out of view. */
  private anchor: HTMLElement | undefined;
  private question: HTMLElement | undefined;
  private wasAtEnd = true;

  constructor(workspace: Workspace, actions: TranscriptActions) {
    this.workspace = workspace;
    this.actions = actions;
    this.log.addEventListener("scroll", () => this.log.clientHeight > 0 && (this.wasAtEnd = this.isAtEnd));
    // A phone's keyboard, a notice or another pane may take the room in which the newest answer was.
    new ResizeObserver(() => this.wasAtEnd && (this.log.scrollTop = this.log.scrollHeight)).observe(this.log);
  }

  /** How many characters fit on a line. */
  columns(): number {
    const ruler = element("pre", { className: "ruler" }, "0".repeat(100));
    this.log.append(ruler);
    const columns = Math.floor((100 * this.log.clientWidth) / ruler.offsetWidth) - 8;
    ruler.remove();
    return Math.max(30, columns || 0);
  }

  begin(query: string): void {
    const reuse = button(highlighted(query), () => this.actions.reuse(query), { title: "Copy to the prompt" });
    this.entry = element("article", {}, element("h3", {}, reuse));
    this.shown.clear();
    this.log.querySelector(".welcome")?.remove();
    this.log.append(this.entry);
    if (this.log.childElementCount > MOST_ENTRIES) this.log.firstElementChild?.remove();
    this.resume();
  }

  /** Starts a turn of the latest query. */
  resume(): void {
    this.anchor = undefined;
    this.log.scrollTop = this.log.scrollHeight;
  }

  /** Removes all but the query that is under way, if there is one. */
  clear(keepsLatest: boolean): void {
    for (const child of Array.from(this.log.children)) {
      if (!keepsLatest || (child !== this.entry && child !== this.question)) child.remove();
    }
  }

  add(items: Item[]): void {
    this.following(() => items.forEach((item) => this.addItem(item)));
  }

  /** Shows the controls for a question under the output, or takes them away. */
  showQuestion(question: HTMLElement | undefined): void {
    if (question !== this.question) {
      this.question?.remove();
      if (question) this.log.append(question);
    }
    this.question = question;
    if (question) this.resume();
  }

  /** What the user has typed for a read. */
  echo(text: string): void {
    this.following(() => this.print("typed", text));
  }

  /** What the page itself has to say. */
  remark(text: string): void {
    this.following(() => this.entry.append(element("p", { className: "remark" }, text)));
  }

  /** The files that a query wrote, with the pictures among them. */
  addFiles(files: Written[]): void {
    if (files.length > 0) this.following(() => files.slice(0, MOST_FILES_SHOWN).forEach((file) => this.addFile(file)));
    if (files.length > MOST_FILES_SHOWN) this.remark(`It changed ${files.length - MOST_FILES_SHOWN} more files.`);
  }

  private get isAtEnd(): boolean {
    return this.log.scrollHeight - this.log.scrollTop - this.log.clientHeight < NEAR_END;
  }

  private following(change: () => void): void {
    const { log } = this;
    const wasAtEnd = this.isAtEnd;
    change();
    const first = this.anchor?.previousElementSibling?.matches("h3") ? this.entry : this.anchor;
    if (wasAtEnd) log.scrollTop = first ? first.offsetTop : log.scrollHeight;
    this.wasAtEnd = this.isAtEnd;
  }

  private addItem(item: Item): void {
    switch (item.kind) {
      case "figure":
        return this.addFigure(item);
      case "error":
      case "warning":
        return this.entry.append(this.message(item));
      case "gap": {
        const text = `${item.characters.toLocaleString("en")} characters are left out here. To keep a long output, write it to a file with tell/1.`;
        return this.entry.append(element("p", { className: "remark" }, text));
      }
      default: {
        if (item.kind === "answer") this.shown.clear();
        this.print(item.kind, item.text);
      }
    }
  }

  private print(className: string, text: string): void {
    if (!this.entry.lastElementChild?.matches("pre")) this.entry.append(element("pre"));
    this.entry.lastElementChild?.append(element("span", { className }, text));
  }

  private addFigure(item: Figure): void {
    if (item.text === "" && item.pictures.some((svg) => this.shown.has(svg))) return;
    item.pictures.forEach((svg) => this.shown.add(svg));
    const made = addFigure(this.entry, item);
    this.anchor ??= made;
  }

  private message({ kind, text, place }: Message): HTMLElement {
    const made = element("div", { className: kind }, element("pre", {}, text.trimEnd()));
    const name = place?.source ?? "";
    if (place && this.workspace.has(name)) {
      made.append(button(`Go to line ${place.line}`, () => this.actions.open(name, place), { className: "quiet" }));
    }
    return made;
  }

  /** Download gives what was written then, whatever has become of the file. */
  private addFile({ name, bytes, undoing }: Written): void {
    const action = (label: string, act: () => void): HTMLElement => button(label, act, { className: "quiet", ariaLabel: `${label} ${name}` });
    const line = element("p", { className: "written" }, bytes ? `Wrote ${name} (${sizeText(bytes.length)})` : `Deleted ${name}`);
    if (bytes) line.append(action("Open", () => this.actions.open(name)), action("Download", () => download(baseName(name), bytes)));
    if (undoing) line.append(action("Undo", () => putBack(this.workspace, undoing, `${name} is as it was before the program changed it.`)));
    this.entry.append(line);
    if (bytes && /\.svg$/i.test(name) && bytes.length <= LARGEST_PICTURE) {
      addPicture(this.entry.appendChild(element("figure")), new TextDecoder().decode(bytes), name, baseName(name));
    }
  }
}
