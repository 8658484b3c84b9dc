import { sumUsageWith } from "../../calls/sum-usage";
import { GROUPINGS } from "../../usage/groupings";
import { answer } from "../answer";
import { type Arguments, UsageError } from "../arguments";
import { withSessionCount } from "../progress";
import { usageReport } from "../report/usage";
import { backends, listOptions } from "../selection";
import { onTwoCores } from "../threads/two-cores";

export async function run(args: Arguments): Promise<number> {
  const by = GROUPINGS.find((each) => each === (args.text("by") ?? "day"));
  if (!by) throw new UsageError(`--by takes one of ${GROUPINGS.join(", ")}, not "${args.text("by")}"`);
  const options = { ...listOptions(args), backends: backends(args), by, session: args.operands[0] };
  const usage = await withSessionCount("Counting", (onProgress) =>
    sumUsageWith(onTwoCores, { ...options, onProgress }),
  );
  return answer(args, usage, (value, screen) => usageReport(value, screen, by));
}
