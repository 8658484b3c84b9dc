import { peekSession } from "../../calls/peek-session";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { peekReport } from "../report/peek";
import { rowOptions } from "../selection";

export function run(args: Arguments): Promise<number> {
  const text = { messages: args.count("messages"), tools: args.count("tools"), chars: args.count("chars") };
  const peek = peekSession(args.operands[0] ?? "", {
    ...rowOptions(args),
    ...text,
    thinking: args.has("thinking"),
    answer: args.has("answer"),
  });
  const isBrief = Object.values(text).every((value) => value === undefined);
  return answer(args, peek, (value, screen) => peekReport(value, screen, isBrief));
}
