import { buildSituation } from "../../calls/build-situation";
import type { ListOptions } from "../../index";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { isEmpty, whyEmpty } from "../report/empty";
import { listingReport } from "../report/listing";
import { listOptions } from "../selection";

export function run(args: Arguments): Promise<number> {
  const options = listOptions(args);
  return answer(args, buildSituation(options), (listing, screen) => {
    if (!isEmpty(listing)) return listingReport(listing, screen, { hasVerbs: true });
    const { project, ...unfiltered } = options;
    const widest = { name: options.all ? "" : `--since ${args.text("since") ?? "1d"}`, options: unfiltered };
    const filters = project ? [{ name: `-p ${project}`, options: { project } }] : [];
    return whyEmpty<ListOptions>(listing, screen, buildSituation, widest, filters);
  });
}
