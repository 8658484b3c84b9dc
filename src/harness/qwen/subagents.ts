// All subagents of a session lie in one folder, and a `.meta.json` beside each says whose it is and how it ended.

import { basename, join } from "node:path";
import type { Event } from "../../format/events";
import { filesInOptional } from "../../source/folders";
import { asObject, asText, type Entry } from "../../source/json";
import type { Scope } from "../../system/scope";
import { modelNamed } from "../events";
import { sideFile } from "../facts";
import { placeOf, SUBAGENT_FILE } from "./paths";

export function readMeta(path: string, scope: Scope): Entry {
  return sideFile(`${path.replace(/\.jsonl$/, "")}.meta.json`, scope);
}

export function subagentsOf(path: string, nativeId: string, scope: Scope): string[] {
  const place = placeOf(path);
  if (!place) return [];
  const folder = join(place.project, "subagents", place.sessionId);
  const wanted = SUBAGENT_FILE.test(basename(path)) ? nativeId : null;
  return scope
    .once(`subagents in ${folder}`, () => filesInOptional(scope, folder, SUBAGENT_FILE))
    .filter((each) => asText(readMeta(each, scope).parentAgentId) === wanted);
}

/** A subagent's own lines name no model. */
export function modelOf(meta: Entry): string | null {
  return asText(meta.model) ?? asText(asObject(meta.persistedCliFlags).model);
}

/** Nor do they show that it was stopped, or that it failed. */
export function subagentStatus(meta: Entry): Event[] {
  const events = modelNamed(modelOf(meta));
  if (meta.status === "failed") events.push({ kind: "turn-end", outcome: "failed", error: asText(meta.lastError) });
  else if (meta.status === "cancelled" || meta.status === "paused") events.push({ kind: "exit" });
  return events;
}
