import { type BuiltFile, DEFAULT_TOKENS, type FullScript, jsonLines, play, textBlocks } from "./script";

/** A transcript, then its side files. */
export type Writer = (script: FullScript) => [BuiltFile, ...BuiltFile[]];

export const slug = (cwd: string): string => cwd.replace(/[^A-Za-z0-9]/g, "-");
const stamp = (at: string): string => at.replace(/[:.]/g, "-");

function piLines({ id, cwd, steps, model, at }: FullScript, before: object[], after: object[]): object[] {
  const message = (body: object): object[] => [{ type: "message", message: body }];
  const assistant = (content: object[], stopReason: string, tokens: number, errorMessage?: string): object[] =>
    message({
      role: "assistant",
      content,
      provider: "acme",
      model,
      usage: { input: 0, cacheRead: tokens },
      stopReason,
      errorMessage,
    });
  const entries = play(steps, {
    user: (text) => message({ role: "user", content: textBlocks(text) }),
    reply: (text, thinking, tokens) =>
      assistant([...(thinking ? [{ type: "thinking", thinking }] : []), ...textBlocks(text)], "stop", tokens),
    call: (calls) =>
      assistant(
        calls.map(({ input, ...call }) => ({ type: "toolCall", ...call, arguments: input })),
        "toolUse",
        DEFAULT_TOKENS,
      ),
    result: (toolCallId, toolName, output) =>
      message({ role: "toolResult", toolCallId, toolName, content: textBlocks(output), isError: false }),
    interrupted: () => assistant([], "aborted", 0),
    failed: (error) => assistant([], "error", 0, error),
  });
  const chain = [...before, ...entries, ...after].map((entry, n) => ({
    ...entry,
    id: `e${n}`,
    parentId: n ? `e${n - 1}` : null,
    timestamp: at,
  }));
  return [{ type: "session", version: 3, id, timestamp: at, cwd }, ...chain];
}

export const writePi: Writer = (script) => {
  const { id, cwd, model, title, at } = script;
  const lines = piLines(
    script,
    [{ type: "model_change", provider: "acme", modelId: model }],
    title ? [{ type: "session_info", name: title }] : [],
  );
  return [{ path: `.pi/agent/sessions/-${slug(cwd)}--/${stamp(at)}_${id}.jsonl`, text: jsonLines(lines) }];
};

export const writeOmp: Writer = (script) => {
  const { id, cwd, model, title = "", at } = script;
  const lines = [{ type: "title", title }, ...piLines(script, [{ type: "model_change", model: `acme/${model}` }], [])];
  return [{ path: `.omp/agent/sessions/${slug(cwd)}/${stamp(at)}_${id}.jsonl`, text: jsonLines(lines) }];
};

export const writeClaude: Writer = ({ id, cwd, steps, model, title, at }) => {
  let messages = 0;
  const user = (content: unknown): object[] => [{ type: "user", message: { role: "user", content } }];
  const assistant = (blocks: object[], stop_reason: string, tokens: number): object[] => {
    const message = {
      id: `msg_${id}_${++messages}`,
      role: "assistant",
      model,
      stop_reason,
      usage: { input_tokens: 0, cache_read_input_tokens: tokens },
    };
    return blocks.map((block) => ({ type: "assistant", message: { ...message, content: [block] } }));
  };
  const entries = play(steps, {
    user,
    reply: (text, thinking, tokens) =>
      assistant([...(thinking ? [{ type: "thinking", thinking }] : []), ...textBlocks(text)], "end_turn", tokens),
    call: (calls) =>
      assistant(
        calls.map((call) => ({ type: "tool_use", ...call })),
        "tool_use",
        DEFAULT_TOKENS,
      ),
    result: (tool_use_id, _name, content) => user([{ type: "tool_result", tool_use_id, content }]),
    interrupted: () => user(textBlocks("[Request interrupted by user]")),
    failed: (error) => [
      {
        type: "assistant",
        isApiErrorMessage: true,
        message: { role: "assistant", model: "<synthetic>", content: textBlocks(error) },
      },
    ],
  });
  const lines = entries.map((entry, n) => ({
    parentUuid: n ? `u${n - 1}` : null,
    isSidechain: false,
    ...entry,
    uuid: `u${n}`,
    timestamp: at,
    cwd,
    sessionId: id,
  }));
  const named = title ? [{ type: "ai-title", aiTitle: title, sessionId: id }] : [];
  return [
    {
      path: `.claude/projects/${slug(cwd)}/${id}.jsonl`,
      text: jsonLines([{ type: "mode", sessionId: id }, ...lines, ...named]),
    },
  ];
};

export const writeCodex: Writer = ({ id, cwd, steps, model, title, at }) => {
  const event = (payload: object): object => ({ type: "event_msg", payload });
  const item = (payload: object): object => ({ type: "response_item", payload });
  const said = (type: string, text: string): object =>
    event({ type: "item_completed", item: { type, content: textBlocks(text) } });
  const used = (input_tokens: number): object => ({
    type: "token_usage_record",
    payload: { model, usage: { input_tokens } },
  });
  const entries = play(steps, {
    user: (text) => [
      event({ type: "task_started" }),
      { type: "turn_context", payload: { model } },
      said("UserMessage", text),
    ],
    reply: (text, thinking, tokens) => [
      ...(thinking ? [item({ type: "reasoning", summary: textBlocks(thinking) })] : []),
      said("AgentMessage", text),
      used(tokens),
      event({ type: "task_complete" }),
    ],
    call: (calls) => [
      ...calls.map(({ id: call_id, name, input }) =>
        item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) }),
      ),
      used(DEFAULT_TOKENS),
    ],
    result: (call_id, _name, output) => [item({ type: "function_call_output", call_id, output })],
    interrupted: () => [event({ type: "turn_aborted" })],
    failed: (message) => [event({ type: "task_complete", error: { message } })],
  });
  const lines = [{ type: "session_meta", payload: { id, timestamp: at, cwd } }, ...entries].map((entry, ordinal) => ({
    timestamp: at,
    ordinal,
    ...entry,
  }));
  const path = `.codex/sessions/${at.slice(0, 10).replaceAll("-", "/")}/rollout-${stamp(at).slice(0, 19)}-${id}.jsonl`;
  return [
    { path, text: jsonLines(lines) },
    ...(title ? [{ path: ".codex/session_index.jsonl", text: jsonLines([{ id, thread_name: title }]) }] : []),
  ];
};

export const writeGemini: Writer = ({ id, cwd, steps, model, title, at }) => {
  let messages = 0;
  let batch: { id: string; toolCalls: { id: string }[] } = { id: "", toolCalls: [] };
  const message = (type: string, content: unknown): { id: string } => ({
    id: `m${++messages}`,
    ...{ timestamp: at, type, content },
  });
  const entries = play(steps, {
    user: (text) => [message("user", [{ text }])],
    reply: (text, thinking, input) => [
      { ...message("gemini", text), thoughts: thinking ? [{ description: thinking }] : [], tokens: { input }, model },
    ],
    call(calls) {
      const toolCalls = calls.map(({ input, ...call }) => ({ ...call, args: input, status: "scheduled" }));
      batch = { ...message("gemini", ""), ...{ tokens: { input: DEFAULT_TOKENS }, model }, toolCalls };
      return [batch];
    },
    result(callId, _name, output) {
      const done = { status: "success", result: [{ functionResponse: { response: { output } } }] };
      batch = {
        ...batch,
        toolCalls: batch.toolCalls.map((call) => (call.id === callId ? { ...call, ...done } : call)),
      };
      return [batch];
    },
    interrupted: () => [message("info", "Request cancelled.")],
    failed: (error) => [message("error", error)],
  });
  const project = `.gemini/tmp/${slug(cwd)}`;
  const lines = [
    { sessionId: id, projectHash: "0", startTime: at, kind: "main" },
    ...entries,
    ...(title ? [{ $set: { summary: title } }] : []),
  ];
  return [
    { path: `${project}/chats/session-${stamp(at).slice(0, 16)}-${id.slice(0, 8)}.jsonl`, text: jsonLines(lines) },
    { path: `${project}/.project_root`, text: cwd },
  ];
};

export const writeCopilot: Writer = ({ id, cwd, steps, model, title, at }) => {
  const used = (inputTokens: number): object => ({ type: "session.usage_record", data: { usage: { inputTokens } } });
  const entries = play(steps, {
    user: (content) => [{ type: "user.message", data: { content } }],
    reply: (content, reasoningText, tokens) => [
      used(tokens),
      { type: "assistant.message", data: { model, content, reasoningText, toolRequests: [] } },
    ],
    call(calls) {
      const toolRequests = calls.map(({ id: toolCallId, name, input }) => ({ toolCallId, name, arguments: input }));
      return [used(DEFAULT_TOKENS), { type: "assistant.message", data: { model, content: "", toolRequests } }];
    },
    result: (toolCallId, _name, content) => [
      { type: "tool.execution_complete", data: { toolCallId, success: true, result: { content } } },
    ],
    interrupted: () => [{ type: "abort", data: {} }],
    failed: (message) => [{ type: "session.error", data: { message } }],
  });
  const start = {
    type: "session.start",
    data: { sessionId: id, startTime: at, selectedModel: model, context: { cwd } },
  };
  const folder = `.copilot/session-state/${id}`;
  return [
    {
      path: `${folder}/events.jsonl`,
      text: jsonLines([start, ...entries].map((entry) => ({ ...entry, timestamp: at }))),
    },
    {
      path: `${folder}/workspace.yaml`,
      text: `id: ${id}\ncwd: ${/^[\w/.-]+$/.test(cwd) ? cwd : JSON.stringify(cwd)}\nname: ${JSON.stringify(title ?? "")}\n`,
    },
  ];
};

export const writeAntigravity: Writer = ({ id, cwd, steps, model, at }) => {
  const response = (body: object): object[] => [{ source: "MODEL", type: "PLANNER_RESPONSE", model, ...body }];
  const entries = play(steps, {
    user: (text) => [
      { source: "USER_EXPLICIT", type: "USER_INPUT", content: `<USER_REQUEST>\n${text}\n</USER_REQUEST>` },
    ],
    reply: (content, thinking) => response({ content, thinking }),
    call: (calls) => response({ tool_calls: calls.map(({ name, input }) => ({ name, args: input })) }),
    result: (_id, _name, content) => [{ source: "MODEL", type: "GENERIC", content }],
    // No public file shows how either is written.
    interrupted: () => [],
    failed: () => [],
  });
  const home = ".gemini/antigravity-cli";
  return [
    {
      path: `${home}/brain/${id}/.system_generated/logs/transcript.jsonl`,
      text: jsonLines(entries.map((entry, step_index) => ({ step_index, created_at: at, ...entry }))),
    },
    { path: `${home}/history.jsonl`, text: jsonLines([{ workspace: cwd, conversationId: id }]) },
  ];
};
