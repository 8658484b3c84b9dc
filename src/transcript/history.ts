import type { TranscriptEvent } from "../harness/events";
import { asObject, asText } from "../harness/json";

/**
 * One line of the conversation.
 * @public
 */
export interface Message {
  readonly role: "user" | "assistant";
  readonly text: string;
  readonly at: string | null;
}

/**
 * One tool call. It is `unanswered` when its turn went on or ended without a result.
 * @public
 */
export interface ToolCall {
  readonly name: string;
  readonly status: "running" | "done" | "failed" | "unanswered";
  /** The command, path or other main input. */
  readonly summary: string;
  readonly output: string | null;
  readonly at: string | null;
}

/** How much of the conversation to keep, and how to shorten its text. */
interface Wanted {
  readonly messages: number;
  readonly tools: number;
  readonly thinking: boolean;
  shorten(text: string): string;
}

const MAIN_INPUTS = [
  "command",
  "cmd",
  "CommandLine",
  "file_path",
  "path",
  "pattern",
  "query",
  "url",
  "description",
  "toolSummary",
];

/** Collects the last messages, tools and thinking from events that come newest first. */
export class History {
  readonly messages: Message[] = [];
  readonly tools: ToolCall[] = [];
  thinking: string | null = null;
  private readonly results = new Map<unknown, { readonly text: string; readonly failed: boolean }>();

  constructor(private readonly wanted: Wanted) {}

  get isComplete(): boolean {
    const { messages, tools, thinking } = this.wanted;
    return this.messages.length >= messages && this.tools.length >= tools && (!thinking || this.thinking !== null);
  }

  take(event: TranscriptEvent, isCurrentStep: boolean): void {
    const { wanted } = this;
    if (event.kind === "message" && this.messages.length < wanted.messages && event.text.trim()) {
      const role = event.author === "assistant" ? "assistant" : "user";
      this.messages.push({ role, text: wanted.shorten(event.text), at: toIso(event.at) });
    } else if (event.kind === "thinking" && wanted.thinking && event.text.trim()) {
      this.thinking ??= wanted.shorten(event.text);
    } else if (event.kind === "result" && this.tools.length < wanted.tools) {
      if (!this.results.has(event.id)) this.results.set(event.id, event);
    } else if (event.kind === "call" && this.tools.length < wanted.tools && event.name) {
      const result = this.results.get(event.id);
      const open = isCurrentStep ? "running" : "unanswered";
      this.tools.push({
        name: event.name,
        status: result ? (result.failed ? "failed" : "done") : open,
        summary: wanted.shorten(summarise(event.input)),
        output: result ? wanted.shorten(result.text) : null,
        at: toIso(event.at),
      });
    }
  }
}

/** A timestamp as written, in ISO form; `null` if it is none. */
export function toIso(at: unknown): string | null {
  const time = typeof at === "string" || typeof at === "number" ? new Date(at) : null;
  return time && !Number.isNaN(time.getTime()) ? time.toISOString() : null;
}

/** The calls of a turn that turned out to be over. */
export function abandon(tools: readonly ToolCall[]): ToolCall[] {
  return tools.map((tool) => (tool.status === "running" ? { ...tool, status: "unanswered" } : tool));
}

function summarise(input: unknown): string {
  if (typeof input === "string") return input;
  const fields = asObject(input);
  const main = MAIN_INPUTS.map((key) => flat(fields[key])).find(asText);
  return (
    main ??
    Object.entries(fields)
      .map(([key, value]) => `${key}=${flat(value) || "…"}`)
      .join(" ")
  );
}

// Nested values are left out: they can be deeper than `JSON.stringify` has stack for.
function flat(value: unknown): string {
  const parts = Array.isArray(value) ? value : [value];
  return parts.filter((part) => typeof part !== "object" && part !== undefined).join(" ");
}
