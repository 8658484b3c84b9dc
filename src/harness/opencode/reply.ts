// A response, which the two versions write alike but for a few names.

import { type Event, modelAndUsage } from "../../format/events";
import { filesInPatch } from "../../format/inputs";
import { asCount, asObject, asObjects, asText, type Entry, textOf } from "../../source/json";
import { replyText, thought } from "../events";

// With these the program asks the model again.
const GOES_ON = ["tool-calls", "unknown", "error"];
const EDIT_TOOLS = ["edit", "write", "multiedit"];
const SHELL_TOOLS = ["bash", "shell"];

export function modelOf(message: Entry): { id: string | null; provider: string | null } {
  const model = asObject(message.model);
  return { id: asText(message.modelID ?? model.id), provider: asText(message.providerID ?? model.providerID) };
}

/** All but the end of its turn. */
export function replyEvents(reply: Entry): Event[] {
  const { created, completed } = asObject(reply.time);
  const { id, provider } = modelOf(reply);
  const tokens = asObject(reply.tokens);
  const cache = asObject(tokens.cache);
  return [
    { kind: "request", at: created },
    ...modelAndUsage(id, provider, asCount(tokens.input) + asCount(cache.read) + asCount(cache.write)),
    ...asObjects(reply.content).flatMap((part) => partEvents(part, created, completed)),
  ];
}

/** The end of the turn, if the reply failed or was the last. */
export function replyEnd(reply: Entry): Event[] {
  const { created, completed } = asObject(reply.time);
  const at = completed ?? created;
  if (reply.error) {
    const { name, type } = asObject(reply.error);
    return name === "MessageAbortedError" || type === "aborted"
      ? [{ kind: "turn-end", outcome: "interrupted", at }]
      : [{ kind: "turn-end", outcome: "failed", error: errorText(reply.error), at }];
  }
  const finish = asText(reply.finish);
  // Some providers say `stop` beside a call, which the program runs all the same.
  const hasCalls = toolsOf(reply).some(({ executed, metadata }) => !executed && !asObject(metadata).providerExecuted);
  return finish && !GOES_ON.includes(finish) && !hasCalls ? [{ kind: "turn-end", outcome: "finished", at }] : [];
}

export function toolsOf(reply: Entry): Entry[] {
  return asObjects(reply.content).filter(({ type }) => type === "tool");
}

export function errorText(error: unknown): string | null {
  const { message, data, name } = asObject(error);
  return asText(error) ?? asText(message) ?? asText(asObject(data).message) ?? asText(name);
}

function partEvents(part: Entry, createdAt: unknown, completedAt: unknown): Event[] {
  if (part.type === "tool") return toolEvents(part, createdAt, completedAt);
  const text = asText(part.text);
  const at = asObject(part.time).start ?? createdAt;
  if (text && part.type === "reasoning") return [thought(text, at)];
  return text && part.type === "text" && !part.synthetic ? [replyText(text, at)] : [];
}

function toolEvents(part: Entry, createdAt: unknown, completedAt: unknown): Event[] {
  const state = asObject(part.state);
  // Its input is still being written.
  if (state.status === "pending" || state.status === "streaming") return [];
  const id = part.callID ?? part.id;
  const name = asText(part.tool ?? part.name) ?? "";
  const input = asObject(state.input);
  const time = asObject(state.time ?? part.time);
  const isRunning = state.status === "running";
  // Version 1 gives a command its metadata only once it is permitted.
  const awaitsPermission = part.tool === "bash" && isRunning && !state.metadata && !completedAt;
  const call: Event = {
    kind: "call",
    id,
    name,
    input,
    asks: name === "question" || awaitsPermission,
    edits: editsOf(name, input),
    at: time.start ?? time.created ?? createdAt,
  };
  if (isRunning) return [call];
  const failed = state.status === "error" || (SHELL_TOOLS.includes(name) && hasFailed(asObject(state.metadata)));
  const text = errorText(state.error) ?? asText(state.output) ?? textOf(state.content);
  return [call, { kind: "result", id, text, failed, at: time.end ?? time.completed ?? completedAt }];
}

// Such a command is still `completed`. Version 1 gives an aborted one a null.
function hasFailed({ exit, signal }: Entry): boolean {
  return (exit !== undefined && exit !== 0) || signal !== undefined;
}

function editsOf(name: string, input: Entry): readonly string[] {
  if (name === "patch" || name === "apply_patch") return filesInPatch(asText(input.patchText) ?? "");
  const path = EDIT_TOOLS.includes(name) ? asText(input.filePath ?? input.path) : null;
  return path ? [path] : [];
}
