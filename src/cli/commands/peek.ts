import { type Peek, peekSession } from "../../calls/peek-session";
import { printable } from "../../text/printable";
import { answer, fail } from "../answer";
import type { Arguments } from "../arguments";
import { print, printError } from "../output";
import { peekReport } from "../report/peek";
import { rowOptions } from "../selection";

export async function run(args: Arguments): Promise<number> {
  const text = { messages: args.count("messages"), tools: args.count("tools"), chars: args.count("chars") };
  const peek = await peekSession(args.operands[0] ?? "", {
    ...rowOptions(args),
    ...text,
    thinking: args.has("thinking"),
    answer: args.has("answer"),
  });
  if (peek.isOk() && args.has("answer") && !args.has("json")) return printAnswer(peek.value, args);
  const isBrief = Object.values(text).every((value) => value === undefined);
  return answer(args, peek, (value, screen) => peekReport(value, screen, isBrief));
}

function printAnswer(peek: Peek, args: Arguments): number {
  if (peek.answer === null) {
    return fail(args, { reason: "no-answer", message: `the phase is ${peek.phase} (${whyNoAnswer(peek)})` });
  }
  // A pipe often ends in a terminal too.
  print(printable(peek.answer));
  if (peek.isAnswerMasked) printError("sitrep: secrets in the answer were masked; --no-mask prints it as written");
  return 0;
}

function whyNoAnswer({ identity, phase, state }: Peek): string {
  if (identity !== "verified") return identity;
  return phase === "finished" ? "it ended without a reply" : state;
}
