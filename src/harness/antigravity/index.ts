// Antigravity is closed source. These rules come from transcripts that other projects have published.

import { join, sep } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { foldersIn } from "../../source/folders";
import { asText } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { firstEntry } from "../facts";
import { antigravityGrammar } from "./decode";
import { cwdOf, titleOf } from "./side-files";

const FULL = "transcript_full.jsonl";
const SHORT = "transcript.jsonl";
const LAYOUT = /^(.+)[\\/]brain[\\/]([^\\/]+)[\\/]\.system_generated[\\/]logs[\\/]/;

export const antigravity: Reader = new FileReader({
  backend: "antigravity",
  *find(home, scope) {
    for (const { path } of foldersIn(scope, join(home, "brain"))) {
      // The short transcript cuts long fields, and the full one is empty on some installs.
      const logs = [path, ".system_generated", "logs", ""].join(sep);
      yield logs + (scope.stat(logs + FULL)?.size ? FULL : SHORT);
    }
  },
  open,
  idInPath: (path) => LAYOUT.exec(path)?.[2] ?? null,
  resume: (nativeId) => ["agy", "--conversation", nativeId],
});

// No line holds the id or the cwd: the id is the folder's name.
function open(file: TranscriptFile, scope: Scope): FileSession | null {
  const [, home, nativeId] = LAYOUT.exec(file.path) ?? [];
  if (!home || !nativeId) return null;
  const first = firstEntry(file);
  if (typeof first.step_index !== "number") return null;
  return {
    facts: { nativeId, cwd: cwdOf(nativeId, home, scope), startedAt: asText(first.created_at) },
    body: () => ({ log: file.log, grammar: antigravityGrammar(file.path.endsWith(SHORT)) }),
    title: () => titleOf(nativeId, home, scope),
  };
}
