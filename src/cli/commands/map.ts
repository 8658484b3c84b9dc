import type { ResultAsync } from "neverthrow";
import { mapSessions } from "../../calls/map-sessions";
import { withinLimit } from "../../calls/rows/listing";
import { isLive } from "../../calls/rows/row";
import type { CallFailure, Listing, MapOptions, MapRow } from "../../index";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { type Filter, isEmpty, whyEmpty } from "../report/empty";
import { listingReport } from "../report/listing";
import { overviewReport } from "../report/overview";
import type { Screen } from "../report/screen";
import { isPhaseOrState, wordsOf } from "../report/vocabulary";
import { backends, listOptions, stateWords } from "../selection";

/** `words` are those of `--state`. */
type Query = MapOptions & { readonly words?: readonly string[] | undefined };
type Report = (listing: Listing, screen: Screen) => string;

export function run(args: Arguments): Promise<number> {
  return printMap(args, { ...queryOf(args), all: args.has("all") }, "1h", listingReport);
}

/** Bare `sitrep`. */
export function runOverview(args: Arguments): Promise<number> {
  const sinceSeconds = args.seconds("since") ?? 86_400;
  const query: Query = { ...queryOf(args), all: true, sinceSeconds, order: "attention" };
  return printMap(args, query, "1d", (listing, screen) => overviewReport(listing, screen, args.has("all")));
}

function queryOf(args: Arguments): Query {
  return { ...listOptions(args), backends: backends(args), words: stateWords(args), live: args.has("live") };
}

function printMap(args: Arguments, query: Query, since: string, report: Report): Promise<number> {
  return answer(args, list(query), (listing, screen) => {
    if (!isEmpty(listing)) return report(listing, screen);
    const { backends, project, live, words, all, ...unfiltered } = query;
    const filters: Filter<Query>[] = [];
    if (backends) filters.push({ name: `--backend ${backends.join(",")}`, options: { backends } });
    if (project) filters.push({ name: `-p ${project}`, options: { project } });
    if (live) filters.push({ name: "--live", options: { live } });
    if (words) filters.push({ name: `--state ${words.join(",")}`, options: { words } });
    if (!all && !live && !words) {
      filters.push({ name: "hiding the quiet, finished ones (-a shows them)", options: { all } });
    }
    const widest = { name: `--since ${args.text("since") ?? since}`, options: { ...unfiltered, all: true } };
    return whyEmpty(listing, screen, list, widest, filters);
  });
}

/** The library selects by phase and state. The screen has words for presence too, and those are applied here. */
function list({ words, ...options }: Query): ResultAsync<Listing<MapRow>, CallFailure> {
  if (!words || words.every(isPhaseOrState)) return mapSessions({ ...options, states: words });
  return mapSessions({ ...options, all: true, limit: undefined }).map((listing) => {
    const wanted = listing.rows.filter((row) => wordsOf(row).some((word) => words.includes(word)));
    const newestFirst = wanted.toSorted((a, b) => (b.modifiedAt ?? "").localeCompare(a.modifiedAt ?? ""));
    const kept = new Set(withinLimit(newestFirst, options.limit ?? wanted.length, isLive));
    return { ...listing, rows: wanted.filter((row) => kept.has(row)), omitted: wanted.length - kept.size };
  });
}
