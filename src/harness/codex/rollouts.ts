// Where Codex keeps its rollouts, and how one continues another.
import { basename, join } from "node:path";
import { filesIn } from "../../source/folders";
import { asCount, asObject, asText, type Entry, firstOf } from "../../source/json";
import { type FileTraits, TranscriptFile } from "../../source/transcript-file";
import { continuing } from "../../source/virtual-file";
import type { CallScope } from "../../system/scope";
import type { OpenFile } from "../../system/system";
import { CODEX_HOME, folderOf } from "../homes";
import { BOOKKEEPING } from "./decode";

const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;

export const ROLLOUT_TRAITS: FileTraits = {
  bookkeeping: BOOKKEEPING,
  packed: { suffix: ".zst", unpack: async (bytes, scope) => (await import("../../source/zstd")).unzstd(bytes, scope) },
};

export function rolloutsIn(home: string, scope: CallScope): readonly string[] {
  return scope.once(`rollouts in ${home}`, () =>
    ["sessions", "archived_sessions"].flatMap((folder) => [...filesIn(scope, join(home, folder), ROLLOUT, 3)]),
  );
}

export function homeOf(path: string, scope: CallScope): string {
  return /^(.+)[\\/](?:archived_)?sessions[\\/]/.exec(path)?.[1] ?? folderOf(CODEX_HOME, scope.system);
}

/** A rollout's content after the history that its `history_base` names. The files that it opens go into `bases`. */
export async function withHistory(
  file: TranscriptFile,
  meta: Entry,
  bases: TranscriptFile[],
  scope: CallScope,
): Promise<OpenFile> {
  const { thread_id, end_byte_offset } = asObject(meta.history_base);
  const id = asText(thread_id);
  if (id === null) return file.log.file;
  const path = rolloutsIn(homeOf(file.path, scope), scope).find(
    (each) => basename(each).includes(`${id}.jsonl`) && each !== file.path && !bases.some((base) => base.path === each),
  );
  const base = path && (await TranscriptFile.open(path, ROLLOUT_TRAITS, scope));
  if (!base) {
    scope.report("unreadable", file.path, `its earlier history is in the rollout ${id}, which is gone`);
    return file.log.file;
  }
  bases.push(base);
  const earlier = await withHistory(base, asObject(firstOf(base.head(), (entry) => entry)?.payload), bases, scope);
  const leftOut = Math.max(0, base.log.size - asCount(end_byte_offset));
  return continuing(earlier, earlier.stat.size - leftOut, file.log.file);
}
