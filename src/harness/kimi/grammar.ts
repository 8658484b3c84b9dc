// Which lines make a step, and which `/undo` took back.
import { withoutRolledBack } from "../../format/branches";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asObject, asText } from "../../source/json";
import type { Line } from "../../source/log";
import { decodeStep, endOfOldTurn } from "./decode";
import { isTyped } from "./prompts";

const LOOP = "context.append_loop_event";
const MESSAGE = "context.append_message";
const FOLLOWING = [
  "turn.steer",
  "turn.ended",
  "turn.cancel",
  "interaction.request",
  "interaction.resolved",
  "usage.record",
  "context.apply_compaction",
  "context.undo",
  "profile.bind",
  "config.update",
];
const READ = ["turn.prompt", LOOP, MESSAGE, ...FOLLOWING].map((type) => type.replace(".", "\\."));

// Lists of tools alone are 100 KB.
const BOOKKEEPING = new RegExp(String.raw`^\{"type":"(?!(?:${READ.join("|")})")`);
const TYPE = /^\{"type":"([\w.]+)"(?:(?:,"agentId":"[\w-]+")?,"event":\{"type":"([\w.]+)")?/;

/** `protocol` is the version in the file's header. */
export function kimiGrammar(protocol: string): Grammar {
  const mayLackEnds = /^1\.[0-4]$/.test(protocol);
  return {
    bookkeeping: BOOKKEEPING,
    place,
    decode(entries) {
      const events = decodeStep(entries);
      return mayLackEnds ? [...events, ...endOfOldTurn(entries)] : events;
    },
    branch: (keep) =>
      withoutRolledBack(keep, {
        turnsTakenBack: (line) => (typeOf(line) === "context.undo" ? asCount(line.entry.count) : 0),
        startsTurn: (line) => ["turn.prompt", "turn.steer"].includes(typeOf(line)) && isTyped(line.entry),
      }),
  };
}

/** The type of a line, or of the loop event in it. Its first bytes nearly always show that. */
export function typeOf(line: Line): string {
  const [, type = asText(line.entry.type), event] = TYPE.exec(line.head) ?? [];
  return (type === LOOP ? (event ?? asText(asObject(line.entry.event).type)) : type) ?? "";
}

function place(line: Line): Place {
  const type = typeOf(line);
  if (type === "turn.prompt" || type === "step.begin") return OPENS;
  if (type === MESSAGE) return asObject(line.entry.message).role === "assistant" ? OPENS : FOLLOWS;
  return FOLLOWING.includes(type) || /^(?:content\.part|tool\.call|tool\.result|step\.end)$/.test(type)
    ? FOLLOWS
    : IGNORED;
}
