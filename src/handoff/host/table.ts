import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import type { Driver } from "./driver";
import { gemini } from "./gemini";
import { pi } from "./pi";

/** Every known host. One with a driver is tier 1; one without is tier 3, and gets its tasks through the inbox. */
export const HOSTS: ReadonlyMap<string, Driver | null> = new Map([
  ["augment", null],
  ["claude-code", claudeCode],
  ["cline", null],
  ["codex", codex],
  ["copilot", copilot],
  ["cursor", null],
  ["gemini", gemini],
  ["pi", pi],
  ["windsurf", null],
]);
