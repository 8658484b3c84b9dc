import type { Body } from "../format/reader";
import { cutForward, type Decoder, type Step } from "../format/steps";
import { hash } from "../source/hash";
import { Unreadable } from "../system/limits";
import { type CallScope, STOP } from "../system/scope";
import type { Cursor } from "./cursor";
import { type Checkpoint, type Item, ItemFold, type ItemOptions } from "./items";
import { findRoute, type Route, RouteFollower } from "./route";
import { stepsBackward } from "./walk";

/** Items from the number `from` on, and where the next page starts. */
export interface ItemPage {
  readonly items: readonly Item[];
  readonly from: number;
  readonly cursor: Cursor;
}

/** Takes a page's items as soon as they can no longer change, which the page then lacks. `false` ends the page. */
export type ItemSink = (items: readonly Item[]) => Promise<boolean>;

type Progress = Pick<Cursor, "checkpoint" | "delivered" | "seenUntil" | "hasMore">;
/** A route that is known to be whole before `until`. */
type KnownRoute = Pick<Route, "dropped" | "revised" | "tip"> & { readonly until: number };

const START: Progress = {
  checkpoint: { position: 0, index: 0, isTurnOpen: false },
  delivered: 0,
  seenUntil: 0,
  hasMore: true,
};
// Keeps a cursor short. Past these the route is found again.
const MOST_SPANS = 32;

/** Reads a conversation in pages, which obey the law: spliced in at `from`, they add up to one whole read. */
export class Pager {
  /** Taken before any line is read, so that a line that changes meanwhile is read again by the next poll. */
  private readonly version: number;

  constructor(
    private readonly body: Body,
    private readonly decoder: Decoder,
    private readonly options: ItemOptions,
    private readonly scope: CallScope,
    private readonly sink?: ItemSink,
  ) {
    this.version = hash(body.log.version);
  }

  async first(limit: number): Promise<ItemPage> {
    return this.read(START, await this.routeFrom(-1), limit);
  }

  async after(cursor: Cursor, limit: number): Promise<ItemPage> {
    const { log } = this.body;
    const isUnchanged = cursor.version === this.version;
    if (isUnchanged && !cursor.hasMore) return { items: [], from: cursor.delivered, cursor };
    if (!isUnchanged && this.wasRewritten(cursor)) return this.first(limit);

    // While the old tip is on the branch, so is all that was on it before.
    const recent = await findRoute(this.body, cursor.tip, this.scope);
    if (!recent.reachedFloor || recent.revisedUntil > cursor.size) return this.first(limit);
    const until = cursor.routeUntil < cursor.tip ? cursor.routeUntil : log.size;
    const route = { ...recent, dropped: [...cursor.dropped, ...recent.dropped], until };
    const mayHaveChanged = log.changesInPlace && !isUnchanged;
    const { checkpoint } = cursor;
    const unseen = { ...cursor, delivered: Math.max(0, checkpoint.index), seenUntil: checkpoint.position };
    return this.read(mayHaveChanged ? unseen : cursor, route, limit);
  }

  /** The first page of a list of the last `count` items, numbered from 0. */
  async last(count: number, limit: number): Promise<ItemPage> {
    const steps = await this.lastSteps(count);
    const fold = new ItemFold(START.checkpoint, this.options);
    let checkpoint = START.checkpoint;
    await this.scope.each(steps, (step) => {
      checkpoint = fold.checkpointBefore(step);
      fold.take(step);
    });
    const skipped = Math.max(0, fold.items.length - count);
    const items = fold.items.slice(skipped);
    if (items.length > limit) {
      const position = steps[0]?.start ?? 0;
      const start = { ...START, checkpoint: { ...START.checkpoint, position, index: -skipped } };
      return this.read(start, await this.routeFrom(position), limit);
    }
    const progress = {
      checkpoint: { ...checkpoint, index: checkpoint.index - skipped },
      delivered: items.length,
      seenUntil: steps.at(-1)?.end ?? 0,
      hasMore: false,
    };
    return { items, from: 0, cursor: this.cursorAt(progress, await this.routeFrom(checkpoint.position)) };
  }

  private async read(progress: Progress, knownRoute: KnownRoute, limit: number): Promise<ItemPage> {
    const page = new PageBuilder(progress, limit, this.options);
    const cutter = cutForward(this.decoder, (step) => page.take(step));
    const { position } = progress.checkpoint;
    const sink = this.sink && this.guarded(this.sink);
    let route = knownRoute;
    let follower = new RouteFollower(route);
    await this.scope.each(this.body.log.forward(position), async ({ lines, reached }) => {
      if (reached > route.until) {
        route = await this.routeFrom(position);
        follower = new RouteFollower(route);
      }
      for (const line of lines) {
        const current = follower.follow(line);
        if (current) cutter.take(current);
        if (page.isFull) return STOP;
      }
      if (sink && !(await sink(page.takeSettled()))) page.isFull = true;
      return page.isFull ? STOP : undefined;
    });
    if (!page.isFull) cutter.finish();
    return { items: page.items, from: page.from, cursor: this.cursorAt(page.progress, route) };
  }

  /** A sink may keep us waiting for long. What was written over the file meanwhile does not go on from its items. */
  private guarded(sink: ItemSink): ItemSink {
    const { log } = this.body;
    const fingerprint = (): number | null => (log.changesInPlace ? null : log.fingerprint(log.size));
    const atStart = fingerprint();
    return async (items) => {
      const wantsMore = items.length === 0 || (await sink(items));
      if (fingerprint() !== atStart) throw new Unreadable("the file was rewritten while it was read");
      return wantsMore;
    };
  }

  /** Enough steps for so many items, and for the state of the turn before them. Oldest first. */
  private async lastSteps(count: number): Promise<Step[]> {
    const steps: Step[] = [];
    let sureItems = 0;
    let hasEnd = false;
    await stepsBackward(this.body, this.decoder, this.scope, (step) => {
      const isEnough = sureItems >= count;
      let tellsTurn = false;
      steps.push(step);
      for (const event of step.events.toReversed()) {
        if (event.kind === "turn-end" || event.kind === "exit") hasEnd = true;
        else if (event.kind === "request" || event.kind === "turn-start") {
          // An end is an item only where a turn was open.
          if (hasEnd) sureItems++;
          hasEnd = false;
          tellsTurn = true;
        } else if (event.kind === "compaction" || (event.kind === "call" && event.name)) sureItems++;
        else if (event.kind === "message" || (event.kind === "thinking" && this.options.thinking)) {
          if (event.text.trim()) sureItems++;
        }
      }
      return isEnough && tellsTurn ? STOP : undefined;
    });
    return steps.reverse();
  }

  private async routeFrom(floor: number): Promise<KnownRoute> {
    return { ...(await findRoute(this.body, floor, this.scope)), until: this.body.log.size };
  }

  private wasRewritten({ checkpoint, size, fingerprint }: Cursor): boolean {
    const { log } = this.body;
    const settledUntil = log.changesInPlace ? checkpoint.position : size;
    return log.size <= settledUntil || log.fingerprint(settledUntil) !== fingerprint;
  }

  private cursorAt(progress: Progress, route: KnownRoute): Cursor {
    const { log } = this.body;
    const { checkpoint, delivered, seenUntil, hasMore } = progress;
    const ahead = route.dropped.filter(([start, end]) => end > checkpoint.position && start < route.tip);
    let routeUntil = Math.min(route.until, ahead[MOST_SPANS]?.[0] ?? log.size);
    // A cursor has no room for revised lines.
    for (const start of route.revised.keys())
      if (start >= checkpoint.position) routeUntil = Math.min(routeUntil, start);
    return {
      ...{ checkpoint, delivered, seenUntil, hasMore },
      version: this.version,
      size: log.size,
      fingerprint: log.fingerprint(log.changesInPlace ? checkpoint.position : log.size),
      tip: route.tip,
      routeUntil,
      dropped: ahead.slice(0, MOST_SPANS),
    };
  }
}

/** Folds steps from a checkpoint, and keeps what the reader does not have, up to a limit. */
class PageBuilder {
  from: number;
  isFull = false;
  private readonly fold: ItemFold;
  private checkpoint: Checkpoint;
  private seenUntil: number;
  private endIndex: number;
  private hasNews = false;

  constructor(
    private readonly before: Progress,
    private readonly limit: number,
    options: ItemOptions,
  ) {
    this.fold = new ItemFold(before.checkpoint, options);
    this.checkpoint = before.checkpoint;
    this.seenUntil = before.seenUntil;
    this.from = before.delivered;
    this.endIndex = before.delivered;
  }

  get items(): Item[] {
    return this.itemsBefore(this.endIndex);
  }

  get progress(): Progress {
    return { checkpoint: this.checkpoint, delivered: this.endIndex, seenUntil: this.seenUntil, hasMore: this.isFull };
  }

  take(step: Step): void {
    this.checkpoint = this.fold.checkpointBefore(step);
    const changed = this.fold.take(step);
    if (step.end <= this.before.seenUntil) return;
    // Numbers are negative before the start of a list that began with `last`.
    const from = Math.max(0, Math.min(this.from, changed));
    const endIndex = Math.max(0, this.fold.nextIndex);
    this.isFull = this.hasNews && endIndex > this.endIndex && endIndex - from > this.limit;
    if (this.isFull) return;
    this.from = from;
    this.endIndex = endIndex;
    this.seenUntil = step.end;
    this.hasNews = endIndex > from;
  }

  /** Gives up the items before the checkpoint. Once there are any, `from` is final. */
  takeSettled(): Item[] {
    const end = Math.min(this.checkpoint.index, this.endIndex);
    if (end <= Math.max(this.from, this.fold.firstIndex)) return [];
    const settled = this.itemsBefore(end);
    this.fold.forgetBefore(end);
    return settled;
  }

  private itemsBefore(end: number): Item[] {
    const { items, firstIndex } = this.fold;
    return items.slice(Math.max(0, this.from - firstIndex), end - firstIndex);
  }
}
