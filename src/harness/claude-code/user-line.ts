// Claude Code writes nearly everything that is no reply as a `user` line. This tells them apart.

import { isDoorbell } from "../../entwurf/mail";
import { asObject, asText, blocksOf, type Entry, textOf } from "../../source/json";
import type { Prompter } from "../events";
import { commandIn, teammateText, typedText } from "./text";

/** What somebody says to the model. `isTask` marks an agent's text that a session can be started for. */
export interface Prompt {
  readonly kind: "prompt";
  readonly author: Prompter;
  readonly text: string;
  readonly isTask?: boolean;
}

/**
 * - `command`: a built-in command or `!command`, of which only the lines after it show whether it starts a turn.
 * - `caveat` comes before such a command, and `output` after it.
 * - `goal`: `/goal` has set its Stop hook. `feedback`: a Stop hook sends the model back to work.
 * - `context`: anything else that the harness injects.
 */
export type UserLine =
  | Prompt
  | { readonly kind: "command"; readonly text: string }
  | { readonly kind: "results" | "summary" | "interrupt" | "caveat" | "output" | "goal" | "feedback" | "context" };

const INTERRUPT = /^(?:\[Request interrupted by user|Operation stopped by hook(?::|$))/;
const COMMAND = /^<(?:command-name|bash-input)>/;
const OUTPUT = /^(?:<(?:local-command-|bash-std|user-memory-input>)|Unknown (?:slash command|skill): \S+$)/;
const CAVEAT = /^(?:<local-command-caveat>|Caveat: The messages below)/;
// 2.0 announces a skill that the model called as if it had been typed.
const SKILL_NOTICE = /^<command-message>The "[^"]+" skill is /;
const FROM_TEAMMATE = /^(?:Another Claude session sent a message[^\n]*\n\s*)?<teammate-message\b/;
// For versions that write no `origin`.
const FROM_AGENT = /^<(?:task-notification|cross-session-message|channel|tick)[\s>]/;
const PERSONAL_TURNS = new Set<unknown>([undefined, "human", "sdk", "unknown"]);

/** For a `user` line, or a `system` line that holds a local command. */
export function userLine(entry: Entry, isSubagent: boolean): UserLine {
  const content = entry.type === "system" ? entry.content : asObject(entry.message).content;
  if (blocksOf(content).some(({ type }) => type === "tool_result")) return { kind: "results" };
  if (entry.isCompactSummary === true) return { kind: "summary" };
  const text = typedText(content);
  if (entry.promptStopEndsTurn === true || (entry.origin === undefined && isInterrupt(text)))
    return { kind: "interrupt" };
  if (COMMAND.test(text)) return { kind: "command", text: commandIn(text) };
  if (OUTPUT.test(text) || entry.type === "system") return { kind: "output" };
  if (isInjected(entry, text)) return injectedLine(entry, textOf(content), isSubagent);
  const hasAttachment = blocksOf(content).some(({ type }) => type === "image" || type === "document");
  if (!text && !hasAttachment && !isFromAgent(entry)) return injectedLine(entry, textOf(content), isSubagent);
  return promptOf(entry, isFromAgent(entry) ? text || textOf(content) : text, isSubagent);
}

/** `signs` is the line, or the attachment, that holds the text. */
export function promptOf(signs: Entry, text: string, isSubagent: boolean): Prompt {
  if (FROM_TEAMMATE.test(text)) {
    return { kind: "prompt", author: "agent", text: teammateText(text), isTask: text.startsWith("<") };
  }
  const origin = asObject(signs.origin);
  const seemsSent = signs.origin === undefined && (isSubagent || FROM_AGENT.test(text));
  const isAgent = isFromAgent(signs) || seemsSent || isDoorbell(text);
  const said = asText(origin.body) ?? (text.startsWith("<command-message>") ? commandIn(text) : text);
  // An approved plan can be carried into a fresh session, whose first prompt the harness words.
  return { kind: "prompt", author: isAgent ? "agent" : "person", text: said, isTask: "planContent" in signs };
}

export function isInterrupt(text: string): boolean {
  return INTERRUPT.test(text);
}

/** Whether a line, or a queued command, says that no person sent it. */
export function isFromAgent({ origin, turnOrigin, promptSource, commandMode }: Entry): boolean {
  const kind = asObject(origin).kind;
  if (kind !== undefined) return kind !== "human";
  return !PERSONAL_TURNS.has(turnOrigin) || promptSource === "system" || commandMode === "task-notification";
}

// A `rowSource` of `local` is no such sign: the prompt of `claude -p` has it too.
function isInjected({ isMeta, sourceToolUseID, rowSource, turnOrigin }: Entry, text: string): boolean {
  if (isMeta === true || sourceToolUseID !== undefined || SKILL_NOTICE.test(text)) return true;
  return turnOrigin === undefined && (rowSource === "harness" || rowSource === "hook");
}

function injectedLine(entry: Entry, text: string, isSubagent: boolean): UserLine {
  if (CAVEAT.test(text)) return { kind: "caveat" };
  if (text.startsWith("A session-scoped Stop hook is now active")) return { kind: "goal" };
  if (entry.hookFeedback !== undefined || /^\w+ hook feedback:/.test(text)) return { kind: "feedback" };
  // A wake-up or another session's message, and the body of a skill that runs as a subagent.
  const isSent = isFromAgent(entry) && entry.turnCompanion !== true;
  return isSent || (isSubagent && entry.parentUuid === null) ? promptOf(entry, text, isSubagent) : { kind: "context" };
}
