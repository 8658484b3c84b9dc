// What a tool's input says to a person, in the key names that the harnesses share.
import { posix, win32 } from "node:path";
import { asObject, asText } from "../source/json";

const MAIN_INPUTS = [
  "command",
  "cmd",
  "CommandLine",
  "file_path",
  "filePath",
  "path",
  "pattern",
  "query",
  "url",
  "description",
  "toolSummary",
];

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a patch in OpenAI's form changes. A tool takes it bare, or as its `input`. */
export function filesInPatch(input: unknown): string[] {
  const patch = asText(input) ?? asText(asObject(input).input) ?? "";
  return [...patch.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim());
}

/** The command, path or other main input. */
export function summarise(input: unknown): string {
  if (typeof input === "string") return input;
  const fields = asObject(input);
  for (const key of MAIN_INPUTS) {
    const main = fields[key] === undefined ? "" : flat(fields[key]);
    if (main) return main;
  }
  const pairs = Object.entries(fields).map(([key, value]) => `${key}=${flat(value) || "…"}`);
  return questionsIn(input) ?? pairs.join(" ");
}

/** What a call that waits for a person asks: its questions with their options, or its plan. */
export function questionsIn(input: unknown): string | null {
  const fields = asObject(input);
  const asked = Array.isArray(fields.questions) ? fields.questions : [asText(fields.question) ? fields : null];
  return asText(asked.map(withOptions).filter(Boolean).join("\n")) ?? asText(fields.plan);
}

/** A path in an input, made absolute. It may come from another kind of machine, so its spelling chooses the rules. */
export function resolveFrom(cwd: string | null, path: string): string {
  const rules = /^(?:[a-z]:[\\/]|\\\\)/i.test(cwd ?? path) ? win32 : posix;
  return cwd === null || rules.isAbsolute(path) ? rules.normalize(path) : rules.join(cwd, path);
}

function withOptions(asked: unknown): string {
  const { question = asked, prompt, title, options, choices } = asObject(asked);
  const labels = [options ?? choices]
    .flat()
    .flatMap((option) => asText(option) ?? asText(asObject(option).label) ?? []);
  const text = asText(question) ?? asText(prompt) ?? asText(title) ?? "";
  return labels.length > 0 ? `${text} [${labels.join(" / ")}]` : text;
}

// Nested values are left out: they can be deeper than `JSON.stringify` has stack for.
function flat(value: unknown): string {
  if (typeof value === "string") return value;
  const parts = Array.isArray(value) ? value : [value];
  return parts.filter((part) => typeof part !== "object" && part !== undefined).join(" ");
}
