import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Catalog } from "../catalog/catalog";
import { select, type Target } from "../catalog/selector";
import { type Link, scanLineage, type Unanswered } from "../entwurf/lineage";
import { Roster } from "../entwurf/roster";
import { factsOf } from "../format/open";
import type { SessionFacts, SessionRef } from "../format/reader";
import { toMs } from "../source/json";
import type { Diagnostic } from "../system/scope";
import { call } from "./call";
import { assembleRow } from "./rows/assemble";
import { readSession } from "./rows/reading";
import type { Row, RowOptions } from "./rows/row";
import { RowMaker } from "./rows/row-maker";
import { describeSelected, type PeekFailure } from "./rows/selected";

/**
 * A child, and how it is known to be one. `time-adjacent` is a guess. A child whose record and file are gone keeps
 * the id that its parent knows, and the other is `null`, as is its `backend`.
 * @public
 */
export interface Child extends Omit<Row, "nativeId" | "backend"> {
  readonly nativeId: string | null;
  readonly backend: string | null;
  readonly evidence: "nonce" | "legacy-id" | "subagent" | "time-adjacent";
}

/**
 * A session and the sessions that it started.
 * @public
 */
export interface Trace {
  readonly parent: Row;
  readonly children: readonly Child[];
  readonly unanswered: readonly Unanswered[];
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * The options of `traceChildren`.
 * @public
 */
export interface TraceOptions extends RowOptions {
  /** Also list the sessions that started in the same cwd within two hours of the parent's. Default: no. */
  readonly heuristic?: boolean | undefined;
}

const ADJACENT_MS = 2 * 3_600_000;

/**
 * The children of a session, on exact evidence: a launch receipt's nonce and its first callback, the legacy signal,
 * and the harness's own subagents. A resume is no child. The parent is streamed in flat memory.
 * @public
 */
export function traceChildren(selector: string, options: TraceOptions = {}): ResultAsync<Trace, PeekFailure> {
  return call({ selector, options }, async (catalog): Promise<Result<Trace, PeekFailure>> => {
    const { scope } = catalog;
    const roster = await Roster.read(scope);
    const maker = new RowMaker(catalog, roster, options);
    let lineage: { links: Link[]; unanswered: Unanswered[] } = { links: [], unanswered: [] };
    const described = await describeSelected(selector, { catalog, roster, maker }, async (session) => {
      const body = await session.body();
      lineage = await scanLineage(session.path, body, scope);
      return readSession(session, body, { maskSecrets: options.maskSecrets }, scope);
    });
    if (described.isErr()) return err(described.error);
    const { row: parent, reading } = described.value;

    const family = new Family(parent, catalog, roster, maker);
    const subagents = reading ? await catalog.children(reading.session) : [];
    const adjacent = reading && options.heuristic ? await neighbours(parent, reading.session.facts, catalog) : [];
    await scope.each(lineage.links, (link) => family.addLink(link));
    await scope.each(subagents, (ref) => family.add({ kind: "session", ref }, "subagent"));
    await scope.each(adjacent, (ref) => family.add({ kind: "session", ref }, "time-adjacent"));
    return ok({ parent, children: family.children, unanswered: lineage.unanswered, diagnostics: scope.diagnostics });
  });
}

/** The children found so far; each session is listed once, with the first evidence for it. */
class Family {
  readonly children: Child[] = [];
  private readonly listed: Set<string>;

  constructor(
    parent: Row,
    private readonly catalog: Catalog,
    private readonly roster: Roster,
    private readonly maker: RowMaker,
  ) {
    this.listed = new Set([parent.nativeId]);
  }

  async addLink({ id, evidence }: Link): Promise<void> {
    const citizen = this.roster.citizens.find(({ gardenId }) => gardenId === id);
    // Only a legacy child's garden id is also the id in its file.
    const found = citizen || evidence === "nonce" ? null : (await select(id, this.catalog, this.roster)).unwrapOr(null);
    const target: Target | null = citizen ? { kind: "citizen", citizen } : found;
    const gardenId = evidence === "subagent" ? null : id;
    if (target && (await this.add(target, evidence, gardenId))) return;
    const blank = assembleRow({ nativeId: id, backend: "", identity: "no-transcript" }, undefined);
    this.children.push({ ...blank, gardenId, nativeId: gardenId ? null : id, backend: null, evidence });
  }

  async add(target: Target, evidence: Child["evidence"], gardenId: string | null = null): Promise<boolean> {
    const described = await this.maker.describe(target);
    if (described.isErr()) return false;
    const { row } = described.value;
    if (!this.listed.has(row.nativeId)) this.children.push({ ...row, gardenId: row.gardenId ?? gardenId, evidence });
    this.listed.add(row.nativeId);
    return true;
  }
}

async function neighbours(parent: Row, own: SessionFacts, catalog: Catalog): Promise<SessionRef[]> {
  const endMs = toMs(parent.lastEventAt ?? parent.modifiedAt) ?? 0;
  const earliestMs = (toMs(own.startedAt) ?? endMs) - ADJACENT_MS;
  const refs: SessionRef[] = [];
  await catalog.scope.each(await catalog.sessions({ earliestMs }), async ({ ref, writtenMs }) => {
    const other = ref.isPacked ? null : await factsOf(ref, catalog.scope);
    if (!other?.cwd || other.cwd !== (own.cwd ?? parent.cwd) || other.isSubagent) return;
    const startedMs = toMs(other.startedAt) ?? writtenMs;
    if (startedMs >= earliestMs && startedMs <= endMs + ADJACENT_MS) refs.push(ref);
  });
  return refs;
}
