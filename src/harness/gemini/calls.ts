import type { Call, CallResult } from "../../format/events";
import { asObject, asObjects, asText, blocksOf, type Entry, textOf } from "../../source/json";
import { planQuestion } from "../events";

/** The text of a plan, by the name that `exit_plan_mode` gives. */
export type PlanReader = (name: string) => string | null;

const EDIT_TOOLS = new Set<unknown>(["replace", "write_file"]);
const ENDED = new Set<unknown>(["success", "error", "cancelled"]);
// The results that Gemini makes up for a call that a kill left open, on a resume and on the next prompt.
const LOST = new Set<unknown>(["Operation interrupted or cancelled.", "Response was lost or interrupted."]);

/** A reply's calls. A copy has them only as parts of its content. */
export function callsOf({ toolCalls, content }: Entry): Entry[] {
  if (Array.isArray(toolCalls)) return asObjects(toolCalls);
  return blocksOf(content).flatMap(({ functionCall }) => (functionCall ? [asObject(functionCall)] : []));
}

export function responsesIn(parts: unknown): Entry[] {
  return asObjects(parts).flatMap(({ functionResponse }) => (functionResponse ? [asObject(functionResponse)] : []));
}

export function isLost({ response }: Entry): boolean {
  return LOST.has(asObject(response).error);
}

export function callEvent(call: Entry, at: unknown, readPlan: PlanReader): Call {
  const name = asText(call.name) ?? "";
  const input = asObject(call.args);
  const path = EDIT_TOOLS.has(name) ? asText(input.file_path) : null;
  const isOpenPlan = name === "exit_plan_mode" && !ENDED.has(call.status);
  const plan = isOpenPlan ? asText(input.plan_filename ?? input.plan_path) : null;
  return {
    kind: "call",
    id: call.id ?? call,
    name,
    input: call.args,
    asks: name === "ask_user" || isOpenPlan,
    question: planQuestion(plan, readPlan),
    edits: path ? [path] : [],
    at,
  };
}

/** `sent` is the response in a later `user` line, which is all that a copy has. */
export function resultEvent(call: Entry, sent: Entry | undefined, at: unknown): CallResult | null {
  const hasEnded = ENDED.has(call.status);
  if (!hasEnded && (!sent || isLost(sent))) return null;
  // Once Gemini has rewritten its history, each call holds the responses of its whole batch.
  const responses = responsesIn(call.result);
  const own = responses.find(({ id }) => id === call.id) ?? responses[0] ?? sent;
  const { output, error } = asObject(own?.response);
  return {
    kind: "result",
    id: call.id ?? call,
    tool: asText(call.name),
    text: [output, error, textOf(call.result)].filter(asText).join("\n"),
    failed: hasEnded ? call.status !== "success" : error !== undefined,
    at: call.timestamp ?? at,
  };
}
