import type { ProcessRules } from "../../evidence/rules";

/** Gemini keeps no descriptor, lock or pid file, and with `--acp` one process serves any folder. */
export const geminiProcesses: ProcessRules = { names: ["gemini", "@google/gemini-cli"] };
