// Which of the editor, the answers and the files have the screen. A narrow one shows one at a time.

import { onClick, part } from "./dom.ts";

const PANES = ["editor", "answers", "files"] as const;
export type Pane = (typeof PANES)[number];

export function showPane(pane: Pane): void {
  document.body.dataset["pane"] = pane;
  PANES.forEach((it) => (part(`show-${it}`).ariaPressed = String(it === pane)));
  if (pane !== "answers") hideEditor(false);
  if (pane === "files") part<HTMLDetailsElement>("files").open = true;
}

/** On a wide screen without the editor, the answers have the whole width. */
function hideEditor(isHidden: boolean): void {
  part("source").hidden = isHidden;
  part("widen").textContent = isHidden ? "Show editor" : "Hide editor";
}

export function connectPanes(): void {
  PANES.forEach((pane) => onClick(`show-${pane}`, () => showPane(pane)));
  onClick("widen", () => hideEditor(!part("source").hidden));
  showPane("answers");
}
