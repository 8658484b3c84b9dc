// Antigravity is closed source. These rules come from transcripts that other projects have published.
import { join } from "node:path";
import type { Scope } from "../system/scope";
import { modelAndUsage, promptOrMail, type TranscriptEvent } from "./events";
import type { Harness, Header, TranscriptSource } from "./harness";
import { asObjects, asText, between, type Entry, firstOf, parseEntries, parseEntry } from "./json";
import { foldersIn } from "./layout";

const LAYOUT = /^(.+)[\\/]brain[\\/]([^\\/]+)[\\/]\.system_generated[\\/]logs[\\/]/;

export const antigravity: Harness = {
  backend: "antigravity",
  homes: ({ system }) =>
    ["antigravity-cli", "antigravity", "antigravity-ide"].map((name) => join(system.home(), ".gemini", name)),
  *find(home, scope) {
    for (const { path } of foldersIn(scope, join(home, "brain"))) {
      // The short transcript cuts long fields, and the full one is empty on some installs.
      const full = join(path, ".system_generated", "logs", "transcript_full.jsonl");
      yield scope.stat(full)?.size ? full : join(full, "..", "transcript.jsonl");
    }
  },
  open,
  idInPath: (path) => LAYOUT.exec(path)?.[2] ?? null,
  childMark: "INVOKE_SUBAGENT",
  resume: (nativeId) => ["agy", "--conversation", nativeId],
};

// No line holds the id or the cwd: the id is the folder's name.
function open(source: TranscriptSource, scope: Scope): Header | null {
  const [, home, nativeId] = LAYOUT.exec(source.path) ?? [];
  const first = home && firstOf(source.head(), (entry) => entry);
  if (!first || !nativeId || typeof first.step_index !== "number") return null;
  return { nativeId, cwd: workspaces(home, scope).get(nativeId) ?? null, startedAt: asText(first.created_at), decode };
}

function workspaces(home: string, scope: Scope): Map<unknown, string | null> {
  return scope.once(`${home} workspaces`, () => {
    const newest = Object.entries(parseEntry(scope.readText(join(home, "cache", "last_conversations.json"))));
    const history = parseEntries(scope.readText(join(home, "history.jsonl")));
    const cwds = new Map<unknown, string | null>(newest.map(([cwd, id]) => [id, cwd]));
    for (const { conversationId, workspace } of history.reverse()) {
      if (asText(workspace)) cwds.set(conversationId, asText(workspace));
    }
    return cwds;
  });
}

function* decode(entries: Iterable<Entry>): Generator<TranscriptEvent> {
  // Calls have no ids: the results that follow a response answer its calls in order.
  let results: Entry[] = [];
  for (const entry of entries) {
    const { type, source, created_at: at } = entry;
    const text = asText(entry.content) ?? "";
    if (type === "USER_INPUT") yield* promptOrMail(between(text, "USER_REQUEST") ?? text, at);
    else if (type === "PLANNER_RESPONSE") yield* response(entry, text, results.reverse());
    else if (source === "MODEL" || type === "ERROR_MESSAGE") {
      results.push(entry);
      yield { kind: "result", id: null, text, failed: false, at };
      if (type === "INVOKE_SUBAGENT") yield* children(text);
    }
    if (type === "USER_INPUT" || type === "PLANNER_RESPONSE") results = [];
  }
}

function children(text: string): TranscriptEvent[] {
  return [...text.matchAll(/"conversationId":\s*"([\w-]+)"/g)].reverse().map(([, id = ""]) => ({
    kind: "child",
    id,
    evidence: "subagent",
  }));
}

function response(entry: Entry, text: string, results: Entry[]): TranscriptEvent[] {
  const at = entry.created_at;
  const calls = asObjects(entry.tool_calls).map((call, index): TranscriptEvent[] => {
    const name = asText(call.name) ?? "";
    const started: TranscriptEvent = {
      kind: "call",
      id: call,
      name,
      input: call.args,
      asks: name === "ask_question",
      at,
    };
    const result = results[index] ?? results.at(-1);
    if (!result) return [started];
    const failed = result.type === "ERROR_MESSAGE";
    return [{ kind: "result", id: call, text: asText(result.content) ?? "", failed, at }, started];
  });
  // A response with neither text nor calls was seen while waiting for a subagent.
  const end: TranscriptEvent = { kind: "turn-end", outcome: text ? "finished" : "unknown", at };
  return modelAndUsage(asText(entry.model), null, 0).concat(
    calls.length || results.length ? calls.reverse().flat() : end,
    { kind: "message", author: "assistant", text, at },
    { kind: "thinking", text: asText(entry.thinking) ?? "", at },
    { kind: "request", at },
  );
}
