// What a line is, from its first bytes where they tell: most lines are never parsed to find the branch.
import { FOLLOWS, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asObject, asObjects, asText, type Entry } from "../../source/json";
import type { Line } from "../../source/log";
import { HOOK_FEEDBACK, isPrompt, isSynthetic, replyMeaning, snapshotIn, TAKEN_BACK } from "./messages";

/** An `edit` takes messages away. A `restart` is a resume, or the start of a compaction. */
export interface Glance {
  readonly kind: "user" | "reply" | "synthetic" | "notice" | "edit" | "restart" | "other";
  readonly id?: unknown;
}

/** Lines that are in no step. */
export const BOOKKEEPING: RegExp =
  /^\{"\$(?:patch"|rewindTo"|set":\{"(?:lastUpdated":"[^"]*"\}|summary"|memoryScratchpad"))/;

const TOUCH = /^\{"\$set":\{"lastUpdated":"[^"]*"\}\}/;
const USER = /^\{"id":"([\w-]+)","timestamp":"[^"]*","type":"user",("content":\[\{"functionResponse")?/;
const REPLY = /^\{"id":"([\w-]+)","timestamp":"[^"]*","type":"gemini","content":"(?!","toolCalls")/;
const NOTICES = new Set<unknown>(["info", "warning", "error"]);
const OTHER: Glance = { kind: "other" };

export function glance(line: Line): Glance {
  const { head } = line;
  if (TOUCH.test(head)) return OTHER;
  // A patch that masks outputs holds them all, and is written for every request of a long session.
  if (head.startsWith('{"$patch"') && line.bytes?.()?.includes('"removeIds"') === false) return OTHER;
  const replyId = REPLY.exec(head)?.[1];
  if (replyId) return { kind: "reply", id: replyId };
  const userId = USER.exec(head)?.[1];
  return userId ? { kind: "user", id: userId } : glanceAt(line.entry);
}

function glanceAt(entry: Entry): Glance {
  const { id, type } = entry;
  if (type === "user") return { kind: "user", id };
  if (type === "gemini") return { kind: isSynthetic(entry) ? "synthetic" : "reply", id };
  if (NOTICES.has(type)) return { kind: "notice", id };
  if (asText(entry.$rewindTo) || Array.isArray(asObject(entry.$patch).removeIds) || snapshotIn(entry)) {
    return { kind: "edit" };
  }
  return asObject(entry.$set).sessionId ? { kind: "restart" } : OTHER;
}

export function place(line: Line): Place {
  const { head } = line;
  if (BOOKKEEPING.test(head)) return IGNORED;
  return REPLY.exec(head)?.[1] ?? (USER.exec(head)?.[2] ? FOLLOWS : placeOf(line.entry));
}

export function placeOf(entry: Entry): Place {
  const { type } = entry;
  if (type === "user") return isPrompt(entry) ? OPENS : FOLLOWS;
  if (type === "gemini") return placeOfReply(entry);
  if (type === HOOK_FEEDBACK || NOTICES.has(type)) return FOLLOWS;
  return type === TAKEN_BACK || snapshotIn(entry) ? OPENS : IGNORED;
}

// A reply is written again, whole, on each change, so its id is the key of its step.
function placeOfReply(reply: Entry): Place {
  const meaning = replyMeaning(reply);
  if (meaning !== "reply") return meaning === "summary-reply" ? OPENS : FOLLOWS;
  // 0.52 writes a call that was cancelled as a reply of its own, after the notice that ended the turn.
  const isLateCall = reply.content === "" && asObjects(reply.toolCalls).some(({ status }) => status === "cancelled");
  return isLateCall ? FOLLOWS : (asText(reply.id) ?? OPENS);
}
