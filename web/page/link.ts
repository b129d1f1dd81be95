// Links that carry a program in their fragment, which a browser never sends.

import { announce, button, dialog, element, sizeText } from "./dom.ts";
import { pack, unpack } from "./packing.ts";
import { baseName, fullName } from "./paths.ts";
import { encode } from "./workspace.ts";

const PREFIX = "#program=";
const LARGEST = 2 ** 20;

/** Links that have been handed out hold this as JSON, so its fields stay. */
export interface Shared {
  name: string;
  text: string;
  query: string;
}

export async function offerLink(shared: Shared): Promise<void> {
  const bytes = encode(JSON.stringify(shared));
  if (bytes.length > LARGEST) return announce(`A link holds at most ${sizeText(LARGEST)}. Download ${shared.name}, and send that.`);
  const packed = (await pack(bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const input = element("input", { value: location.href.split("#")[0] + PREFIX + packed, readOnly: true });
  const copy = button("Copy", async () => {
    input.select();
    const isCopied = await navigator.clipboard?.writeText(input.value).then(() => true, () => false);
    copy.textContent = isCopied ? "Copied" : "Copy it with the keyboard";
  });
  const reach = location.protocol === "file:"
    ? " This page is on your disk, so others must put the part from # onwards after the address of their own copy."
    : "";
  const about = `It holds ${shared.name}${shared.query && ` and the query “${shared.query}”`}, and no other file. Opening it runs nothing.${reach}`;
  const closed = dialog("A link to this file", [element("p", {}, about), element("label", {}, "Link", input), copy]);
  input.select();
  await closed;
}

/** What the page's address carries, if anything. It is taken out of the address. */
export async function takeLink(): Promise<Shared | undefined> {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const packed = location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  history.replaceState(null, "", location.href.split("#")[0]);
  try {
    const { name, text, query } = JSON.parse(new TextDecoder().decode(await unpack(packed, LARGEST))) as Shared;
    if ([name, text, query].some((field) => typeof field !== "string")) throw new TypeError("not a program");
    return { name: baseName(fullName(name)) || "shared.pl", text, query };
  } catch (error) {
    const cause = error instanceof RangeError ? `it holds more than ${sizeText(LARGEST)}` : "it is damaged, or was cut short on its way";
    announce(`The link could not be opened: ${cause}.`);
    return undefined;
  }
}
