// Gemini writes much as `user` or `gemini` that neither the person nor the model said. This tells which is which.
import { asObject, asObjects, asText, between, blocksOf, type Entry, textOf } from "../../source/json";

/** Types that Gemini never writes, which the branch gives to a line that older or newer ones explain. */
export const TAKEN_BACK = "taken-back";
export const HOOK_FEEDBACK = "hook-feedback";

type UserMeaning = "prompt" | "results" | "continuation" | "shell" | "context";
type ReplyMeaning = "reply" | "summary-reply" | "interruption" | "skill" | "empty" | "filler";

const CONTEXT = new RegExp(
  `^\\s*(?:${[
    "<(?:session_context|hook_context|state_snapshot|scratchpad)>",
    "Here is (?:a summary of changes in )?the user's editor context",
    "User has manually exited Plan Mode\\.",
    "- \\*\\*Workspace Directories:\\*\\*",
  ].join("|")})`,
);
const SHELL = "I ran the following shell command:\n";
const CONTINUATION =
  /^(?:System: (?:Potential loop detected|Please continue)|\[System: |Background execution update:\n)/;
const STEERING = /^User (?:steering update|hints):\n<user_input>/;
const ATTACHED_FILES = "\n--- Content from referenced files ---";
const SUMMARY_REPLY = "Got it. Thanks for the additional context!";
const INTERRUPTION = "[The previous response was interrupted before it completed.]";

export function userMeaning({ content, displayContent }: Entry): UserMeaning {
  if (blocksOf(content).some(({ functionResponse }) => functionResponse)) return "results";
  const [text] = ownTexts(content);
  if (text === undefined) return displayContent || hasMedia(content) ? "prompt" : "context";
  if (text.startsWith(SHELL)) return "shell";
  // A person can type these two words too, but then nothing else was displayed.
  return CONTINUATION.test(text) || (text === "Please continue." && displayContent) ? "continuation" : "prompt";
}

/** A reply that Gemini made up, or copied, has parts for its content and no model. */
export function isSynthetic({ type, model, content }: Entry): boolean {
  return type === "gemini" && !model && Array.isArray(content);
}

export function replyMeaning(message: Entry): ReplyMeaning {
  if (!isSynthetic(message)) return "reply";
  const parts = asObjects(message.content);
  const text = textOf(parts);
  if (text === SUMMARY_REPLY) return isNewSummaryReply(message) ? "summary-reply" : "filler";
  if (text === INTERRUPTION) return "interruption";
  if (parts.length === 1 && asObject(parts[0]?.functionCall).name === "activate_skill") return "skill";
  if (parts.length === 0) return "empty";
  // After a binary file it makes up a thought, and goes on.
  return parts.every(({ thought }) => thought) ? "filler" : "reply";
}

/** The reply that a compaction makes up for its summary. */
export function isSummaryReply({ model, content }: Entry): boolean {
  return !model && textOf(content) === SUMMARY_REPLY;
}

/** Later copies of it gain a list of `thoughts`. */
export function isNewSummaryReply(message: Entry): boolean {
  return message.thoughts === undefined && isSummaryReply(message);
}

export function isPrompt(message: Entry): boolean {
  return message.type === "user" && userMeaning(message) === "prompt";
}

export function isCancel({ type, content }: Entry): boolean {
  return type === "info" && (content === "Request cancelled." || content === "User cancelled the request.");
}

/** The parts of a prompt as they were sent, without context. Copies of it keep these, and lose `displayContent`. */
export function ownTexts(content: unknown): string[] {
  return blocksOf(content).flatMap(({ text }) => (typeof text === "string" && text && !CONTEXT.test(text) ? text : []));
}

/** What the person typed. */
export function typedText({ content, displayContent }: Entry): string {
  const displayed = asText(textOf(displayContent));
  if (displayed) return displayed;
  const text = ownTexts(content).join("\n");
  const filesAt = text.indexOf(ATTACHED_FILES);
  return filesAt < 0 ? text : text.slice(0, filesAt).trimEnd();
}

/** What the person typed while tools ran, which is sent along with their results. */
export function steeringText({ content }: Entry): string | null {
  const hint = ownTexts(content).find((text) => STEERING.test(text));
  return hint ? between(hint, "user_input") : null;
}

/** The messages that a line puts in the place of all others. */
export function snapshotIn({ $set }: Entry): Entry[] | null {
  const { messages } = asObject($set);
  return Array.isArray(messages) ? asObjects(messages) : null;
}

function hasMedia(content: unknown): boolean {
  return blocksOf(content).some(({ inlineData, fileData }) => inlineData ?? fileData);
}
