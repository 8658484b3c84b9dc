import type { Backend } from "../harness/table";
import { type BuiltFile, DEFAULT_TIME, type Script } from "./script";
import { writeAntigravity } from "./writers/antigravity";
import { writeClaude } from "./writers/claude-code";
import { writeCline } from "./writers/cline";
import { writeCodex } from "./writers/codex";
import { writeCopilot } from "./writers/copilot";
import { writeGemini } from "./writers/gemini";
import { writeKimi } from "./writers/kimi";
import { writeKilo, writeOpenCode } from "./writers/opencode";
import { writeOmp, writePi } from "./writers/pi";
import { writeQwen } from "./writers/qwen";
import type { Writer } from "./writers/writer";

const WRITERS: Readonly<Record<Backend, Writer>> = {
  pi: writePi,
  omp: writeOmp,
  "claude-code": writeClaude,
  codex: writeCodex,
  gemini: writeGemini,
  copilot: writeCopilot,
  antigravity: writeAntigravity,
  opencode: writeOpenCode,
  kilo: writeKilo,
  qwen: writeQwen,
  kimi: writeKimi,
  cline: writeCline,
};

/**
 * The files that a harness would have written for a script: the transcript, then its side files. Codex's index and
 * Antigravity's history are shared between sessions, so append those when you build several. So is the database of
 * OpenCode and Kilo, whose text is SQL: a `MemorySystem` reads it as it is, and on disk you run it in SQLite.
 * @public
 */
export function buildSession(backend: Backend, script: Script): [transcript: BuiltFile, ...sideFiles: BuiltFile[]] {
  return WRITERS[backend]({ ...script, model: script.model ?? "model-1", at: script.at ?? DEFAULT_TIME });
}
