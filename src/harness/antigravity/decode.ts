import { promptOrMail } from "../../entwurf/mail";
import { type Event, modelAndUsage, prompt } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asText, atTopLevel, between, type Entry } from "../../source/json";
import { agentNotice, modelNamed, replyText, thought } from "../events";
import { answersIn, callsOf, resultOf } from "./calls";

const MODEL_NOTE = /`Model Selection` from .{1,200}? to (.{1,200}?)\.(?:\s|$)/;
const ENVELOPE = /^\[Message\] .{0,200}?sender=(\S+) .{0,200}?content=/;
// Every conversation gets a checkpoint 0 after its first reply, when nothing is cut.
const COMPACTION = /^\{\{ CHECKPOINT [1-9]/;

/** `isShort` is for `transcript.jsonl`, beside `transcript_full.jsonl`. */
export function antigravityGrammar(isShort: boolean): Grammar {
  return {
    bookkeeping: atTopLevel(String.raw`"type":\s*"EPHEMERAL_MESSAGE"`),
    place: ({ entry }) => place(entry),
    decode: (entries) => decode(entries, isShort),
    answersInOrder: true,
  };
}

function place({ type, source }: Entry): Place {
  if (type === "USER_INPUT" || type === "PLANNER_RESPONSE") return OPENS;
  const follows = source === "MODEL" || type === "ERROR_MESSAGE" || type === "SYSTEM_MESSAGE" || type === "CHECKPOINT";
  return follows ? FOLLOWS : IGNORED;
}

function decode(entries: readonly Entry[], isShort: boolean): Event[] {
  const calls = callsOf(entries[0] ?? {}, isShort);
  const answers = new Map(answersIn(entries).map((answer, index) => [answer, calls[index]]));
  let unanswered = calls.length;
  return entries.flatMap((entry): Event[] => {
    const { type, created_at: at } = entry;
    const text = asText(entry.content) ?? "";
    if (type === "USER_INPUT") return input(entry, text);
    if (type === "PLANNER_RESPONSE")
      return [...response(entry, text), ...(calls.length > 0 ? calls : ending(entries, text))];
    if (type === "SYSTEM_MESSAGE") return notice(text, at, unanswered <= 0);
    if (type === "CHECKPOINT") return COMPACTION.test(text) ? [{ kind: "compaction", at }] : [];
    if (!answers.has(entry)) return [];
    unanswered--;
    return resultOf(entry, answers.get(entry));
  });
}

function input({ source, created_at: at }: Entry, text: string): Event[] {
  const [start, end] = [text.indexOf("<USER_REQUEST>"), text.lastIndexOf("</USER_REQUEST>")];
  const request = start < 0 ? text : text.slice(start + "<USER_REQUEST>".length, end < 0 ? undefined : end).trim();
  const model = MODEL_NOTE.exec(between(text.slice(Math.max(0, end)), "USER_SETTINGS_CHANGE") ?? "")?.[1];
  const said = source === "SYSTEM" || source === "MODEL" ? prompt("agent", request, at) : promptOrMail(request, at);
  return [...said, ...modelNamed(model)];
}

function response(entry: Entry, text: string): Event[] {
  const at = entry.created_at;
  const tokens = asCount(entry.input_tokens) + asCount(entry.cache_read_tokens) + asCount(entry.cache_creation_tokens);
  return [
    { kind: "request", at },
    ...modelAndUsage(asText(entry.model), null, tokens),
    thought(entry.thinking, at),
    replyText(text, at),
  ];
}

function ending([reply = {}, ...after]: readonly Entry[], text: string): Event[] {
  const at = reply.created_at;
  if (text) return [{ kind: "turn-end", outcome: "finished", at }];
  // With neither text nor calls it was seen both to wait for a subagent, and to be refused and asked again.
  return after.some(({ type }) => type === "ERROR_MESSAGE") ? [] : [{ kind: "turn-end", outcome: "unknown", at }];
}

/** A subagent or a background task wakes the conversation. The program's own notices do not. */
function notice(content: string, at: unknown, mayWake: boolean): Event[] {
  // The sentence before it names the tag too.
  const inside = between(content.replace(/^The following is a <SYSTEM_MESSAGE>/, ""), "SYSTEM_MESSAGE") ?? content;
  const [envelope = "", sender = "system"] = ENVELOPE.exec(inside) ?? [];
  const text = inside.slice(envelope.length);
  return mayWake && sender !== "system" ? prompt("agent", text, at) : [agentNotice(text, at)];
}
