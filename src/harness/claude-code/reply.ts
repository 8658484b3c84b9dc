// The blocks of a reply, and the results that answer its calls.

import { type Event, modelAndUsage } from "../../format/events";
import { resolveFrom } from "../../format/inputs";
import { asCount, asObject, asText, blocksOf, type Entry, textOf } from "../../source/json";
import { thought } from "../events";

// `exit_plan_mode` is the name in 1.0.
const ASKING_TOOLS = new Set(["AskUserQuestion", "ExitPlanMode", "exit_plan_mode"]);
const EDIT_TOOLS = new Set(["Edit", "MultiEdit", "Write", "NotebookEdit"]);

/** The events of one `assistant` line that the model wrote. */
export function replyEvents(entry: Entry): Event[] {
  const message = asObject(entry.message);
  const usage = asObject(message.usage);
  const tokens =
    asCount(usage.input_tokens) + asCount(usage.cache_read_input_tokens) + asCount(usage.cache_creation_input_tokens);
  const events = modelAndUsage(asText(message.model), null, tokens);
  for (const block of blocksOf(message.content)) {
    const event = blockEvent(block, entry, message.stop_reason === "max_tokens");
    if (event) events.push(event);
  }
  return events;
}

/** For a `tool_result` block, or the result of a tool that the server ran. */
export function resultOf({ tool_use_id: id, content, is_error }: Entry, at: unknown): Event {
  return { kind: "result", id, text: textOf(content) || textOf([content]), failed: is_error === true, at };
}

function blockEvent(block: Entry, entry: Entry, isCut: boolean): Event | null {
  const at = entry.timestamp;
  const type = asText(block.type) ?? "";
  if (type === "text") return { kind: "message", author: "assistant", text: asText(block.text) ?? "", isCut, at };
  if (type === "thinking") return thought(block.thinking, at);
  if (type.endsWith("tool_use")) return callOf(block, entry);
  return type.endsWith("_tool_result") ? resultOf(block, at) : null;
}

function callOf({ id, name: written, input }: Entry, { timestamp: at, cwd }: Entry): Event {
  const name = asText(written) ?? "";
  const call = { kind: "call", id, name, input, asks: ASKING_TOOLS.has(name), at } as const;
  if (!EDIT_TOOLS.has(name)) return call;
  const path = asText(asObject(input).file_path) ?? asText(asObject(input).notebook_path);
  // A relative path starts from wherever the shell has gone.
  return path ? { ...call, summary: path, edits: [resolveFrom(asText(cwd), path)] } : call;
}
