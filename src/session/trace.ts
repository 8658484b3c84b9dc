import { err, ok, type Result, type ResultAsync } from "neverthrow";
import { harnessesOf } from "../harness/table";
import { call } from "../system/call";
import type { CallScope, Diagnostic } from "../system/scope";
import { type HeaderFacts, withHeader } from "../transcript/gate";
import type { Census } from "./census";
import { discover, headerOf, isPacked, locate } from "./discover";
import { type Link, scanLineage, type Unanswered } from "./lineage";
import { type PeekFailure, readTarget, selectSession } from "./peek";
import { type Row, type RowOptions, toRow } from "./row";
import { select, type Target } from "./selector";
import { Subagents } from "./subagents";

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
 * The children of a session, on exact evidence: a launch receipt's nonce and its first callback, entwurf's legacy
 * signal, and the harness's own subagents. A resume is no child. The parent is streamed in flat memory.
 * @public
 */
export function traceChildren(selector: string, options: TraceOptions = {}): ResultAsync<Trace, PeekFailure> {
  return call(options, async (scope): Promise<Result<Trace, PeekFailure>> => {
    const selected = await selectSession(selector, scope, options);
    if (selected.isErr()) return err(selected.error);
    const { row: parent, read } = selected.value.session;
    if (!read) return ok({ parent, children: [], unanswered: [], diagnostics: scope.diagnostics });

    const { path, header, harness } = read;
    const scanned = await withHeader(path, harness, scope, (again) =>
      again.header.nativeId === header.nativeId ? scanLineage(again) : null,
    );
    if (scanned.isErr()) return err(scanned.error);
    if (!scanned.value) return err({ reason: "transcript-missing", message: `${path} was replaced while it was read` });

    const family = new Family(parent, selected.value.census, scope, options);
    for (const link of scanned.value.links) await family.addLink(link);
    for (const file of await new Subagents(scope, options, 0).of(read))
      await family.add({ kind: "file", ...file }, "subagent");
    if (options.heuristic)
      for (const target of await neighbours(parent, header, scope, options)) await family.add(target, "time-adjacent");
    return ok({
      parent,
      children: family.children,
      unanswered: scanned.value.unanswered,
      diagnostics: scope.diagnostics,
    });
  });
}

/** The children found so far; each session is listed once, with the first evidence for it. */
class Family {
  readonly children: Child[] = [];
  private readonly listed: Set<string>;

  constructor(
    parent: Row,
    private readonly census: Census,
    private readonly scope: CallScope,
    private readonly options: RowOptions,
  ) {
    this.listed = new Set([parent.nativeId]);
  }

  async addLink({ id, evidence }: Link): Promise<void> {
    const citizen = this.census.citizens.find(({ gardenId }) => gardenId === id);
    // Only a legacy child's garden id is also the id in its file.
    const found =
      citizen || evidence === "nonce" ? null : (await select(id, this.census, this.scope, this.options)).unwrapOr(null);
    const target: Target | null = citizen ? { kind: "citizen", citizen } : found;
    const gardenId = evidence === "subagent" ? null : id;
    if (target && (await this.add(target, evidence, gardenId))) return;
    const blank = toRow({ nativeId: id, backend: "", identity: "no-transcript" }, undefined);
    this.children.push({ ...blank, gardenId, nativeId: gardenId ? null : id, backend: null, evidence });
  }

  async add(target: Target, evidence: Child["evidence"], gardenId: string | null = null): Promise<boolean> {
    if (this.scope.isPauseDue()) await this.scope.pause();
    const read = await readTarget(target, this.census, this.scope, this.options);
    if (read.isErr()) return false;
    const { row } = read.value;
    if (!this.listed.has(row.nativeId)) this.children.push({ ...row, gardenId: row.gardenId ?? gardenId, evidence });
    this.listed.add(row.nativeId);
    return true;
  }
}

async function neighbours(parent: Row, header: HeaderFacts, scope: CallScope, options: RowOptions): Promise<Target[]> {
  const endMs = Date.parse(parent.lastEventAt ?? parent.modifiedAt ?? "");
  const earliestMs = (Date.parse(header.startedAt ?? "") || endMs) - ADJACENT_MS;
  const found = await discover(harnessesOf(options), scope, options);
  const targets: Target[] = [];
  for (const file of await locate(
    found,
    scope,
    (each, { modifiedMs }) => modifiedMs >= earliestMs && !isPacked(each),
  )) {
    const other = await headerOf(file, scope);
    if (!other?.cwd || other.cwd !== (header.cwd ?? parent.cwd) || other.isSubagent) continue;
    const startedMs = Date.parse(other.startedAt ?? "") || file.stat.modifiedMs;
    if (startedMs >= earliestMs && startedMs <= endMs + ADJACENT_MS)
      targets.push({ kind: "file", path: file.path, harness: file.harness });
  }
  return targets;
}
