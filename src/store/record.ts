import { err, ok, type Result } from "neverthrow";
import * as z from "zod/mini";

/** entwurf's id of a session: local time, then six random hex digits. */
export const GARDEN_ID: RegExp = /^\d{8}T\d{6}-[0-9a-f]{6}$/;

const BACKENDS = ["claude-code", "antigravity", "codex", "pi", "copilot", "omp", "pi-durable", "openclaw"] as const;

/**
 * The keys of schema version 3, as its owner parses them. The type of a record is inferred from here.
 * @public
 */
export function recordSchema() {
  const text = z.string().check(z.minLength(1));
  const textOrNull = z.nullable(text);
  const token = z.string().check(z.regex(/^[0-9a-f]{32}$/));
  // Few records have the last three keys, so their schemas are built on first use.
  const chapters = z.lazy(() => {
    const chapter = {
      nativeSessionId: text,
      transcriptPath: textOrNull,
      model: textOrNull,
      startedAt: text,
      endedAt: text,
    };
    return z.array(z.strictObject(chapter)).check(z.minLength(1));
  });
  const outline = z.lazy(() => z.strictObject({ body: text, sha: text, forNativeSessionId: text, writtenAt: text }));
  const renewing = z.lazy(() => {
    const owner = z.strictObject({ pid: z.int().check(z.gt(1)), startKey: text });
    return z.strictObject({
      from: text,
      to: textOrNull,
      token,
      outlineSha: text,
      outline: text,
      owner,
      startedAt: text,
    });
  });
  return z.strictObject({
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
    chapters: z.optional(chapters),
    outline: z.optional(outline),
    renewing: z.optional(renewing),
  });
}

/**
 * A certified record of entwurf's store, with the keys that its owner wrote.
 * @public
 */
export type Citizen = Readonly<z.infer<ReturnType<typeof recordSchema>>>;

/** Parses a record's text. A byte order mark is a fault here, because it is one for the store's owner. */
export function parseRecord(schema: ReturnType<typeof recordSchema>, text: string): Result<Citizen, string> {
  try {
    const parsed = schema.safeParse(JSON.parse(text));
    return parsed.success ? ok(parsed.data) : err(parsed.error.issues.slice(0, 3).map(describe).join("; "));
  } catch (thrown) {
    // zod compares the `length` of whatever stands in a string's place, which throws for some objects.
    if (!(thrown instanceof SyntaxError)) return err("an object stands where a text or a list must be");
    return err(text.startsWith("\uFEFF") ? "starts with a byte order mark" : "not JSON");
  }
}

/** Whether `renewalFault` has anything to check. */
export function hasRenewalKeys({ chapters, outline, renewing }: Citizen): boolean {
  return (chapters ?? outline ?? renewing) !== undefined;
}

/** The first broken rule between the keys that describe a renewed session. */
export async function renewalFault(record: Citizen): Promise<string | null> {
  const { createHash } = await import("node:crypto");
  const sha = (text: string): string => createHash("sha256").update(text).digest("hex");
  const { backend, nativeSessionId, chapters, outline, renewing } = record;
  const ids = claimedIds(record);
  if (backend !== "pi") return "chapters, outline and renewing need backend pi";
  if (!chapters !== !outline) return "chapters and outline must come together";
  if (outline && outline.forNativeSessionId !== nativeSessionId) return "outline is for another session";
  if (outline && outline.sha !== sha(outline.body)) return "outline.sha does not match its body";
  if (renewing && renewing.from !== nativeSessionId) return "renewing.from is another session";
  if (renewing && renewing.outlineSha !== sha(renewing.outline))
    return "renewing.outlineSha does not match its outline";
  return new Set(ids).size === ids.length ? null : "a native id is claimed twice";
}

/** Every native id that the record holds: its own, its earlier chapters' and the one it is moving to. */
export function claimedIds({ nativeSessionId, chapters, renewing }: Citizen): string[] {
  const ids = [nativeSessionId];
  for (const chapter of chapters ?? []) ids.push(chapter.nativeSessionId);
  if (renewing?.to) ids.push(renewing.to);
  return ids;
}

function describe(issue: z.core.$ZodIssue): string {
  const key = issue.path.join(".") || "the record";
  if (issue.code === "unrecognized_keys") return `${key} has the unknown key ${issue.keys[0]?.slice(0, 80)}`;
  if (issue.code === "invalid_type") return `${key} must be of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `${key} must be ${issue.values.join(" or ")}`;
  return issue.code === "too_small" ? `${key} is empty or too small` : `${key} is malformed`;
}
