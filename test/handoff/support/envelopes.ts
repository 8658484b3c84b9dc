// Headless output in each host's form, cut down to the fields that matter. Each good turn calls one tool first.

export const SESSION = "0f6b2a54-91c3-4d7e-8a10-5be2c7d94f33";
export const ANSWER = "Port 3000 is taken.";
export const REFUSAL = "The credit is used up";

const usage = { input_tokens: 41, output_tokens: 9 };
const piUsage = { input: 20, output: 4, cost: { total: 0.25 } };

interface Envelopes {
  readonly cli: string;
  readonly good: readonly object[];
  readonly refused: readonly object[];
}

export const ENVELOPES = {
  "claude-code": {
    cli: "claude",
    good: [
      { type: "system", subtype: "init" },
      {
        type: "assistant",
        message: { model: "big", content: [{ type: "tool_use", name: "Bash", input: { command: "ss" } }] },
      },
      { type: "assistant", message: { model: "big", content: [{ type: "text", text: ANSWER }] } },
      { type: "assistant", parent_tool_use_id: "t1", message: { model: "helper", content: [] } },
      {
        is_error: false,
        result: ANSWER,
        session_id: SESSION,
        usage,
        total_cost_usd: 0.5,
        num_turns: 2,
        type: "result",
      },
    ],
    refused: [{ type: "result", subtype: "success", is_error: true, result: REFUSAL }],
  },
  codex: {
    cli: "codex",
    good: [
      { type: "thread.started", thread_id: SESSION },
      { type: "item.completed", item: { type: "error", message: "A feature is off" } },
      { type: "error", message: "Reconnecting 1/5" },
      { type: "item.completed", item: { type: "agent_message", text: "Looking." } },
      { type: "item.completed", item: { type: "command_execution", command: "ss" } },
      { type: "item.completed", item: { type: "agent_message", text: ANSWER } },
      { type: "turn.completed", usage },
    ],
    refused: [{ type: "turn.failed", error: { message: REFUSAL } }],
  },
  gemini: {
    cli: "gemini",
    good: [
      { type: "init", session_id: SESSION, model: "auto" },
      { type: "message", role: "user", content: "Why?" },
      { type: "message", role: "assistant", content: "Looking." },
      { type: "tool_use", tool_name: "run_shell_command", parameters: { command: "ss" } },
      { type: "message", role: "assistant", content: ANSWER.slice(0, 5) },
      { type: "message", role: "assistant", content: ANSWER.slice(5) },
      {
        type: "result",
        status: "success",
        stats: { ...usage, models: { big: usage, helper: { ...usage, input_tokens: 3 } } },
      },
    ],
    refused: [{ type: "result", status: "error", error: { message: REFUSAL } }],
  },
  pi: {
    cli: "pi",
    good: [
      { type: "session", id: SESSION },
      { type: "message_end", message: { role: "system", content: "" } },
      {
        type: "message_end",
        message: {
          role: "assistant",
          stopReason: "toolUse",
          usage: piUsage,
          content: [{ type: "toolCall", name: "bash", arguments: { command: "ss" } }],
        },
      },
      {
        type: "message_end",
        message: {
          role: "assistant",
          model: "big",
          stopReason: "stop",
          usage: piUsage,
          content: [{ type: "text", text: ANSWER }],
        },
      },
      { type: "agent_end" },
    ],
    refused: [
      {
        type: "message_end",
        message: { role: "assistant", stopReason: "error", errorMessage: REFUSAL, usage: piUsage, content: [] },
      },
    ],
  },
  copilot: {
    cli: "copilot",
    good: [
      {
        type: "assistant.message",
        data: { content: "", toolRequests: [{ name: "bash", arguments: { command: "ss" } }] },
      },
      { type: "assistant.message", data: { content: ANSWER, model: "big" } },
      { type: "assistant.message", agentId: "a1", data: { content: "A subagent speaks.", model: "helper" } },
      { type: "result", sessionId: SESSION, exitCode: 0 },
    ],
    refused: [
      { type: "session.error", data: { message: REFUSAL } },
      { type: "result", sessionId: SESSION, exitCode: 1 },
    ],
  },
} satisfies Record<string, Envelopes>;

export type HostId = keyof typeof ENVELOPES;
export const HOST_IDS = Object.keys(ENVELOPES) as HostId[];

export function jsonLines(events: readonly unknown[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}
