import type { Body } from "../format/reader";
import type { Entry } from "../source/json";
import { eachLine, type Line, RevisedLine } from "../source/log";
import { type CallScope, STOP } from "../system/scope";
import { branchOf } from "./walk";

/** Positions from which and up to which lines were taken back. */
export type Span = readonly [start: number, end: number];

/** The current branch, as a forward read needs it. Edits come after what they change, so it is found backwards. */
export interface Route {
  /** Oldest first. */
  readonly dropped: readonly Span[];
  /** The new content of lines, by their position. */
  readonly revised: ReadonlyMap<number, Entry>;
  /** Where the newest line on the branch starts; -1 if there is none. */
  readonly tip: number;
  /** Whether the line at which the search was to end is on the branch. */
  readonly reachedFloor: boolean;
  /** Where the newest line that revises older ones ends; 0 if there is none. */
  readonly revisedUntil: number;
}

/** The route from `floor` to the end. Lines are looked at no more closely than the grammar's branch needs. */
export async function findRoute({ log, grammar }: Body, floor: number, scope: CallScope): Promise<Route> {
  const route = {
    dropped: [] as Span[],
    revised: new Map<number, Entry>(),
    tip: -1,
    reachedFloor: true,
    revisedUntil: 0,
  };
  if (!grammar.branch) return route;

  let oldestKept = log.size;
  /** The starts of the lines that the branch has taken, of which those from `judged` on are not yet kept. */
  const taken: number[] = [];
  let judged = 0;
  const branch = branchOf(grammar, (line) => {
    if (oldestKept <= floor) return;
    if (taken[judged] !== line.start) route.dropped.push([line.end, oldestKept]);
    judged = taken.indexOf(line.start, judged) + 1;
    if (judged === taken.length) taken.length = judged = 0;
    if (line instanceof RevisedLine) route.revised.set(line.start, line.entry);
    route.tip = Math.max(route.tip, line.start);
    oldestKept = line.start;
  });
  const isWhole = await eachLine(log.backward(), scope, (line) => {
    if (route.revisedUntil === 0 && grammar.revises?.(line)) route.revisedUntil = line.end;
    taken.push(line.start);
    branch.take(line);
    return oldestKept <= floor ? STOP : undefined;
  });
  if (isWhole) branch.finish?.();
  if (oldestKept > floor && taken.length > 0) route.dropped.push([0, oldestKept]);
  route.dropped.reverse();
  route.reachedFloor = floor < 0 || oldestKept === floor;
  return route;
}

/** Applies a route to lines that come oldest first. */
export class RouteFollower {
  private passedSpans = 0;

  constructor(private readonly route: Pick<Route, "dropped" | "revised">) {}

  /** The line as it stands on the branch, or `null`. */
  follow(line: Line): Line | null {
    const { dropped, revised } = this.route;
    let span = dropped[this.passedSpans];
    while (span && span[1] <= line.start) span = dropped[++this.passedSpans];
    if (span && span[0] <= line.start) return null;
    const entry = revised.get(line.start);
    return entry ? new RevisedLine(line, entry) : line;
  }
}
