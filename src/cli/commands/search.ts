import { searchSessionsWith } from "../../calls/search-sessions";
import { answer } from "../answer";
import { type Arguments, UsageError } from "../arguments";
import { withSessionCount } from "../progress";
import { searchReport } from "../report/search";
import { backends, listOptions } from "../selection";
import { onTwoCores } from "../threads/two-cores";

export async function run(args: Arguments): Promise<number> {
  const edited = args.text("edited");
  if (args.operands.length === 0 && edited === undefined)
    throw new UsageError("search needs a PHRASE, or --edited PATH");
  const options = { ...listOptions(args), backends: backends(args), edited, inTools: args.has("in-tools") };
  const found = await withSessionCount("Searching", (onProgress) =>
    searchSessionsWith(onTwoCores, args.operands, { ...options, onProgress }),
  );
  const skippedTools = !options.inTools && args.operands.length > 0;
  return answer(args, found, (value, screen) => searchReport(value, screen, skippedTools));
}
