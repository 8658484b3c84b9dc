import { oneLine } from "../../text/printable";
import { looseField, splitAuthored } from "../input/frontmatter";

const MAX_BODY_BYTES = 65_536;
const FENCE = /^[ \t]*(`{3,999}|~{3,999})(.*)$/gm;

/** Markdown with a name and a description in its frontmatter; either may be "". */
export interface Described {
  readonly name: string;
  readonly description: string;
  readonly body: string;
}

/** Any text gives a body: frontmatter that cannot be read costs only its own fields. */
export function parseDescribed(text: string): Described {
  const { header, body } = splitAuthored(text).unwrapOr({ header: "", body: text.replaceAll("\r\n", "\n") });
  return {
    name: oneLine(looseField(header, "name")),
    description: oneLine(looseField(header, "description")),
    body: body.trimEnd(),
  };
}

/** A body within the cap. A cut falls between characters, and leaves no code fence open to swallow what follows. */
export function capBody(body: string): { readonly body: string; readonly truncated: boolean } {
  const { read } = new TextEncoder().encodeInto(body, new Uint8Array(MAX_BODY_BYTES));
  if (read === body.length) return { body, truncated: false };
  const kept = body.slice(0, read);
  const fence = openFence(kept);
  return { body: `${kept}${fence && `\n${fence}`}\n\n… (skill body truncated)`, truncated: true };
}

function openFence(markdown: string): string {
  let open = "";
  for (const [, marks = "", rest = ""] of markdown.matchAll(FENCE)) {
    if (!open) open = rest.includes("`") ? "" : marks;
    else if (marks.startsWith(open) && !rest.trim()) open = "";
  }
  return open;
}
