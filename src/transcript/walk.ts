// The two ways through a session's steps, on which every fold is built.
import type { Branch, Grammar } from "../format/grammar";
import type { Body } from "../format/reader";
import { cutBackward, cutForward, type Decoder, type Step } from "../format/steps";
import { eachLine, type Line, type Marker } from "../source/log";
import { type CallScope, STOP } from "../system/scope";

type Visit = (step: Step) => unknown;

/** The grammar's branch, or one that keeps every line. */
export function branchOf(grammar: Grammar, keep: (line: Line) => void): Branch {
  return grammar.branch?.(keep) ?? { take: keep };
}

/**
 * The steps of the current branch, newest first, until `visit` gives `STOP` or `admits` refuses a line. Says whether
 * it saw them all.
 */
export async function stepsBackward(
  { log, grammar }: Body,
  decoder: Decoder,
  scope: CallScope,
  visit: Visit,
  admits: (line: Line) => boolean = () => true,
): Promise<boolean> {
  let isStopped = false;
  const cutter = cutBackward(decoder, (step) => {
    isStopped ||= visit(step) === STOP;
  });
  const branch = branchOf(grammar, (line) => isStopped || cutter.take(line));
  const isWhole = await eachLine(log.backward(), scope, (line) => {
    if (!admits(line)) return STOP;
    branch.take(line);
    return isStopped ? STOP : undefined;
  });
  if (!isStopped) branch.finish?.();
  if (!isStopped) cutter.finish();
  return isWhole && !isStopped;
}

/** Every step that was ever written, taken back or not, oldest first. With a `marker`, of the marked lines alone. */
export async function stepsAsWritten(
  { log }: Body,
  decoder: Decoder,
  scope: CallScope,
  visit: (step: Step) => void,
  marker?: Marker,
): Promise<void> {
  const cutter = cutForward(decoder, visit);
  await eachLine(log.forward(0, marker), scope, (line) => cutter.take(line));
  cutter.finish();
}
