// Which lines make a step, and which a rewind took back.
import { newestSiblings } from "../../format/branches";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asObject, asText, atTopLevel, type Entry } from "../../source/json";
import { decodeStep } from "./decode";
import { userLine } from "./user-line";

const ATTACHMENTS = ["model", "queued_command", "hook_stopped_continuation", "max_turns_reached", "goal_status"];
const TYPES = ["user", "assistant", "system", "attachment", "continued-in"];
const noneOf = (names: readonly string[]): string => `"type":\\s*"(?!(?:${names.join("|")})")`;

// Any type of line or attachment that is not read. New ones appear with most versions.
const BOOKKEEPING: RegExp = atTopLevel(String.raw`${noneOf(TYPES)}|"attachment":\s*\{\s*${noneOf(ATTACHMENTS)}`);

// Most lines show in their first bytes that they are no prompt: replies, results, and whatever names no parent.
const NO_PROMPT = atTopLevel(
  String.raw`"type":\s*"assistant"|"message":\{"(?:id|model)":|"message":\{"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")`,
);
// A result can be large, and is parsed only once its step is wanted.
const OWN_RESULT =
  /^\{"parentUuid":"[\w-]+","isSidechain":false,(?:"\w+":"[^"\\]*",)*"message":\{"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")/;
const UNCHAINED = /^\{"type":"(?:api-request|file-history)/;

/** `isSubagent` tells a subagent's own file from the side chains that 1.x wrote into its parent's. */
export function claudeGrammar(isSubagent: boolean): Grammar {
  const placeOf = (entry: Entry): Place =>
    entry.isSidechain === true && !isSubagent ? IGNORED : place(entry, isSubagent);
  return {
    bookkeeping: BOOKKEEPING,
    place: (line) => (OWN_RESULT.test(line.head) ? FOLLOWS : placeOf(line.entry)),
    decode: (entries) => decodeStep(entries, isSubagent),
    idOf: ({ uuid }) => asText(uuid),
    branch: (keep) =>
      newestSiblings(keep, {
        parentOfPrompt(line) {
          if (NO_PROMPT.test(line.head) || BOOKKEEPING.test(line.head)) return undefined;
          return placeOf(line.entry) === OPENS ? startsFrom(line.entry) : undefined;
        },
        idOf: (line) => (UNCHAINED.test(line.head) ? undefined : line.entry.uuid),
      }),
  };
}

function place(entry: Entry, isSubagent: boolean): Place {
  const { type, subtype } = entry;
  if (type === "assistant") {
    const { id, model } = asObject(entry.message);
    // One reply is a line for each block. What the harness makes up belongs to the step that it ends.
    return model === "<synthetic>" || entry.isApiErrorMessage === true ? FOLLOWS : (asText(id) ?? OPENS);
  }
  if (type === "user" || subtype === "local_command") {
    const { kind } = userLine(entry, isSubagent);
    return kind === "prompt" || kind === "command" || kind === "caveat" ? OPENS : FOLLOWS;
  }
  if (type === "attachment") {
    const body = asObject(entry.attachment);
    // `/goal` writes this before itself, so it can be the first line after a rewind.
    if (body.type === "goal_status") return body.sentinel === true ? OPENS : IGNORED;
    return ATTACHMENTS.includes(asText(body.type) ?? "") ? FOLLOWS : IGNORED;
  }
  if (subtype === "compact_boundary") return OPENS;
  return subtype === "turn_duration" || subtype === "scheduled_task_fire" || type === "continued-in"
    ? FOLLOWS
    : IGNORED;
}

/** The line after which the person went on, `null` for the very start, and `undefined` where the line cannot tell. */
function startsFrom({
  type,
  subtype,
  parentUuid,
  logicalParentUuid,
  compactMetadata,
}: Entry): string | null | undefined {
  if (type === "assistant") return undefined;
  if (subtype !== "compact_boundary") return parentUuid === null ? null : (asText(parentUuid) ?? undefined);
  // "Summarize from here" also points back, but past turns that stay in the history.
  const { trigger, messagesSummarized } = asObject(compactMetadata);
  return trigger === "manual" && messagesSummarized === undefined
    ? (asText(logicalParentUuid) ?? undefined)
    : undefined;
}
