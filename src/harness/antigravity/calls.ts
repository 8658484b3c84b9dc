// Calls have no ids: the steps that follow a response answer its calls in order.
import type { Call, Event } from "../../format/events";
import { asObject, asObjects, asText, type Entry, parseEntry } from "../../source/json";

const EDIT_TOOLS = /^(?:write_to_file|(?:multi_)?replace_file_content|write_file|edit_file)$/;
const TIMES = /^(?:(?:Created|Completed) At: .*(?:\n|$))+/;
const FAILED_COMMAND = /^(?:The c|C)ommand (?:failed with exit code:|exited with code) -?[1-9]/;
const CHILD = /"conversationId":\s*"([\w-]+)"/g;

/** The calls of a response. `isShort` is for `transcript.jsonl`, which writes each argument as JSON text. */
export function callsOf({ tool_calls: written, created_at: at }: Entry, isShort: boolean): Call[] {
  return asObjects(written).map((call) => {
    const name = asText(call.name) ?? "";
    const input = isShort ? decoded(asObject(call.args)) : asObject(call.args);
    const path = asText(input.TargetFile) ?? asText(input.AbsolutePath) ?? asText(input.Path);
    const edits = path && EDIT_TOOLS.test(name) ? [path] : [];
    return {
      kind: "call",
      id: call,
      name,
      input,
      asks: name === "ask_question",
      summary: path ?? mcpTool(input),
      edits,
      at,
    };
  });
}

/** The lines that answer calls, in order. A step that was written again keeps its place, with its newest content. */
export function answersIn(entries: readonly Entry[]): Entry[] {
  const answers = new Map<unknown, Entry>();
  for (const entry of entries) {
    const { type, source, error } = entry;
    const isAnswer = type === "ERROR_MESSAGE" ? !asText(error)?.startsWith("API error") : source === "MODEL";
    if (isAnswer && type !== "PLANNER_RESPONSE") answers.set(entry.step_index ?? entry, entry);
  }
  return [...answers.values()];
}

/** The result of `call`, which is missing where more steps follow than there were calls, and the subagents it started. */
export function resultOf(answer: Entry, call: Call | undefined): Event[] {
  const { type, status, error, created_at: at } = answer;
  const text = (asText(answer.content)?.replace(TIMES, "").trim() || asText(error)) ?? "";
  const failed = type === "ERROR_MESSAGE" || status === "ERROR" || status === "CANCELED" || FAILED_COMMAND.test(text);
  const tool = call ? mcpTool(asObject(call.input)) : null;
  const events: Event[] = [{ kind: "result", id: call?.id ?? answer, text, failed, tool, at }];
  // Newer builds give every result the type `GENERIC`.
  if (type !== "INVOKE_SUBAGENT" && call?.name !== "invoke_subagent") return events;
  for (const [, id = ""] of text.matchAll(CHILD)) events.push({ kind: "child", id, evidence: "subagent" });
  return events;
}

// Every MCP tool is called through `call_mcp_tool`.
function mcpTool({ ServerName: server, ToolName: tool }: Entry): string | null {
  return asText(server) && asText(tool) ? `${server}/${tool}` : null;
}

function decoded(args: Entry): Entry {
  const pairs = Object.entries(args);
  if (!pairs.every(([, value]) => typeof value === "string")) return args;
  // A long argument is cut, and then no JSON.
  return Object.fromEntries(pairs.map(([key, text]) => [key, parseEntry(`{"value":${text}}`).value ?? text]));
}
