// Which lines make a step, and which a rewind took back.
import { type Link, pathToRoot } from "../../format/branches";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asText, atTopLevel, type Entry } from "../../source/json";
import type { Line } from "../../source/log";
import { decodeStep, isTurnError, partsOf } from "./decode";

// What a custom command expands to is a `user` line of its own, which only the command before it tells from a prompt.
const PROMPT = "prompt";
const FOLLOWING = ["chat_compression", "rewind", "turn_result", "goal_turn_end", "session_model"];
const READ = [...FOLLOWING, "slash_command", "ui_telemetry"];

const BOOKKEEPING: RegExp = atTopLevel(
  String.raw`"type":"system",(?:"\w+":"[^"\\]*",)*"subtype":"(?:(?!(?:${READ.join("|")})")|` +
    String.raw`ui_telemetry","systemPayload":\{"uiEvent":\{"event\.name":"qwen-code\.(?:api_response|tool_call)")`,
);

const LINK =
  /^\{"uuid":"([^"\\]+)","parentUuid":(?:"([^"\\]+)"|null),(?:"\w+":"[^"\\]*",)*"(?:model|message|subtype)":(?:"(\w+)")?/;
// These hang on the chain, and nothing hangs on them.
const ASIDE = /^(?:session_artifact_|session_sources_|managed_session_)/;

export const qwenGrammar: Grammar = {
  bookkeeping: BOOKKEEPING,
  place: ({ entry }) => place(entry),
  decode: decodeStep,
  idOf: ({ uuid }) => asText(uuid),
  branch: (keep) => pathToRoot(keep, linkOf),
};

function place(entry: Entry): Place {
  const { type, subtype } = entry;
  if (type === "user") return subtype === "mid_turn_user_message" ? FOLLOWS : PROMPT;
  if (type === "tool_result") return FOLLOWS;
  // A subagent writes a reply's text, and then a line for each of its calls.
  if (type === "assistant") return entry.isSidechain === true && partsOf(entry)[0]?.functionCall ? FOLLOWS : OPENS;
  if (subtype === "slash_command") return PROMPT;
  return FOLLOWING.includes(asText(subtype) ?? "") || isTurnError(entry) ? FOLLOWS : IGNORED;
}

function linkOf(line: Line): Link | null {
  const [, id, parent = null, subtype = ""] = LINK.exec(line.head) ?? [];
  if (id) return ASIDE.test(subtype) ? null : { id, parent };
  const { uuid, parentUuid, subtype: parsed } = line.entry;
  return typeof uuid === "string" && !ASIDE.test(asText(parsed) ?? "") ? { id: uuid, parent: parentUuid } : null;
}
