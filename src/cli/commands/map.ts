import { mapSessions } from "../../calls/map-sessions";
import type { Listing, MapOptions } from "../../index";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { type Filter, isEmpty, whyEmpty } from "../report/empty";
import { listingReport } from "../report/listing";
import { overviewReport } from "../report/overview";
import type { Screen } from "../report/screen";
import { backends, listOptions, stateWords } from "../selection";

type Report = (listing: Listing, screen: Screen) => string;

export function run(args: Arguments): Promise<number> {
  return printMap(args, { ...queryOf(args), all: args.has("all") }, "1h", listingReport);
}

/** Bare `sitrep`. */
export function runOverview(args: Arguments): Promise<number> {
  const sinceSeconds = args.seconds("since") ?? 86_400;
  const query: MapOptions = { ...queryOf(args), all: true, sinceSeconds, order: "attention" };
  return printMap(args, query, "1d", (listing, screen) => overviewReport(listing, screen, args.has("all")));
}

function queryOf(args: Arguments): MapOptions {
  return { ...listOptions(args), backends: backends(args), states: stateWords(args), live: args.has("live") };
}

function printMap(args: Arguments, query: MapOptions, since: string, report: Report): Promise<number> {
  return answer(args, mapSessions(query), (listing, screen) => {
    if (!isEmpty(listing)) return report(listing, screen);
    const { backends, project, live, states, all, ...unfiltered } = query;
    const filters: Filter<MapOptions>[] = [];
    if (backends) filters.push({ name: `--backend ${backends.join(",")}`, options: { backends } });
    if (project) filters.push({ name: `-p ${project}`, options: { project } });
    if (live) filters.push({ name: "--live", options: { live } });
    if (states) filters.push({ name: `--state ${states.join(",")}`, options: { states } });
    if (!all && !live && !states) {
      filters.push({ name: "hiding the quiet, finished ones (-a shows them)", options: { all } });
    }
    const widest = { name: `--since ${args.text("since") ?? since}`, options: { ...unfiltered, all: true } };
    return whyEmpty<MapOptions>(listing, screen, mapSessions, widest, filters);
  });
}
