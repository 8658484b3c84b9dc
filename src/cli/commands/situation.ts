import { buildSituation } from "../../calls/build-situation";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { listingReport } from "../report/listing";
import { listOptions } from "../selection";

export function run(args: Arguments): Promise<number> {
  return answer(args, buildSituation(listOptions(args)), listingReport);
}
