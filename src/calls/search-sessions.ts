import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Catalog, Dated } from "../catalog/catalog";
import { type HistoryOptions, wholeHistory } from "../catalog/history";
import { inTurn, type Runner } from "../catalog/runner";
import { Roster } from "../entwurf/roster";
import type { Match } from "../search/match";
import { absolute } from "../system/paths";
import { type Diagnostic, STOP } from "../system/scope";
import { type CallFailure, call } from "./call";
import { type MapRow, toMapRow } from "./map-sessions";
import { MapFilter } from "./rows/map-filter";
import type { RowOptions } from "./rows/row";
import { RowMaker } from "./rows/row-maker";

/**
 * The options of `searchSessions`.
 * @public
 */
export interface SearchOptions extends RowOptions, HistoryOptions {
  /**
   * Only sessions whose edit tools changed this path, or one that ends in `/` and it. A path that starts with `./`,
   * `../` or `~/` is made absolute first. Edits made through a shell are not seen.
   */
  readonly edited?: string | undefined;
  /** Also search the inputs and outputs of tools. */
  readonly inTools?: boolean | undefined;
  /** The most rows. Default: 10. */
  readonly limit?: number | undefined;
  /** Only sessions written in the last so many seconds. Default: all time. */
  readonly sinceSeconds?: number | undefined;
}

/**
 * A session that matched.
 * @public
 */
export interface SearchRow extends MapRow {
  /** Up to three, in the order of the conversation. The first place of each phrase is preferred. */
  readonly matches: readonly Match[];
}

/**
 * The sessions that matched.
 * @public
 */
export interface SearchResult {
  /** The most recently written first. A subagent is a row of its own. */
  readonly rows: readonly SearchRow[];
  /** Whether `limit` cut any. */
  readonly hasMore: boolean;
  readonly diagnostics: readonly Diagnostic[];
  /** The folders that were looked in. */
  readonly searched: readonly string[];
}

interface Hit extends Dated {
  readonly matches: readonly Match[];
}

/**
 * The sessions whose title or messages hold every phrase, literally and in any letter case. It searches the text that
 * `readConversation` gives, so neither injected context nor, unless masking is off, a secret can be found.
 * @public
 */
export function searchSessions(
  phrases: string | readonly string[],
  options: SearchOptions = {},
): ResultAsync<SearchResult, CallFailure> {
  return searchSessionsWith(inTurn, typeof phrases === "string" ? [phrases] : phrases, options);
}

/** `searchSessions`, for the command, which may use a second thread. */
export function searchSessionsWith(
  run: Runner,
  phrases: readonly string[],
  options: SearchOptions,
): ResultAsync<SearchResult, CallFailure> {
  return call({ phrases, options }, async (catalog): Promise<Result<SearchResult, CallFailure>> => {
    const { limit = 10, backends = catalog.backends } = options;
    if (phrases.length === 0 && options.edited === undefined) {
      return err({ reason: "invalid-options", message: "nothing to search for: give a phrase, or an edited path" });
    }
    const hits = await findHits(run, phrases, limit + 1, options, catalog);
    const rows = await toRows(hits.slice(0, limit), options, catalog);
    const searched = catalog.searched(backends);
    return ok({ rows, hasMore: hits.length > limit, diagnostics: catalog.scope.diagnostics, searched });
  });
}

async function findHits(
  run: Runner,
  phrases: readonly string[],
  most: number,
  options: SearchOptions,
  catalog: Catalog,
): Promise<Hit[]> {
  const { scope } = catalog;
  const { inTools = false, maskSecrets = true, sinceSeconds = Number.POSITIVE_INFINITY } = options;
  const { project, backends = catalog.backends, onProgress } = options;
  const isAnchored = /^(?:\.\.?|~)[\\/]/.test(options.edited ?? "");
  const edited = options.edited && isAnchored ? absolute(scope.system, options.edited) : (options.edited ?? null);
  const history = await wholeHistory(catalog, { earliestMs: scope.system.now() - sinceSeconds * 1000 }, backends);
  const { searchJob } = await import("../search/job");
  const settings = { phrases, edited, inTools, maskSecrets, project, backends };
  const hits: Hit[] = [];
  await run(
    searchJob,
    settings,
    history.map(({ ref }) => ref),
    scope,
    (matches, index) => {
      const session = history[index];
      if (matches && session) hits.push({ ...session, matches });
      onProgress?.({ done: index + 1, total: history.length });
      return hits.length >= most ? STOP : undefined;
    },
  );
  return hits;
}

async function toRows(hits: readonly Hit[], options: SearchOptions, catalog: Catalog): Promise<SearchRow[]> {
  if (hits.length === 0) return [];
  const { scope } = catalog;
  const maker = new RowMaker(catalog, await Roster.read(scope), options);
  const filter = new MapFilter(options, scope.system);
  const rows: SearchRow[] = [];
  await scope.each(hits, async ({ ref, writtenMs, matches }) => {
    const described = await maker.describe({ kind: "session", ref });
    if (described.isErr()) return;
    const { row, reading } = described.value;
    rows.push({ ...(await toMapRow({ row, session: reading?.session, writtenMs }, filter, catalog)), matches });
  });
  return rows;
}
