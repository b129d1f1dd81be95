// Making elements. Text only ever goes into text nodes and attributes, so it is never read as HTML.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: Child, onclick: (event: MouseEvent) => unknown, properties: Partial<HTMLButtonElement> = {}): HTMLButtonElement {
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** An element of `index.html`. */
export function part<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function onClick(id: string, act: () => unknown): void {
  part(id).addEventListener("click", act);
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a dialog, and gives the label of the choice that closed it, or nothing if it was dismissed. */
export function dialog(title: string, body: Child[], choices: string[] = [], className = ""): Promise<string> {
  const submit = (value: string, index: number): HTMLElement =>
    element("button", { value, className: index === 0 ? "primary" : "" }, value);
  const dismiss = button(choices.length > 0 ? "Cancel" : "Close", () => box.close(""));
  const footer = element("footer", {}, ...choices.map(submit), dismiss);
  const form = element("form", { method: "dialog" }, element("h2", {}, title), element("div", {}, ...body), footer);
  const box = element("dialog", { ariaLabel: title, className }, form);
  document.body.append(box);
  box.showModal();
  return new Promise((finish) => {
    box.addEventListener("close", () => {
      box.remove();
      finish(box.returnValue);
    });
  });
}

/** Shows a line under the page's header with a button for each action, until it is dismissed or replaced. */
export function announce(text: Child, actions: Record<string, () => void> = {}): void {
  const notice = part("notice");
  const buttons = Object.entries({ ...actions, Dismiss: () => {} }).map(([label, act]) =>
    button(label, () => (notice.replaceChildren(), act()), { className: "quiet" }),
  );
  notice.replaceChildren(element("span", {}, text), ...buttons);
}

/** Takes away a notice that offers nothing to do. */
export function dismissPlainNotice(): void {
  if (part("notice").querySelectorAll("button").length === 1) part("notice").replaceChildren();
}

export function sizeText(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${Number((bytes / 2 ** 20).toFixed(1))} MB`;
}
