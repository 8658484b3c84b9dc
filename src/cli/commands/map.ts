import { mapSessions } from "../../calls/map-sessions";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { listingReport } from "../report/listing";
import { mapOptions } from "../selection";

export function run(args: Arguments): Promise<number> {
  return answer(args, mapSessions(mapOptions(args)), listingReport);
}

/** Bare `sitrep`. */
export function runOverview(args: Arguments): Promise<number> {
  const options = mapOptions(args);
  const listing = mapSessions({
    ...options,
    all: true,
    sinceSeconds: options.sinceSeconds ?? 86_400,
    order: "attention",
  });
  return answer(args, listing, listingReport);
}
