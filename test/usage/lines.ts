// Lines that hold tokens, in the shapes that the harnesses write. A request is told by its output.
import { MemorySystem } from "../../src/testing";

export const NOW = Date.parse("2027-01-02T12:00:00Z");
export const minutesAgo = (minutes: number): string => new Date(NOW - minutes * 60_000).toISOString();
export const uuid = (digit: number): string => `${String(digit).repeat(8)}-0000-4000-8000-000000000000`;
/** A version 7 UUID, which starts with its time. */
export function uuidAt(minutes: number): string {
  const time = (NOW - minutes * 60_000).toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-000000000000`;
}

/** How a file is saved. Only the first is read from its bytes; the others must be parsed, and give the same. */
export const SAVES: [string, (entries: readonly object[]) => string][] = [
  ["as written", (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")],
  [
    "with spaces",
    (entries) => entries.map((entry) => `${JSON.stringify(entry, null, 1).replaceAll("\n", "")}\n`).join(""),
  ],
  [
    "with a BOM, CRLF and blank lines",
    (entries) => `\uFEFF${entries.map((entry) => JSON.stringify(entry)).join("\r\n\r\n")}`,
  ],
];

/** A home to which sessions are added, each written later than the one before. */
export class Home {
  readonly system = new MemorySystem({ nowMs: NOW });
  private files = 0;

  constructor(private readonly save = SAVES[0]?.[1] ?? String) {}

  add(path: string, entries: readonly object[], modifiedMs = NOW - 1000 + this.files++): string {
    return this.system.addFile(path, this.save(entries), modifiedMs);
  }

  claude(
    id: string,
    entries: readonly object[],
    { cwd = "/app", agentId = "", modifiedMs = NOW - 1000 + this.files++ } = {},
  ): string {
    const path = `.claude/projects/-app/${id}${agentId ? `/subagents/agent-${agentId}` : ""}.jsonl`;
    const prompt = { type: "user", message: { role: "user", content: "go" }, timestamp: minutesAgo(99) };
    const side = { isSidechain: agentId !== "", ...(agentId && { agentId }) };
    return this.add(
      path,
      [prompt, ...entries].map((entry) => ({ ...side, ...entry, cwd, sessionId: id })),
      modifiedMs,
    );
  }

  codex(id: string, meta: object, entries: readonly object[], suffix = ""): string {
    const path = `.codex/sessions/2027/01/02/rollout-2027-01-02T10-00-00-${id}${suffix}.jsonl`;
    return this.add(path, [codex.line("session_meta", { id, cwd: "/app", ...meta }, 30), ...entries]);
  }

  pi(id: string, header: object, entries: readonly object[]): string {
    const session = { type: "session", version: 3, id, timestamp: minutesAgo(99), cwd: "/app", ...header };
    return this.add(`.pi/agent/sessions/--app--/2027-01-02T10-00-00-000Z_${id}.jsonl`, [session, ...entries]);
  }

  copilot(id: string, entries: readonly object[]): string {
    const start = copilot.event(
      "session.start",
      { sessionId: id, startTime: minutesAgo(30), context: { cwd: "/app" } },
      id,
    );
    return this.add(`.copilot/session-state/${id}/events.jsonl`, [start, ...entries]);
  }
}

export const claude = {
  usage: (output: number, hour = 0) => ({
    input_tokens: 10,
    cache_creation_input_tokens: 4000,
    cache_read_input_tokens: 300,
    output_tokens: output,
    cache_creation: { ephemeral_1h_input_tokens: hour, ephemeral_5m_input_tokens: 0 },
  }),
  reply: (id: string, output: number, { minutes = 5, model = "claude-opus-4-5", hour = 0, input = {} } = {}) => ({
    message: {
      id,
      type: "message",
      role: "assistant",
      model,
      content: [{ type: "tool_use", id: "t", name: "Probe", input }],
      stop_reason: null,
      usage: claude.usage(output, hour),
    },
    type: "assistant",
    timestamp: minutesAgo(minutes),
  }),
};

export const codex = {
  line: (type: string, payload: object, minutes = 5) => ({ timestamp: minutesAgo(minutes), type, payload }),
  usage: (requests: number, output: number) => ({
    input_tokens: 100 * requests,
    cached_input_tokens: 40 * requests,
    output_tokens: output,
    reasoning_output_tokens: 1,
  }),
  turn: (minutes: number, model = "gpt-5.4") => codex.line("turn_context", { turn_id: uuidAt(minutes), model }),
  /** The running total after so many requests, of which the last gave `output`. */
  count(requests: number, output: number, minutes = 5) {
    const info = {
      total_token_usage: codex.usage(requests, 1000 * requests),
      last_token_usage: codex.usage(1, output),
    };
    return codex.line("event_msg", { type: "token_count", info }, minutes);
  },
  record: (thread_id: string, output: number) =>
    codex.line("token_usage_record", {
      thread_id,
      response_id: `r${output}`,
      model: "gpt-5.4",
      usage: codex.usage(1, output),
    }),
};

export const pi = {
  usage: (output: number, total = 0) => ({
    input: 10,
    output,
    cacheRead: 30,
    cacheWrite: 20,
    totalTokens: 60 + output,
    cost: { total },
  }),
  entry: (type: string, id: string, fields: object, minutes = 5) => ({
    type,
    id,
    parentId: null,
    timestamp: minutesAgo(minutes),
    ...fields,
  }),
  reply(id: string, output: number, minutes = 5, dollars = 0) {
    const model = { api: "anthropic-messages", provider: "anthropic", model: "claude-opus-4-5" };
    return pi.entry(
      "message",
      id,
      { message: { role: "assistant", content: [], ...model, usage: pi.usage(output, dollars) } },
      minutes,
    );
  },
};

export const copilot = {
  event: (type: string, data: object, id: string, minutes = 5) => ({ type, data, id, timestamp: minutesAgo(minutes) }),
  usage: (output: number, requests = 1) => ({
    inputTokens: 100 * requests,
    outputTokens: output,
    cacheReadTokens: 30,
    cacheWriteTokens: 20,
  }),
  record(sourceSessionId: string, output: number) {
    const usage = { model: "gpt-4.1", cost: 9, ...copilot.usage(output), accounting: { sourceSessionId } };
    return copilot.event("session.usage_record", { usage }, `record${output}`);
  },
  replies: (count: number) =>
    Array.from({ length: count }, () => copilot.event("assistant.message", { content: "ok" }, "m")),
  exit(count: number, output: number) {
    const modelMetrics = { "gpt-4.1": { requests: { count }, usage: copilot.usage(output, count) } };
    return copilot.event("session.shutdown", { modelMetrics }, `exit${output}`);
  },
};
