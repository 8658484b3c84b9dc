import { type Link, pathToRoot } from "../../format/branches";
import { type Branch, CLOSES, FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asObject, asText } from "../../source/json";
import { type Line, RevisedLine } from "../../source/log";
import { startsTurn } from "./prompts";
import { MISSING, type Setting, StepDecoder } from "./step";

// Replies with no result between them are attempts at one request, and share a step.
const REPLY = "reply";
const LINK_FIRST = /^\{"type":"\w+","id":"([\w-]+)","parentId":(?:"([\w-]+)"|null),/;
const ROLE_FIRST = /^\{"type":"message",[^{]*"message":\{"role":"(assistant|toolResult)"/;
// System prompts, attached files, and entries that say nothing about the conversation.
const BOOKKEEPING =
  /^\{"type":"(?:message",[^{]*"message":\{"role":"(?:system|fileMention)"|custom","customType":"(?!session_exit")|(?:session_init|branch_summary|usage|model_usage|thinking_level_change)")/;
const FOLLOWING_TYPES = new Set<unknown>(["model_change", "context_edit", "compaction", "mode_change", MISSING]);
const FOLLOWING_ROLES = new Set<unknown>([
  "user",
  "developer",
  "custom",
  "hookMessage",
  "bashExecution",
  "pythonExecution",
]);

/**
 * pi and OMP. Lines form a tree, and the conversation is the path from the last line to the root. Version 1 has no
 * ids, and there it is the file's order.
 */
export function piGrammar(isTree: boolean, setting: Setting): Grammar {
  const list: Grammar = {
    bookkeeping: BOOKKEEPING,
    place,
    decode: (entries) => new StepDecoder(entries, setting).decode(),
    idOf: ({ id }) => asText(id),
  };
  return isTree ? { ...list, branch } : list;
}

/** Where the path leads to a line that is not there, the file's first line stands for all that is missing. */
function branch(keep: (line: Line) => void): Branch {
  let oldestKept: Line | null = null;
  let oldest: Line | null = null;
  const path = pathToRoot((line) => {
    oldestKept = line;
    keep(line);
  }, linkOf);
  return {
    take(line) {
      oldest = line;
      path.take(line);
    },
    finish() {
      if (oldest && oldestKept && oldest !== oldestKept && linkOf(oldestKept)?.parent) {
        keep(new RevisedLine(oldest, { type: MISSING }));
      }
    },
  };
}

function linkOf(line: Line): Link | null {
  const match = LINK_FIRST.exec(line.head);
  if (match?.[1]) return { id: match[1], parent: match[2] ?? null };
  const { id, parentId } = line.entry;
  return typeof id === "string" ? { id, parent: parentId } : null;
}

function place(line: Line): Place {
  const role = ROLE_FIRST.exec(line.head)?.[1] ?? asObject(line.entry.message).role;
  if (role === "assistant") return REPLY;
  if (role === "toolResult") return CLOSES;
  const { entry } = line;
  if (entry.type === "custom_message") return startsTurn(entry) ? OPENS : FOLLOWS;
  if (FOLLOWING_ROLES.has(role)) return startsTurn(asObject(entry.message)) ? OPENS : FOLLOWS;
  if (entry.type === "custom") return entry.customType === "session_exit" ? FOLLOWS : IGNORED;
  return FOLLOWING_TYPES.has(entry.type) ? FOLLOWS : IGNORED;
}
