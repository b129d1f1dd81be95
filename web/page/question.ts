// The field under a query's output in which the user answers a read, and the tracer's buttons.
// They stay between one question and the next, so that they keep the keyboard's focus.

import { button, element } from "./dom.ts";
import type { Wanted } from "./engine/protocol.ts";
import type { Transcript } from "./transcript.ts";

/** With no text, it is the end of the input. */
export interface Reply {
  text: string | undefined;
}

const STEPS = { c: "Creep", s: "Skip", r: "Retry", l: "Leap", n: "No trace", a: "Abort" };
const HINTS = { term: "A term, such as yes.", line: "A line of text", key: "Press a key" };

export class Question {
  private readonly field = element("textarea", { rows: 1, ariaLabel: "Input for the program", spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  private readonly typing: HTMLElement;
  private readonly stepping: HTMLElement;
  private readonly transcript: Transcript;
  private readonly focusPrompt: () => void;
  private open: { wanted: Wanted; finish(reply: Reply | undefined): void } | undefined;
  /** The rest of several lines that were sent at once. Each answers one read. */
  private linesAhead: string[] = [];

  constructor(transcript: Transcript, focusPrompt: () => void) {
    this.transcript = transcript;
    this.focusPrompt = focusPrompt;
    const { field } = this;
    const end = button("End of input", () => this.answer(undefined), { className: "quiet", title: "Ctrl-D" });
    this.typing = element("form", { className: "question" }, field, element("button", { className: "primary" }, "Send"), end);
    this.typing.addEventListener("submit", (event) => (event.preventDefault(), this.send()));
    field.addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && (event.preventDefault(), this.send()));
    field.addEventListener("input", () => this.open?.wanted === "key" && this.answer(field.value));
    field.addEventListener("keydown", (event) => event.ctrlKey && event.key === "d" && (event.preventDefault(), this.answer(undefined)));
    const steps = Object.entries(STEPS).map(([key, label]) => button(label, () => this.step(key), { title: key, className: key === "c" ? "primary" : "" }));
    this.stepping = element("div", { className: "question", role: "group", ariaLabel: "Tracer" }, ...steps);
    this.stepping.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key in STEPS && !ctrlKey && !metaKey && this.step(key));
  }

  /** Gives nothing if the user leaves it unanswered. */
  ask(wanted: Wanted): Promise<Reply | undefined> {
    const shown = wanted === "step" ? this.stepping : this.typing;
    if (wanted !== "step") this.field.placeholder = HINTS[wanted];
    this.transcript.showQuestion(shown);
    if (wanted !== "step") this.field.focus({ preventScroll: true });
    else if (!shown.contains(document.activeElement)) shown.querySelector("button")?.focus({ preventScroll: true });
    return new Promise((finish) => {
      this.open = { wanted, finish };
      if (wanted !== "step" && this.linesAhead.length > 0) this.answer(this.linesAhead.shift());
    });
  }

  /** Gives the tracer a key, if it waits for one. */
  step(key: string): void {
    if (this.open?.wanted === "step") this.finish({ text: key });
  }

  leave(): void {
    this.finish(undefined);
  }

  /** When the query has no more to ask. */
  close(): void {
    const hadFocus = [this.typing, this.stepping].some((it) => it.contains(document.activeElement));
    this.transcript.showQuestion(undefined);
    this.field.value = "";
    this.linesAhead = [];
    if (hadFocus) this.focusPrompt();
  }

  private send(): void {
    if (!this.open) return;
    this.linesAhead = this.field.value.replace(/\n$/, "").split("\n");
    this.answer(this.linesAhead.shift());
  }

  private answer(text: string | undefined): void {
    if (!this.open) return;
    if (text !== undefined) {
      this.field.value = "";
      if (this.open.wanted !== "key") this.transcript.echo(`${text}\n`);
    }
    this.finish({ text });
  }

  private finish(reply: Reply | undefined): void {
    this.open?.finish(reply);
    this.open = undefined;
  }
}
