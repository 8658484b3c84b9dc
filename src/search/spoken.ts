import { IGNORED } from "../format/grammar";
import type { Body } from "../format/reader";
import { eachLine, type Line } from "../source/log";
import { isBookkeeping } from "../source/transcript-file";
import { type CallScope, STOP } from "../system/scope";
import type { Needle } from "./needle";
import { valuesIn } from "./values";

/**
 * Whether a word may be in a message. Far more often it is only in bookkeeping, in thinking or in what tools printed,
 * and decoding just the lines that hold it, each alone, shows that in a fraction of the time.
 */
export async function maySpeak({ log, grammar }: Body, needle: Needle, scope: CallScope): Promise<boolean> {
  const speaks = (line: Line): boolean => {
    if (grammar.revises?.(line)) return true;
    // A long line is handed out unsearched.
    if (line.bytes && !needle.occursIn(line.bytes())) return false;
    if (isBookkeeping(line, grammar.bookkeeping) || grammar.place(line) === IGNORED) return false;
    const events = grammar.decode([line.entry]);
    const holders = events.filter((event) => valuesIn(event).some((value) => needle.occursIn(Buffer.from(value))));
    // A line that shows the word nowhere may become a message beside its neighbours, as a command does.
    return holders.length === 0 || holders.some(({ kind }) => kind !== "result" && kind !== "thinking");
  };
  const lines = log.forward(0, (block) => needle.onceInEachLine(block));
  return !(await eachLine(lines, scope, (line) => (speaks(line) ? STOP : undefined)));
}
