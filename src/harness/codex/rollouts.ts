// Where Codex keeps its rollouts, and what their names and first bytes tell.
import { join } from "node:path";
import { filesIn } from "../../source/folders";
import { asCount, asText, type Entry } from "../../source/json";
import type { Line } from "../../source/log";
import type { FileTraits } from "../../source/transcript-file";
import type { CallScope } from "../../system/scope";
import { CODEX_HOME, folderOf } from "../homes";

const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;
const LINE_START = /^\{"timestamp":"([^"]+)"(?:,"ordinal":(\d+))?,"type"/;

export const PACKED_SUFFIX = ".zst";

export const ROLLOUT_TRAITS: FileTraits = {
  packed: {
    suffix: PACKED_SUFFIX,
    unpack: async (bytes, scope) => (await import("../../source/zstd")).unzstd(bytes, scope),
  },
};

export function rolloutsIn(home: string, scope: CallScope): readonly string[] {
  return scope.once(`rollouts in ${home}`, () =>
    ["sessions", "archived_sessions"].flatMap((folder) => [...filesIn(scope, join(home, folder), ROLLOUT, 3)]),
  );
}

export function homeOf(path: string, scope: CallScope): string {
  return /^(.+)[\\/](?:archived_)?sessions[\\/]/.exec(path)?.[1] ?? folderOf(CODEX_HOME, scope.system);
}

export function threadIdIn(path: string): string | null {
  return /T\d\d-\d\d-\d\d-([0-9a-f-]{36})[^\\/]*$/.exec(path)?.[1] ?? null;
}

/** A thread's first rollout has the thread's id. One that a rewind starts has its own, after a `_`. */
export function rolloutIdIn(path: string): string | null {
  return /([0-9a-f-]{36})\.jsonl(?:\.zst)?$/.exec(path)?.[1] ?? null;
}

/** When a thread or a turn began: their ids are UUIDs of version 7. `null` for any other id. */
export function createdMs(id: unknown): number | null {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(asText(id) ?? "") ?? [];
  return high ? Number.parseInt(high + low, 16) : null;
}

/** A line's time and number, unparsed where they come first. */
export function stampOf(line: Line): { readonly timestamp: unknown; readonly ordinal: number } {
  const start = LINE_START.exec(line.head);
  const { timestamp, ordinal }: Entry = start ? { timestamp: start[1], ordinal: Number(start[2]) } : line.entry;
  return { timestamp, ordinal: asCount(ordinal) };
}
