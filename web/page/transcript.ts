// The queries that have been asked, each with what came of it.

import { button, download, element, part, sizeText } from "./dom.ts";
import type { Figure, Item, Message, Place } from "./engine/protocol.ts";
import { figure, picture } from "./figure.ts";
import { highlighted } from "./language.ts";
import { baseName, fullName } from "./paths.ts";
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

  constructor(workspace: Workspace, actions: TranscriptActions) {
    this.workspace = workspace;
    this.actions = actions;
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
    this.log.replaceChildren(...(keepsLatest ? [this.entry] : []));
  }

  add(items: Item[]): void {
    this.following(() => items.forEach((item) => this.addItem(item)));
  }

  /** What the page itself has to say. */
  remark(text: string): void {
    this.following(() => this.entry.append(element("p", { className: "remark" }, text)));
  }

  /** The files that a query wrote, with the pictures among them. */
  addFiles(names: string[]): void {
    this.following(() => names.slice(0, MOST_FILES_SHOWN).forEach((name) => this.addFile(name)));
    if (names.length > MOST_FILES_SHOWN) this.remark(`It wrote ${names.length - MOST_FILES_SHOWN} more files.`);
  }

  private following(change: () => void): void {
    const { log } = this;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END;
    change();
    const first = this.anchor?.previousElementSibling?.matches("h3") ? this.entry : this.anchor;
    if (wasAtEnd) log.scrollTop = first ? first.offsetTop : log.scrollHeight;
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
        if (!this.entry.lastElementChild?.matches("pre")) this.entry.append(element("pre"));
        this.entry.lastElementChild?.append(element("span", { className: item.kind }, item.text));
      }
    }
  }

  private addFigure(item: Figure): void {
    if (item.text === "" && item.pictures.some((svg) => this.shown.has(svg))) return;
    item.pictures.forEach((svg) => this.shown.add(svg));
    const made = figure(item);
    this.anchor ??= made;
    this.entry.append(made);
  }

  private message({ kind, text, place }: Message): HTMLElement {
    const made = element("div", { className: kind }, element("pre", {}, text.trimEnd()));
    const name = fullName(place?.source ?? "");
    if (place && this.workspace.has(name)) {
      made.append(button(`Go to line ${place.line}`, () => this.actions.open(name, place), { className: "quiet" }));
    }
    return made;
  }

  private addFile(name: string): void {
    const bytes = this.workspace.bytes(name);
    if (!bytes) return;
    const save = (): void => download(baseName(name), this.workspace.bytes(name) ?? "");
    const actions = [
      button("Open", () => this.actions.open(name), { className: "quiet", ariaLabel: `Open ${name}` }),
      button("Download", save, { className: "quiet", ariaLabel: `Download ${name}` }),
    ];
    this.entry.append(element("p", { className: "written" }, `Wrote ${name} (${sizeText(bytes.length)})`, ...actions));
    if (/\.svg$/i.test(name) && bytes.length <= LARGEST_PICTURE) {
      this.entry.append(element("figure", {}, picture(this.workspace.text(name), name, baseName(name))));
    }
  }
}
