import type { Event } from "../../format/events";
import { type Grammar, IGNORED, type Place } from "../../format/grammar";
import { asText, type Entry } from "../../source/json";
import type { Log } from "../../source/log";
import type { Prompter } from "../events";

/** What the messages of one version mean. */
export interface Dialect {
  place(message: Entry): Place;
  decode(step: readonly Entry[], prompter: Prompter): Event[];
  /** The person's own `!command`, if the session ends in one that runs. The messages are newest first. */
  runningCommand(newest: readonly Entry[]): { name: string; input: unknown; at: unknown } | null;
}

export function grammarOf(dialect: Dialect, prompter: Prompter): Grammar {
  return {
    place: ({ entry }) => (entry.type ? dialect.place(entry) : IGNORED),
    decode: (step) => dialect.decode(step, prompter),
    idOf: ({ id }) => asText(id),
  };
}

/** A `!command` starts no turn, and so is no item. While it runs it still decides the state. */
export function commandStatus(dialect: Dialect, log: Log): Event[] {
  const [newest] = log.backward();
  const command = dialect.runningCommand(newest?.lines.map(({ entry }) => entry) ?? []);
  if (!command) return [];
  return [
    { kind: "request", at: command.at },
    { kind: "call", id: null, asks: false, ...command },
  ];
}
