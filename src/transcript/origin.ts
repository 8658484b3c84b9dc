import type { Header, Parent } from "../harness/harness";
import { parseEntry } from "../harness/json";
import type { TranscriptFile } from "./file";

const LAUNCHED = "You are a fresh visible citizen that entwurf opened";
const TASK_FOLLOWS = "carry out this task:";
const WRAPPED = "Decode the following JSON string literal";

/** How a session began: the first text that a person gave, and the parent that entwurf's launch prompt names. */
export function originOf(file: TranscriptFile, header: Header): { task: string | null; parent: Parent | null } {
  let parent = header.parent ?? null;
  for (const text of firstPrompts(file, header)) {
    const prompt = text.startsWith(WRAPPED) ? unwrap(text) : text;
    if (!prompt.startsWith(LAUNCHED)) return { task: prompt, parent };
    const taskAt = prompt.indexOf(TASK_FOLLOWS);
    const launcher = /\btarget=(\d{8}T\d{6}-[0-9a-f]{6})\b/.exec(taskAt < 0 ? prompt : prompt.slice(0, taskAt))?.[1];
    if (launcher) parent = { id: launcher, evidence: "nonce" };
    // OMP gets its task as the next message.
    if (taskAt >= 0) return { task: prompt.slice(taskAt + TASK_FOLLOWS.length), parent };
  }
  return { task: null, parent };
}

function* firstPrompts(file: TranscriptFile, header: Header): Generator<string> {
  for (const entry of file.head()) {
    for (const event of [...header.decode([entry])].reverse()) {
      if (event.kind === "message" && event.author === "person" && event.text.trim()) yield event.text;
    }
  }
}

function unwrap(text: string): string {
  const { prompt } = parseEntry(`{"prompt":${text.slice(text.indexOf(': "') + 1)}}`);
  return typeof prompt === "string" ? prompt : text;
}
