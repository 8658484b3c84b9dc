import { readConversation } from "../../calls/read-conversation";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { wrap } from "../report/screen";
import { rowOptions } from "../selection";

export function run(args: Arguments): Promise<number> {
  const page = readConversation(args.operands[0] ?? "", {
    ...rowOptions(args),
    after: args.text("after"),
    limit: args.count("limit") ?? Number.POSITIVE_INFINITY,
    last: args.count("last"),
    thinking: args.has("thinking"),
  });
  return answer(args, page, ({ items }, screen) =>
    items.map((item) => wrap(screen, "", "text" in item ? item.text : item.kind)).join("\n"),
  );
}
