// Who gave a `turn.prompt` or a `turn.steer`, and what they said.

import type { Event } from "../../format/events";
import { asObject, asText, blocksOf, type Entry, textOf } from "../../source/json";
import { agentNotice } from "../events";

const REMINDER = /^\s*<system-reminder>/;
const SILENT_ORIGINS = new Set<unknown>([
  "injection",
  "retry",
  "compaction_summary",
  "hook_result",
  "skill_activation",
]);

/** Whether a person gave it. These are the turns that `/undo` counts. */
export function isTyped({ origin, trigger, promptId, input }: Entry): boolean {
  const isRetry = trigger === "continue" || (trigger === undefined && !promptId && blocksOf(input).length === 0);
  const { kind = "user", trigger: cause } = asObject(origin);
  return !isRetry && (kind === "user" || cause === "user-slash");
}

/** None for what the harness says only to keep the model going. */
export function messageOf(entry: Entry): Event[] {
  const origin = asObject(entry.origin);
  // A skill's body is a part before the typed one, marked with its source.
  const parts = blocksOf(entry.input).filter(({ meta }) => asObject(meta).source !== "skill activation");
  const text = textOf(parts, REMINDER);
  const at = entry.time;
  if (isTyped(entry)) return [{ kind: "message", author: "person", text: commandIn(origin) ?? text, at }];
  const isSilent =
    SILENT_ORIGINS.has(origin.kind) ||
    entry.trigger === "continue" ||
    (origin.kind === "system_trigger" && origin.name !== "subagent");
  return isSilent ? [] : [agentNotice(text, at)];
}

function commandIn({ kind, skillName, skillArgs, pluginId, commandName, commandArgs }: Entry): string | null {
  if (kind === "skill_activation") return `/skill:${asText(skillName) ?? ""} ${asText(skillArgs) ?? ""}`.trim();
  if (kind !== "plugin_command") return null;
  return `/${asText(pluginId) ?? ""}:${asText(commandName) ?? ""} ${asText(commandArgs) ?? ""}`.trim();
}
