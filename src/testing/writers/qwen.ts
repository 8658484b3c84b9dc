import { DEFAULT_TOKENS, jsonLines, play, slug, type Writer } from "./writer";

export const writeQwen: Writer = ({ id, cwd, steps, model, title, at }) => {
  const system = (subtype: string, systemPayload: object): object => ({ type: "system", subtype, systemPayload });
  const telemetry = (name: string, event: object): object =>
    system("ui_telemetry", { uiEvent: { "event.name": `qwen-code.${name}`, model, ...event } });
  const assistant = (parts: object[], tokens: number): object[] => [
    telemetry("api_response", { input_token_count: tokens }),
    { type: "assistant", model, message: { role: "model", parts }, usageMetadata: { promptTokenCount: tokens } },
  ];
  const entries = play(steps, {
    user: (text) => [{ type: "user", provenance: "real_user", message: { role: "user", parts: [{ text }] } }],
    reply: (text, thinking, tokens) =>
      assistant([...(thinking ? [{ text: thinking, thought: true }] : []), { text }], tokens),
    call: (calls) =>
      assistant(
        calls.map(({ input, ...call }) => ({ functionCall: { ...call, args: input } })),
        DEFAULT_TOKENS,
      ),
    result: (callId, name, output) => [
      {
        type: "tool_result",
        message: { role: "user", parts: [{ functionResponse: { id: callId, name, response: { output } } }] },
        toolCallResult: { callId, status: "success" },
      },
    ],
    interrupted: () => [system("turn_result", { state: "cancelled" })],
    failed: (error) => [telemetry("api_error", { error_message: error, status_code: 400 })],
  });
  const lines = [...entries, ...(title ? [system("custom_title", { customTitle: title })] : [])].map((entry, n) => ({
    uuid: `${id}-${n}`,
    parentUuid: n ? `${id}-${n - 1}` : null,
    sessionId: id,
    timestamp: at,
    cwd,
    ...entry,
  }));
  return [{ path: `.qwen/projects/${slug(cwd)}/chats/${id}.jsonl`, text: jsonLines(lines) }];
};
