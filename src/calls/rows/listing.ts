import type { Defect } from "../../entwurf/certify";
import type { Diagnostic } from "../../system/scope";
import type { Row, RowOptions } from "./row";

/**
 * Which sessions to list. A live socket or process is listed whatever `sinceSeconds` and `limit` say.
 * @public
 */
export interface ListOptions extends RowOptions {
  /** Only sessions whose cwd contains this, in any letter case. `.` is the current folder and those under it. */
  readonly project?: string | undefined;
  /** Only sessions written in the last so many seconds. Default: a day for the situation, an hour for the map. */
  readonly sinceSeconds?: number | undefined;
  /** For the situation: ignore `sinceSeconds`. For the map: also list sessions that are `done`. */
  readonly all?: boolean | undefined;
  /** The most rows, newest first. Default: 24 for the situation, none for the map. */
  readonly limit?: number | undefined;
}

/**
 * Rows, and everything that is not among them.
 * @public
 */
export interface Listing<Item extends Row = Row> {
  /** The most recently written first. */
  readonly rows: readonly Item[];
  /** How many rows `limit` cut. */
  readonly omitted: number;
  readonly defects: readonly Defect[];
  readonly diagnostics: readonly Diagnostic[];
  /** The folders that were looked in. */
  readonly searched: readonly string[];
}

/** The limit, applied: every live one, and as many of the others, in their order, as there are places left. */
export function withinLimit<Item>(items: readonly Item[], limit: number, isLive: (item: Item) => boolean): Item[] {
  let places = limit - items.filter(isLive).length;
  return items.filter((item) => isLive(item) || places-- >= 1);
}
