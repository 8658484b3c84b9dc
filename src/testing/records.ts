import { createHash } from "node:crypto";
import type { Citizen } from "../entwurf/record-schema";
import { type BuiltFile, DEFAULT_TIME } from "./script";

/**
 * The keys of a record. A chapter may be just its native id, and a renewal just the keys that matter to the test.
 * @public
 */
export type RecordFields = Pick<Citizen, "gardenId" | "nativeSessionId"> &
  Partial<Omit<Citizen, "chapters" | "renewing">> & {
    readonly chapters?: readonly (string | NonNullable<Citizen["chapters"]>[number])[] | undefined;
    readonly renewing?: Partial<NonNullable<Citizen["renewing"]>> | undefined;
  };

const OUTLINE = "What happened so far.";

/**
 * A well-formed garden id. Each `serial` from 0 to 16,777,215 gives another, and they sort as their serials do.
 * @public
 */
export function buildGardenId(serial: number, at: string = DEFAULT_TIME): string {
  return `${at.slice(0, 19).replace(/[-:]/g, "")}-${serial.toString(16).padStart(6, "0")}`;
}

/**
 * A record of entwurf's store, with defaults for the keys that are left out. `chapters` get the `outline` that must
 * come with them, and `renewing` its token and checksum. What you give is written as it is, valid or not.
 * @public
 */
export function buildRecord(fields: RecordFields): BuiltFile {
  const { gardenId, nativeSessionId, chapters, renewing } = fields;
  const record = {
    schemaVersion: 3,
    backend: "pi",
    cwd: "/",
    model: null,
    transcriptPath: null,
    createdAt: DEFAULT_TIME,
    recordUpdatedAt: DEFAULT_TIME,
    ...(chapters && { outline: outlineFor(nativeSessionId) }),
    ...fields,
    ...(Array.isArray(chapters) && {
      chapters: chapters.map((each) => (typeof each === "string" ? chapter(each) : each)),
    }),
    ...(renewing && { renewing: { ...renewalFrom(nativeSessionId, renewing.outline ?? OUTLINE), ...renewing } }),
  };
  return { path: `.pi/agent/meta-sessions/${gardenId}.meta.json`, text: `${JSON.stringify(record, null, 2)}\n` };
}

function chapter(nativeSessionId: string): object {
  return { nativeSessionId, transcriptPath: null, model: null, startedAt: DEFAULT_TIME, endedAt: DEFAULT_TIME };
}

function outlineFor(forNativeSessionId: string): object {
  return { body: OUTLINE, sha: sha256(OUTLINE), forNativeSessionId, writtenAt: DEFAULT_TIME };
}

function renewalFrom(from: string, outline: string): object {
  const owner = { pid: 2, startKey: "start" };
  return {
    from,
    to: null,
    token: "0".repeat(32),
    outlineSha: sha256(outline),
    outline,
    owner,
    startedAt: DEFAULT_TIME,
  };
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
