import { withoutRolledBack } from "../../format/branches";
import { type Branch, CLOSES, FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, type Entry } from "../../source/json";
import type { Line } from "../../source/log";
import { unmarkedPrompt } from "./messages";
import { type Dialect, isResponse, MARKED_BOOKKEEPING, type Part, partOf, UNMARKED_BOOKKEEPING } from "./roles";
import { StepDecoder } from "./step";

/** Codex, from the bare items of its first layout to the numbered lines of today's. */
export function codexGrammar(dialect: Dialect): Grammar {
  return {
    ...(dialect.hasTurnMarkers ? MARKED_BOOKKEEPING : UNMARKED_BOOKKEEPING),
    place: (line) => (line.start < dialect.ownStart ? IGNORED : place(line.entry, dialect)),
    decode: (entries) => new StepDecoder(dialect).decode(entries),
    idOf: ({ ordinal }) => (typeof ordinal === "number" ? `n${ordinal}` : null),
    ...(dialect.mayRollBack && { branch: (keep) => withoutRollbacks(keep, dialect) }),
  };
}

function place(entry: Entry, dialect: Dialect): Place {
  const part = partOf(entry, dialect.hasTurnMarkers);
  switch (part.role) {
    case undefined:
      return IGNORED;
    // A review is announced before its turn starts.
    case "review":
    case "turn-start":
      return "opening";
    case "rollback":
      return OPENS;
    case "input":
      return isPrompt(part, dialect) ? OPENS : FOLLOWS;
    case "output":
    case "turn-end":
    case "abort":
      return CLOSES;
    default:
      return isResponse(part.role) ? "response" : FOLLOWS;
  }
}

function isPrompt({ role, body }: Part, { hasTurnMarkers }: Dialect): boolean {
  return hasTurnMarkers ? role === "prompt" : role === "input" && unmarkedPrompt(body) !== "";
}

// Only a turn with a prompt counts towards `num_turns`: `/compact` and `!command` have a `task_started` too.
function withoutRollbacks(keep: (line: Line) => void, dialect: Dialect): Branch {
  let hasPrompt = false;
  return withoutRolledBack(keep, {
    turnsTakenBack(line) {
      if (!line.head.includes('"thread_rolled_back"')) return 0;
      const { role, body } = partOf(line.entry, true);
      return role === "rollback" ? asCount(body.num_turns) : 0;
    },
    startsTurn({ entry }) {
      const part = partOf(entry, dialect.hasTurnMarkers);
      hasPrompt ||= isPrompt(part, dialect);
      const isStart = hasPrompt && (part.role === "turn-start" || !dialect.hasTurnMarkers);
      if (isStart) hasPrompt = false;
      return isStart;
    },
  });
}
