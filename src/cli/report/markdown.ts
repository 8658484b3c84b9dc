import type { Author, Item, Json } from "../../index";
import { oneLine, printable } from "../../text/printable";
import type { Screen } from "./screen";
import { timestamp } from "./words";

type ToolItem = Extract<Item, { kind: "tool" }>;
type TurnEnd = Extract<Item, { kind: "turn-end" }>;

const SPEAKERS: Readonly<Record<Author, string>> = { person: "Person", assistant: "Assistant", agent: "Agent" };
const ENDINGS: Readonly<Record<TurnEnd["outcome"], string | null>> = {
  finished: null,
  interrupted: "The turn was interrupted.",
  failed: "The turn failed.",
  unknown: "The turn ended; the transcript does not say how.",
};
const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
// HTML can hide a fence from a renderer, and one of our own headings would put words in another's mouth.
const MISLEADING = /^\s*(?:<|#+\s+(?:person|assistant|agent|tool)\s*(?:$|[(:]))/i;

/** A conversation as Markdown, an item at a time. No item's text can change how the next one is rendered. */
export class Markdown {
  private speaker: Author | null = null;

  constructor(private readonly screen: Pick<Screen, "paint">) {}

  of(item: Item): string {
    return this.blocksOf(item)
      .map((block) => (block ? `${block}\n\n` : ""))
      .join("");
  }

  private blocksOf(item: Item): (string | null)[] {
    const { paint } = this.screen;
    switch (item.kind) {
      case "message":
        return [this.heading(item.author, item.at), prose(item.text)];
      case "thinking":
        return [this.heading("assistant", item.at), paint("dim", quoted(`*Thinking:*\n\n${tidy(item.text)}`))];
      case "tool":
        return [this.heading("assistant", item.at), ...this.tool(item)];
      case "compaction":
        return [paint("dim", "*The context was compacted here.*")];
      case "turn-end": {
        this.speaker = null;
        const ending = ENDINGS[item.outcome];
        return [ending && paint("red", `*${ending}*`), fenced(item.error, "error"), paint("dim", "---")];
      }
    }
  }

  /** What the assistant says and does in a row has one heading. */
  private heading(author: Author, at: string | null): string | null {
    if (author === "assistant" && this.speaker === author) return null;
    this.speaker = author;
    return this.screen.paint("bold", `## ${SPEAKERS[author]}${at ? ` (${timestamp(at)})` : ""}`);
  }

  private tool({ name, status, input, output }: ToolItem): (string | null)[] {
    const heading = `### Tool: ${oneLine(name)}${status === "done" ? "" : ` (${status})`}`;
    const tone = status === "failed" ? "red" : "cyan";
    return [this.screen.paint(tone, heading), fenced(inputText(input), "input"), fenced(output, "output")];
  }
}

/** A field to a line, with code and other long text as it was written. */
function inputText(input: Json): string | null {
  const text = (value: Json): string => (typeof value === "string" ? value : JSON.stringify(value));
  if (input === null) return null;
  if (typeof input !== "object" || Array.isArray(input)) return text(input);
  const fields = Object.entries(input).map(([key, value]) => {
    const shown = text(value);
    return shown.includes("\n") ? `${key}:\n  ${shown.replaceAll("\n", "\n  ")}` : `${key}: ${shown}`;
  });
  return fields.join("\n");
}

function tidy(text: string): string {
  return printable(text).trimEnd();
}

/** In a fence that is longer than any run of backticks inside. */
function fenced(content: string | null, label: string): string | null {
  // Cleaned first: taking an escape out can join two runs.
  const text = tidy(content ?? "");
  if (!text) return null;
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${label}\n${text}\n${fence}`;
}

/** A message is Markdown already. One that might not end where it should is quoted, which ends all that it opened. */
function prose(message: string): string {
  const text = tidy(message);
  return isSelfContained(text) ? text : quoted(text);
}

function quoted(text: string): string {
  return `> ${text.replaceAll("\n", "\n> ")}`;
}

function isSelfContained(text: string): boolean {
  let open: { indent: string; fence: string } | null = null;
  for (const line of text.split("\n")) {
    const [, indent = "", fence = "", rest = ""] = FENCE.exec(line) ?? [];
    if (!open) {
      if (MISLEADING.test(line)) return false;
      if (fence) open = { indent, fence };
      continue;
    }
    // An indented fence may be part of a list, where other indents decide what closes it.
    if (line && !line.startsWith(open.indent)) return false;
    const inner: string = line.slice(open.indent.length);
    if (!inner.trimStart().startsWith(open.fence)) continue;
    if (indent !== open.indent || !fence || /[^ \t]/.test(rest)) return false;
    open = null;
  }
  return open === null;
}
