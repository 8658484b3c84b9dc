import { DEFAULT_TOKENS, jsonLines, play, slug, stamp, type Writer } from "./writer";

type Message = { readonly id: string } & Record<string, unknown>;

export const writeGemini: Writer = ({ id, cwd, steps, model, title, at }) => {
  let messages = 0;
  let batch: Message & { toolCalls: { id: string }[] } = { id: "", toolCalls: [] };
  const message = (type: string, content: unknown): Message => ({ id: `m${++messages}`, timestamp: at, type, content });
  const entries = play(steps, {
    user: (text) => [message("user", [{ text }])],
    reply: (text, thinking, input) => [
      { ...message("gemini", text), thoughts: thinking ? [{ description: thinking }] : [], tokens: { input }, model },
    ],
    call(calls) {
      const toolCalls = calls.map(({ input, ...call }) => ({ ...call, args: input, status: "scheduled" }));
      batch = { ...message("gemini", ""), tokens: { input: DEFAULT_TOKENS }, model, toolCalls };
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
