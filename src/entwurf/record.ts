import type { Citizen } from "./record-schema";
import { fits } from "./record-schema?precompiled";

/**
 * Parses a record's text, or says what is wrong with it. Only a faulty or renewed record takes a promise. A byte order
 * mark is a fault here, because it is one for the store's owner.
 */
export function parseRecord(text: string): Citizen | string | Promise<Citizen | string> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return text.startsWith("\uFEFF") ? "starts with a byte order mark" : "not JSON";
  }
  if (!fits(value)) return import("./record-schema").then(({ recordFault }) => String(recordFault(value)));
  const record = value as Citizen;
  return (record.chapters ?? record.outline ?? record.renewing)
    ? renewalFault(record).then((fault) => fault ?? record)
    : record;
}

/** Every native id that the record holds: its own, its earlier chapters' and the one it is moving to. */
export function claimedIds({ nativeSessionId, chapters, renewing }: Citizen): string[] {
  const ids = [nativeSessionId];
  for (const chapter of chapters ?? []) ids.push(chapter.nativeSessionId);
  if (renewing?.to) ids.push(renewing.to);
  return ids;
}

/** The first broken rule between the keys that describe a renewed session. */
async function renewalFault(record: Citizen): Promise<string | null> {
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
