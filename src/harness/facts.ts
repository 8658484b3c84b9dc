// What several harnesses need to tell a session's facts.
import type { Parent, SessionFacts } from "../format/reader";
import { asText, type Entry, firstOf, NOTHING, parseEntry, toMs } from "../source/json";
import type { TranscriptFile } from "../source/transcript-file";
import type { Scope } from "../system/scope";

/** Empty where the file has none. */
export function firstEntry(file: TranscriptFile): Entry {
  return firstOf(file.head(), (entry) => entry) ?? NOTHING;
}

/** A small JSON file beside the transcripts, read once in a call. Empty where there is none. */
export function sideFile(path: string, scope: Scope): Entry {
  return scope.once(path, () => parseEntry(scope.readText(path)));
}

/** The parent of a subagent; `null` where no id is written. */
export function spawnedBy(written: unknown): Parent | null {
  const id = asText(written);
  return id ? { id, evidence: "subagent" } : null;
}

/** The origin of a fork; `null` where no id is written. */
export function forkOf(written: unknown): Parent | null {
  const id = asText(written);
  return id ? { id, evidence: "fork" } : null;
}

/** The name that Claude Code and Qwen Code give to the folder of a project's sessions. */
export function projectSlug(cwd: string): string {
  return cwd.replace(/[^a-zA-Z0-9]/g, "-");
}

/** Where a fork's copies keep their times: the `copiedFrom` of a request, which is a copy if it is older than the fork. */
export function originByTime({
  parent,
  startedAt,
}: Pick<SessionFacts, "parent" | "startedAt">): (atMs: number | null) => string | null {
  const forkedMs = toMs(startedAt);
  if (parent?.evidence !== "fork" || forkedMs === null) return () => null;
  return (atMs) => (atMs !== null && atMs < forkedMs ? parent.id : null);
}
