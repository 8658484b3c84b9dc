// What entwurf leaves in a session that it has launched.
import type { Parent } from "../format/reader";
import { parseEntry } from "../source/json";

const LAUNCHED = "You are a fresh visible citizen that entwurf opened";
const TASK_FOLLOWS = "carry out this task:";
const WRAPPED = "Decode the following JSON string literal";
const EARLY_NAME = /^\d{8}T\d{6}-[0-9a-f]{6}==[^/=]+\/[^/=]+--[a-z0-9-]+__([a-z0-9_]+)$/;

/** The task in a first prompt, and the parent that a launch prompt names. OMP gets its task as the next message. */
export function readLaunchPrompt(text: string): { task: string | null; launcher: Parent | null } {
  const prompt = text.startsWith(WRAPPED) ? unwrap(text) : text;
  if (!prompt.startsWith(LAUNCHED)) return { task: prompt, launcher: null };
  const taskAt = prompt.indexOf(TASK_FOLLOWS);
  const id = /\btarget=(\d{8}T\d{6}-[0-9a-f]{6})\b/.exec(taskAt < 0 ? prompt : prompt.slice(0, taskAt))?.[1];
  return {
    task: taskAt < 0 ? null : prompt.slice(taskAt + TASK_FOLLOWS.length),
    launcher: id ? { id, evidence: "nonce" } : null,
  };
}

/** The tags at the end of an early entwurf session name. */
export function tagsIn(title: string | null): string[] {
  return EARLY_NAME.exec(title ?? "")?.[1]?.split("_") ?? [];
}

function unwrap(text: string): string {
  const { prompt } = parseEntry(`{"prompt":${text.slice(text.indexOf(': "') + 1)}}`);
  return typeof prompt === "string" ? prompt : text;
}
