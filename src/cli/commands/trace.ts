import { traceChildren } from "../../calls/trace-children";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { traceReport } from "../report/trace";
import { rowOptions } from "../selection";

export function run(args: Arguments): Promise<number> {
  const trace = traceChildren(args.operands[0] ?? "", { ...rowOptions(args), heuristic: args.has("heuristic") });
  return answer(args, trace, traceReport);
}
