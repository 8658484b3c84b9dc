import * as z from "zod/mini";
import { GARDEN_ID } from "./garden-id";

const BACKENDS = ["claude-code", "antigravity", "codex", "pi", "copilot", "omp", "pi-durable", "openclaw"] as const;

const text = z.string().check(z.minLength(1));
const textOrNull = z.nullable(text);
const token = z.string().check(z.regex(/^[0-9a-f]{32}$/));

const chapter = z.strictObject({
  nativeSessionId: text,
  transcriptPath: textOrNull,
  model: textOrNull,
  startedAt: text,
  endedAt: text,
});
const outline = z.strictObject({ body: text, sha: text, forNativeSessionId: text, writtenAt: text });
const owner = z.strictObject({ pid: z.int().check(z.gt(1)), startKey: text });
const renewing = z.strictObject({
  from: text,
  to: textOrNull,
  token,
  outlineSha: text,
  outline: text,
  owner,
  startedAt: text,
});

/**
 * The keys of schema version 3, as its owner parses them.
 * @public
 */
export const recordSchema = z.strictObject({
  schemaVersion: z.literal(3),
  gardenId: z.string().check(z.regex(GARDEN_ID)),
  backend: z.enum(BACKENDS),
  nativeSessionId: text,
  cwd: text,
  model: textOrNull,
  transcriptPath: textOrNull,
  createdAt: text,
  recordUpdatedAt: text,
  attachIncarnation: z.optional(z.nullable(token)),
  chapters: z.optional(z.array(chapter).check(z.minLength(1))),
  outline: z.optional(outline),
  renewing: z.optional(renewing),
});

export { recordSchema as schema };

/**
 * A certified record of entwurf's store, with the keys that its owner wrote.
 * @public
 */
export type Citizen = Readonly<z.infer<typeof recordSchema>>;

/** What is wrong with a value as a record, or `null`. */
export function recordFault(value: unknown): string | null {
  try {
    return recordSchema.safeParse(value).error?.issues.slice(0, 3).map(describe).join("; ") ?? null;
  } catch {
    // zod compares the `length` of whatever stands in a string's place, which throws for some objects.
    return "an object stands where a text or a list must be";
  }
}

function describe(issue: z.core.$ZodIssue): string {
  const key = issue.path.join(".") || "the record";
  if (issue.code === "unrecognized_keys") return `${key} has the unknown key ${issue.keys[0]?.slice(0, 80)}`;
  if (issue.code === "invalid_type") return `${key} must be of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `${key} must be ${issue.values.join(" or ")}`;
  return issue.code === "too_small" ? `${key} is empty or too small` : `${key} is malformed`;
}
