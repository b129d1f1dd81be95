// Trees, proofs, plots and reports as elements.

import { button, download, element } from "./dom.ts";
import type { Figure, Table } from "./engine/protocol.ts";
import { addTree } from "./tree.ts";
import { READABLE, Viewer } from "./viewer.ts";

const saving = (svg: string, fileName: string): HTMLElement => button("Download SVG", () => download(fileName, svg), { className: "quiet" });

/** An SVG in an `img` can run no script and load nothing, whoever wrote it. */
function image(svg: string, alt: string): HTMLImageElement {
  const made = element("img", { alt, draggable: false, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  // A large tree asks to be scaled down, and its view box has the size at which it can be read.
  const size = /<svg[^>]*? viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? /<svg[^>]*? width="(\d+)" height="(\d+)"/.exec(svg);
  const [, width = 600, height = 400] = size ?? [];
  made.style.width = `calc(${width}px * var(--zoom, 1))`;
  made.style.aspectRatio = `${width} / ${height}`;
  return made;
}

/** `parent` must be in the page, since the picture is fitted to it. */
export function addPicture(parent: HTMLElement, svg: string, alt: string, fileName: string): Viewer {
  const viewer = new Viewer(image(svg, alt), alt, [saving(svg, fileName)]);
  parent.append(viewer.root);
  viewer.fit(READABLE);
  return viewer;
}

function table({ rows, hasHeadings, leftColumns }: Table): HTMLElement {
  const cell = (text: string, row: number, column: number): HTMLElement => {
    const className = column < leftColumns ? "" : "number";
    if (hasHeadings && row === 0) return element("th", { scope: "col", className }, text);
    return column === 0 ? element("th", { scope: "row", className }, text) : element("td", { className }, text);
  };
  const length = rows.reduce((most, texts) => Math.max(most, texts.length), 0);
  const lines = rows.map((texts, row) => element("tr", {}, ...Array.from({ length }, (_, column) => cell(texts[column] ?? "", row, column))));
  return element("table", {}, element("tbody", {}, ...lines));
}

export function addFigure(parent: HTMLElement, { text, pictures, nodes, tables, remark, csv }: Figure): HTMLElement {
  const isReport = tables.length > 0;
  const made = parent.appendChild(element("figure", { className: isReport ? "report" : "" }));
  if (isReport) made.append(element("div", { className: "tables" }, ...tables.map(table)));
  if (remark) made.append(element("p", {}, remark.trimEnd()));
  if (csv !== null) made.append(button("Download CSV", () => download("report.csv", csv), { className: "quiet" }));
  const shelf = made.appendChild(element("div", { className: "pictures" }));
  if (nodes.length > 0) addTree(shelf, nodes, "A picture of the tree", pictures.map((svg) => saving(svg, "tree.svg")));
  // A plot is read as a whole, and its room is known when all are there.
  else pictures.map((svg) => addPicture(shelf, svg, "A plot of the report", "plot.svg")).forEach((viewer) => viewer.fit(0));
  if (text) made.append(element("details", {}, element("summary", {}, "As text"), element("pre", { className: "output" }, text)));
  return made;
}
