// A frame in which a picture can be zoomed, panned and given the whole screen.
// The picture takes its size from the style's `--zoom`.

import { button, dialog, element } from "./dom.ts";

const STEP = 1.25;
const LEAST_ZOOM = 0.02;
const MOST_ZOOM = 4;
/** A picture starts no smaller than this, where its text is 11 pixels high, even if it must be panned. */
export const READABLE = 0.85;
/** In pixels. A press that moves further is a drag, and no click. */
const SLACK = 4;
/** In pixels, for the frame's border and for the lines of a tree, which do not shrink. */
const MARGIN = 8;

export class Viewer {
  readonly root: HTMLElement;
  readonly frame: HTMLElement;
  private readonly content: HTMLElement;
  private readonly start: () => HTMLElement | undefined;
  private zoom = 1;

  /** `start` gives the part to look at first. */
  constructor(content: HTMLElement, label: string, actions: HTMLElement[], start: () => HTMLElement | undefined = () => undefined) {
    this.content = content;
    this.start = start;
    this.frame = element("div", { className: "frame", role: "group", ariaLabel: label, tabIndex: 0 }, content);
    const quiet = { className: "quiet" };
    const own = [
      button("−", () => this.zoomTo(this.zoom / STEP), { ...quiet, ariaLabel: "Zoom out", title: "Zoom out" }),
      button("+", () => this.zoomTo(this.zoom * STEP), { ...quiet, ariaLabel: "Zoom in", title: "Zoom in" }),
      button("Fit", () => this.fit(LEAST_ZOOM), quiet),
      button("Enlarge", () => this.enlarge(label), { className: "quiet enlarge" }),
    ];
    this.root = element("div", { className: "picture" }, this.frame, element("div", { className: "actions" }, ...own, ...actions));
    this.frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.frame.addEventListener("pointerdown", (event) => this.drag(event));
  }

  /** The zoom at which the picture just fits its room. */
  get zoomToFit(): number {
    const { offsetWidth, offsetHeight } = this.content;
    const height = Number.parseFloat(getComputedStyle(this.frame).maxHeight);
    return this.zoom * Math.min((this.root.clientWidth - MARGIN) / offsetWidth, (height - MARGIN) / offsetHeight);
  }

  /** Shows as much of the picture as it can at a zoom of at least `least`. */
  fit(least: number): void {
    this.setZoom(1);
    const most = this.root.closest("dialog") ? 2 : 1;
    this.setZoom(Math.max(least, Math.min(most, this.zoomToFit)));
    const start = this.start()?.getBoundingClientRect();
    const view = this.frame.getBoundingClientRect();
    if (start) this.frame.scrollBy(start.x + start.width / 2 - view.x - view.width / 2, start.y + start.height / 2 - view.y - view.height / 2);
  }

  /** Makes a change, and pans so that `part` stays where it was on the screen. */
  holding(part: HTMLElement, change: () => void): void {
    const before = part.getBoundingClientRect();
    change();
    const after = part.getBoundingClientRect();
    this.frame.scrollBy(after.x - before.x, after.y - before.y);
  }

  private setZoom(zoom: number): void {
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, zoom || 1));
    this.frame.style.setProperty("--zoom", String(this.zoom));
  }

  /** Zooms about a point of the frame, or else its middle. */
  private zoomTo(zoom: number, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2): void {
    const { scrollLeft, scrollTop } = this.frame;
    const old = this.zoom;
    this.setZoom(zoom);
    this.frame.scrollTo(((scrollLeft + x) * this.zoom) / old - x, ((scrollTop + y) * this.zoom) / old - y);
  }

  /** A pinch on a touchpad comes as the wheel with Ctrl. */
  private wheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { x, y } = this.frame.getBoundingClientRect();
    this.zoomTo(this.zoom * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 40)), event.clientX - x, event.clientY - y);
  }

  /** A finger scrolls the frame by itself. */
  private drag(press: PointerEvent): void {
    const { frame } = this;
    if (press.pointerType !== "mouse" || press.button !== 0 || press.target === frame) return;
    const [{ scrollLeft, scrollTop }, dragging] = [frame, new AbortController()];
    const move = ({ clientX, clientY, pointerId }: PointerEvent): void => {
      const [across, down] = [clientX - press.clientX, clientY - press.clientY];
      // Once the frame has the pointer, the box under it gets no click.
      if (Math.hypot(across, down) > SLACK) frame.setPointerCapture(pointerId);
      if (frame.hasPointerCapture(pointerId)) frame.scrollTo(scrollLeft - across, scrollTop - down);
    };
    addEventListener("pointermove", move, { signal: dragging.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => dragging.abort(), { signal: dragging.signal });
  }

  private async enlarge(label: string): Promise<void> {
    const gap = element("div");
    gap.style.height = `${this.root.offsetHeight}px`;
    this.root.replaceWith(gap);
    const closed = dialog(label, [this.root], [], "enlarged");
    this.fit(READABLE);
    await closed;
    gap.replaceWith(this.root);
    this.fit(READABLE);
    this.root.querySelector<HTMLElement>(".enlarge")?.focus();
  }
}
