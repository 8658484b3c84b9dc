import { DEFAULT_TOKENS, jsonLines, play, type Writer } from "./writer";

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
