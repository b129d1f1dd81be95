// Trees, proofs, plots and reports as elements.

import { button, dialog, download, element } from "./dom.ts";
import type { Figure, Table } from "./engine/protocol.ts";

/** In pixels. A taller picture is scrolled, since it could not be read if it were made to fit. */
const TALLEST_FITTED = 800;

/** An SVG in an `img` can run no script and load nothing, whoever wrote it. */
function image(svg: string, alt: string): HTMLImageElement {
  const made = element("img", { alt, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  // With its size known at once, the transcript does not jump when it has been decoded.
  const [, width, height] = /<svg[^>]*? width="(\d+)" height="(\d+)"/.exec(svg) ?? [];
  if (width && height) Object.assign(made, { width: Number(width), height: Number(height) });
  made.classList.toggle("compact", Number(height) <= TALLEST_FITTED);
  return made;
}

export function picture(svg: string, alt: string, fileName: string): HTMLElement {
  const enlarge = (): unknown => dialog(alt, [element("div", { tabIndex: 0 }, image(svg, alt))], [], "enlarged");
  const actions = [
    button("Enlarge", enlarge, { className: "quiet" }),
    button("Download SVG", () => download(fileName, svg), { className: "quiet" }),
  ];
  const frame = element("div", { className: "frame" }, image(svg, alt));
  return element("div", { className: "picture" }, frame, element("div", { className: "actions" }, ...actions));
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

export function figure({ text, pictures, tables, remark, csv }: Figure): HTMLElement {
  const isReport = tables.length > 0;
  const made = element("figure", { className: isReport ? "report" : "" });
  if (isReport) made.append(element("div", { className: "tables" }, ...tables.map(table)));
  if (remark) made.append(element("p", {}, remark.trimEnd()));
  if (csv !== null) made.append(button("Download CSV", () => download("report.csv", csv), { className: "quiet" }));
  const [alt, fileName] = isReport ? ["A plot of the report", "plot.svg"] : ["A picture of the tree", "tree.svg"];
  made.append(element("div", { className: "pictures" }, ...pictures.map((svg) => picture(svg, alt, fileName))));
  if (text) made.append(element("details", {}, element("summary", {}, "As text"), element("pre", { className: "output" }, text)));
  return made;
}
