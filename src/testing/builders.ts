import type { Backend } from "../harness/table";
import { writeCline } from "./cline-writer";
import { writeKimi } from "./kimi-writer";
import { writeKilo, writeOpenCode } from "./opencode-writers";
import { writeQwen } from "./qwen-writer";
import { type BuiltFile, DEFAULT_TIME, type Script } from "./script";
import {
  type Writer,
  writeAntigravity,
  writeClaude,
  writeCodex,
  writeCopilot,
  writeGemini,
  writeOmp,
  writePi,
} from "./writers";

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
