// What was typed, without the tags that Claude Code and its editors put around it.
import { asText, between, blocksOf } from "../../source/json";

const INJECTED_TAG =
  "system-reminder|ide_[a-z_]+|browser_instruction|fork-boilerplate|local-command-caveat|(?:user-prompt-submit|session-start)-hook";
const OPENING = new RegExp(String.raw`^\s*<(${INJECTED_TAG})>`);
const CLOSING = new RegExp(String.raw`^</(${INJECTED_TAG})>\s*$`);
const PASTE_TAG = /<pasted_content id="\w+">\n?|\n?<\/pasted_content id="\w+">/g;
const TEAMMATE_TAG = /<teammate-message\b[^<>]*>\n?|\n?<\/teammate-message>/g;

/** The text of a user line. Context can be a block of its own, or share one string with the prompt. */
export function typedText(content: unknown): string {
  const texts = blocksOf(content).map((block) => withoutContext(asText(block.text) ?? ""));
  return texts.filter(Boolean).join("\n").replace(PASTE_TAG, "");
}

/** A command as it was typed: `/name arguments`, or `!command`. */
export function commandIn(text: string): string {
  if (text.startsWith("<bash-input>")) return `!${between(text, "bash-input") ?? ""}`;
  // Early 1.0 leaves out the slash.
  const name = (between(text, "command-name") ?? "").replace(/^\/?/, "/");
  return `${name} ${between(text, "command-args") ?? ""}`.trim();
}

/** What teammates wrote, without the envelopes and the harness's words around them. */
export function teammateText(text: string): string {
  const start = text.indexOf("<teammate-message");
  const end = text.lastIndexOf("</teammate-message>");
  return start < 0
    ? text
    : text
        .slice(start, end > start ? end : undefined)
        .replace(TEAMMATE_TAG, "")
        .trim();
}

// Only from either end: a tag in the middle is one that a person quotes.
function withoutContext(text: string): string {
  let rest = text;
  for (const cut of [cutFromStart, cutFromEnd]) {
    for (let shorter = cut(rest); shorter !== null; shorter = cut(rest)) rest = shorter;
  }
  return rest;
}

function cutFromStart(text: string): string | null {
  const tag = OPENING.exec(text)?.[1];
  const end = tag ? text.indexOf(`</${tag}>`) : -1;
  return end < 0 ? null : text.slice(end + `</${tag}>`.length).trimStart();
}

function cutFromEnd(text: string): string | null {
  const tag = text.trimEnd().endsWith(">") ? CLOSING.exec(text.slice(text.lastIndexOf("<")))?.[1] : undefined;
  const start = tag ? text.lastIndexOf(`<${tag}>`) : -1;
  return start < 0 ? null : text.slice(0, start).trimEnd();
}
