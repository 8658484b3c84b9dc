import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asObject, asText, atTopLevel } from "../../source/json";
import type { Line } from "../../source/log";
import type { FolderAt } from "./folders";
import { authorOf, subagentOf } from "./lines";
import { StepDecoder } from "./step";

// `tool.execution_start` repeats what its message has requested.
const UNUSED = String.raw`"type":\s*"(?:system\.message|model\.|skill\.|hook\.start|tool\.execution_start|assistant\.(?:reasoning|fusion)|session\.(?:binary_asset|usage_checkpoint|fusion))`;

export const BOOKKEEPING: RegExp = atTopLevel(UNUSED);
const BOOKKEEPING_FOR_ITEMS = atTopLevel(String.raw`${UNUSED}|"type":"session\.usage_record"`);

/** Copilot's event log. */
export function copilotGrammar(folderAt: FolderAt): Grammar {
  return {
    bookkeeping: BOOKKEEPING,
    bookkeepingForItems: BOOKKEEPING_FOR_ITEMS,
    place,
    decode: (entries) => new StepDecoder(folderAt).decode(entries),
    idOf: ({ id }) => asText(id),
  };
}

function place({ entry }: Line): Place {
  const { type } = entry;
  // A subagent's lines are inline. Only its permission prompts, which the user must answer, are the session's.
  if (type === "permission.requested" || type === "permission.completed") return FOLLOWS;
  if (typeof type !== "string" || subagentOf(entry)) return IGNORED;
  const body = asObject(entry.data);
  if (type === "assistant.message") return asCount(body.chunkIndex) === 0 ? OPENS : FOLLOWS;
  // Any other message can undo the end of the turn before it, so it must be in that step.
  return type === "user.message" && authorOf(body) && (body.delivery ?? "idle") === "idle" ? OPENS : FOLLOWS;
}
