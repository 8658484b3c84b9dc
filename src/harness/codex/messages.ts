// Who said what, behind the wrappers that Codex and its editors put around a message.

import { asCount, asObject, asObjects, asText, between, type Entry, parseEntry, textOf } from "../../source/json";
import type { Prompter } from "../events";

// The oldest rollouts have no other sign of the context that is sent in the user's name.
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_(?:instructions|action|shell_command)|turn_aborted|skill|subagent_notification|hook_prompt|codex_internal_context|\/?image)\b)/;
const EDITOR_CONTEXT = /^\s*(?:#|<[a-z])/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:[ \t]*/m;
const PAYLOAD_HEADING = /^Message Type: .*\n(?:.+\n){0,4}?Payload:\n?/;

interface Said {
  readonly author: Prompter;
  readonly text: string;
}

/** The text of a message, in any of its forms. */
export function messageText(body: Entry): string {
  return asText(body.message) ?? asText(body.text) ?? textOf(body.content);
}

/** A user's response item without its injected blocks; empty if there are no others. */
export function unmarkedPrompt({ content }: Entry): string {
  return textOf(content, INJECTED);
}

/** What was typed, where `text` is what Codex took for a prompt. */
export function whoSaid(text: string): Said {
  const notice = noticeIn(text);
  if (notice !== null) return { author: "agent", text: notice };
  const replies = wrappedIn(text, "send_user_message_question_reply");
  const answers = asObjects(replies && parseEntry(`{"list":${replies}}`).list).flatMap(
    ({ answer }) => asText(answer) ?? [],
  );
  return { author: "person", text: answers.join("\n") || withoutEditorContext(text) };
}

/** What another thread, a subagent or an automation says in the user's name, else `null`. */
export function noticeIn(text: string): string | null {
  const delegation = wrappedIn(text, "codex_delegation");
  if (delegation !== null) return between(delegation, "input") ?? delegation;
  const heartbeat = wrappedIn(text, "heartbeat");
  if (heartbeat !== null) return between(heartbeat, "instructions") ?? heartbeat;
  return wrappedIn(text, "subagent_notification");
}

/** A message between the agents of one tree. A parent's is encrypted, which leaves nothing. */
export function agentPayload({ content }: Entry): string {
  return textOf(content).replace(PAYLOAD_HEADING, "");
}

/** Whether the input announces that the next `thread_goal_updated` holds a person's words. */
export function announcesGoal(text: string): boolean {
  return /^<codex_internal_context source="user_goal">\s*User set the goal:/.test(text);
}

/** The objective that a person has just set. The event is also written when a goal is paused, resumed or charged. */
export function newObjective(body: Entry, isAnnounced: boolean): string | null {
  const { objective, status = "active", tokensUsed, createdAt, updatedAt } = asObject(body.goal);
  const isFresh = !body.turnId && status === "active" && asCount(tokensUsed) === 0 && createdAt === updatedAt;
  return isAnnounced || isFresh ? asText(objective) : null;
}

function withoutEditorContext(text: string): string {
  const heading = EDITOR_CONTEXT.test(text) ? REQUEST_HEADING.exec(text) : null;
  return heading ? text.slice(heading.index + heading[0].length).trim() : text;
}

function wrappedIn(text: string, tag: string): string | null {
  return text.trimStart().startsWith(`<${tag}>`) ? between(text, tag) : null;
}
