// What single lines of Copilot's event log say.

import { type Event, modelAndUsage } from "../../format/events";
import { asCount, asObject, asText, type Entry } from "../../source/json";
import type { Prompter } from "../events";

/** The subagent that a line belongs to. Older versions name only the call that started it. */
export function subagentOf({ agentId, data }: Entry): string | null {
  return asText(agentId) ?? asText(asObject(data).parentToolCallId);
}

/** `null` for context that Copilot injects: a skill, instructions, or autopilot's "go on". */
export function authorOf({ source, content, isAutopilotContinuation }: Entry): Prompter | null {
  if (isAutopilotContinuation || asText(content)?.startsWith("<skill-context")) return null;
  const kind = asText(source)?.split("-", 1)[0] ?? "user";
  if (kind === "user" || kind === "command") return "person";
  return kind === "agent" || kind === "schedule" ? "agent" : null;
}

/** Whether a `session.resume` leaves behind whatever was running. */
export function isFreshStart({ sessionWasActive, continuePendingWork, alreadyInUse }: Entry): boolean {
  return !sessionWasActive && !continuePendingWork && !alreadyInUse;
}

/** The model, the size of the context and the git branch, for whichever of them a line has. */
export function settingsIn(type: unknown, body: Entry): Event[] {
  switch (type) {
    case "assistant.message":
    case "tool.execution_complete":
      return modelAndSize(body.model, 0);
    case "session.start":
      return modelAndSize(body.selectedModel, 0);
    case "session.resume":
      return [...modelAndSize(body.selectedModel, 0), ...branchOf(asObject(body.context))];
    case "session.context_changed":
      return branchOf(body);
    case "session.model_change":
      return modelAndSize(body.newModel, 0);
    case "session.auto_mode_resolved":
      return modelAndSize(body.chosenModel, 0);
    case "session.usage_record":
      return modelAndSize(null, asObject(body.usage).inputTokens);
    case "session.compaction_complete":
      return body.success === false ? [] : modelAndSize(null, body.postCompactionTokens);
    // 1.0.78 records the size only here.
    case "session.shutdown":
      return modelAndSize(body.currentModel, body.currentTokens);
    default:
      return [];
  }
}

function modelAndSize(model: unknown, tokens: unknown): Event[] {
  return modelAndUsage(model === "auto" ? null : asText(model), null, asCount(tokens));
}

// A move is written twice: first without its git context.
function branchOf({ cwd, branch, pendingGitContext }: Entry): Event[] {
  return cwd && !pendingGitContext ? [{ kind: "branch", text: asText(branch) ?? "" }] : [];
}
