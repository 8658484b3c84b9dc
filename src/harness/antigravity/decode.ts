import { promptOrMail } from "../../entwurf/mail";
import { type Event, modelAndUsage } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED, OPENS } from "../../format/grammar";
import { asObjects, asText, between, type Entry } from "../../source/json";

export const antigravityGrammar: Grammar = {
  place({ entry: { type, source } }) {
    if (type === "USER_INPUT" || type === "PLANNER_RESPONSE") return OPENS;
    return source === "MODEL" || type === "ERROR_MESSAGE" ? FOLLOWS : IGNORED;
  },
  decode,
  // Calls have no ids.
  answersInOrder: true,
};

function decode(entries: readonly Entry[]): Event[] {
  const [first = {}, ...rest] = entries;
  const text = asText(first.content) ?? "";
  if (first.type === "PLANNER_RESPONSE") return response(first, text, rest);
  if (first.type !== "USER_INPUT") return entries.flatMap((entry) => result(null, entry));
  return [
    ...promptOrMail(between(text, "USER_REQUEST") ?? text, first.created_at),
    ...rest.flatMap((entry) => result(null, entry)),
  ];
}

function response(entry: Entry, text: string, results: readonly Entry[]): Event[] {
  const at = entry.created_at;
  const calls = asObjects(entry.tool_calls).map((call): Event => {
    const name = asText(call.name) ?? "";
    return { kind: "call", id: { name }, name, input: call.args, asks: name === "ask_question", at };
  });
  const idAt = (index: number): unknown => {
    const call = calls[index];
    return call?.kind === "call" ? call.id : null;
  };
  const last = results.at(-1);
  // One result can stand for several calls.
  const shared = last ? calls.slice(results.length).flatMap((_, n) => result(idAt(results.length + n), last)) : [];
  // A response with neither text nor calls was seen while waiting for a subagent.
  const end: Event[] = calls.length || last ? [] : [{ kind: "turn-end", outcome: text ? "finished" : "unknown", at }];
  return [
    { kind: "request", at },
    { kind: "thinking", text: asText(entry.thinking) ?? "", at },
    { kind: "message", author: "assistant", text, at },
    ...calls,
    ...results.flatMap((each, index) => result(idAt(index), each)),
    ...shared,
    ...end,
    ...modelAndUsage(asText(entry.model), null, 0),
  ];
}

function result(id: unknown, { type, content, created_at: at }: Entry): Event[] {
  const text = asText(content) ?? "";
  const children = type === "INVOKE_SUBAGENT" ? [...text.matchAll(/"conversationId":\s*"([\w-]+)"/g)] : [];
  return [
    { kind: "result", id, text, failed: type === "ERROR_MESSAGE", at },
    ...children.map(([, child = ""]): Event => ({ kind: "child", id: child, evidence: "subagent" })),
  ];
}
