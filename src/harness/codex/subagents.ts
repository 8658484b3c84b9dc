// A subagent's rollout lies among all others, and only its header names its parent. A parent does not name its reviewers.
import { FileReader, type FoundFile } from "../../format/file-reader";
import { factsOf, withSession } from "../../format/open";
import type { Identified, SessionRef } from "../../format/reader";
import { toMs } from "../../source/json";
import { eachLine, holding, type Line, type Log } from "../../source/log";
import type { CallScope } from "../../system/scope";
import { createdMs, PACKED_SUFFIX, stampOf, threadIdIn } from "./rollouts";

/** So many headers cost less to read than to rule out. */
const FEW = 8;
/** A subagent is created within this time after a line of its parent. */
const REACH_MS = 3_600_000;

interface Dated {
  readonly file: FoundFile;
  readonly id: string;
  readonly createdMs: number;
}

/** A part of a log, between the times of the lines before and after it. */
interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly fromMs: number;
  readonly toMs: number;
}

/** Opens only the rollouts of threads that were created while the parent was at work. */
export class CodexReader extends FileReader {
  override async children(
    parent: Identified,
    homes: readonly string[],
    earliestMs: number,
    scope: CallScope,
  ): Promise<SessionRef[]> {
    const { nativeId } = parent.facts;
    const parentMs = createdMs(nativeId);
    const files = await this.files(homes, scope);
    const isWorthNarrowing = files.length > FEW || files.some(isPacked);
    if (parentMs === null || !isWorthNarrowing) return super.children(parent, homes, earliestMs, scope);
    const dated = scope.once("codex threads by age", () => byAge(files));
    const inLifetime = dated.slice(countBefore(dated, parentMs), countBefore(dated, parent.stat.modifiedMs + REACH_MS));
    const others: Dated[] = [];
    await scope.each(inLifetime, (each) => {
      if (each.id === nativeId) return;
      const stat = each.file.stat(scope);
      if (stat?.kind === "file" && stat.modifiedMs >= earliestMs) others.push(each);
    });
    const own = inLifetime.filter(({ id }) => id === nativeId).map(({ file }) => file.path);
    // Turns that a rewind took back had subagents too, so every rollout of the parent counts.
    const rollouts = new Set([parent.path, ...own]);
    const near = others.length > FEW ? await this.createdDuring(rollouts, others, scope) : others;
    const packed = near.filter(({ file }) => isPacked(file));
    const suspects = [...near.filter(({ file }) => !isPacked(file)), ...(await this.namedIn(rollouts, packed, scope))];

    const newest = new Map<string, SessionRef>();
    await scope.each(suspects, async ({ file, id }) => {
      const stat = file.stat(scope);
      if (!stat || stat.modifiedMs < (newest.get(id)?.stat.modifiedMs ?? stat.modifiedMs)) return;
      const ref = this.refTo(file.path, stat);
      const origin = (await factsOf(ref, scope))?.parent;
      if (origin?.evidence === "subagent" && origin.id === nativeId) newest.set(id, ref);
    });
    return [...newest.values()].sort((a, b) => b.stat.modifiedMs - a.stat.modifiedMs);
  }

  /** Even the header of a packed rollout costs unpacking all of it, so only those are opened that the parent names. */
  private async namedIn(paths: Set<string>, threads: Dated[], scope: CallScope): Promise<Dated[]> {
    if (threads.length === 0) return [];
    const marker = holding(...threads.map(({ id }) => id));
    const named = new Set<Dated>();
    const noteNamed = (line: Line): void => {
      for (const thread of threads) if (line.bytes?.().includes(thread.id)) named.add(thread);
    };
    await scope.each(paths, (path) =>
      withSession([this], { path }, scope, ({ file }) =>
        eachLine(file?.log.forward(0, marker) ?? [], scope, noteNamed),
      ),
    );
    return [...named];
  }

  private async createdDuring(paths: Set<string>, threads: Dated[], scope: CallScope): Promise<Dated[]> {
    const found = new Set<Dated>();
    await scope.each(paths, async (path) => {
      const near = await withSession([this], { path }, scope, ({ file }) =>
        file ? nearLines(file.log, { start: 0, end: file.log.size, fromMs: 0, toMs: Infinity }, threads) : threads,
      );
      for (const thread of near.unwrapOr(threads)) found.add(thread);
    });
    return [...found];
  }
}

/** Of threads created within a stretch, those that a line may have started. Halving it finds the parent's pauses. */
function nearLines(log: Log, stretch: Stretch, threads: Dated[]): Dated[] {
  const { start, end, fromMs, toMs: untilMs } = stretch;
  if (threads.length <= 1 || untilMs - fromMs <= REACH_MS) return threads;
  if (start >= end) return threads.slice(0, countBefore(threads, fromMs + REACH_MS));
  const middle = Math.floor((start + end) / 2);
  const line = lineFrom(log, middle);
  if (!line || line.start >= end) return nearLines(log, { ...stretch, end: middle }, threads);
  const lineMs = toMs(stampOf(line).timestamp);
  if (lineMs === null) return threads;
  const split = countBefore(threads, lineMs);
  return [
    ...nearLines(log, { start, end: middle, fromMs, toMs: lineMs }, threads.slice(0, split)),
    ...nearLines(log, { start: line.end, end, fromMs: lineMs, toMs: untilMs }, threads.slice(split)),
  ];
}

/** The first line that starts at or after a position. */
function lineFrom(log: Log, position: number): Line | undefined {
  for (const { lines } of log.forward(Math.max(0, position - 1))) {
    const line = lines.find(({ start }) => start >= position);
    if (line) return line;
  }
  return undefined;
}

function isPacked({ path }: FoundFile): boolean {
  return path.endsWith(PACKED_SUFFIX);
}

function byAge(files: readonly FoundFile[]): Dated[] {
  const dated = files.flatMap((file) => {
    const id = threadIdIn(file.path);
    const ms = createdMs(id);
    return id !== null && ms !== null ? [{ file, id, createdMs: ms }] : [];
  });
  return dated.sort((a, b) => a.createdMs - b.createdMs);
}

function countBefore(threads: readonly Dated[], ms: number): number {
  let low = 0;
  let high = threads.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((threads[middle] as Dated).createdMs < ms) low = middle + 1;
    else high = middle;
  }
  return low;
}
