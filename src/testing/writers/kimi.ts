import { DEFAULT_TOKENS, jsonLines, play, slug, textBlocks, type Writer } from "./writer";

export const writeKimi: Writer = ({ id, cwd, steps, model, title, at }) => {
  const time = Date.parse(at);
  let responses = 0;
  const loop = (type: string, event: object): object => ({
    type: "context.append_loop_event",
    event: { type, ...event },
  });
  const response = (tokens: number): object[] => [
    loop("step.begin", { uuid: `${id}-${++responses}` }),
    { type: "usage.record", model, usage: { inputOther: 0, inputCacheRead: tokens }, usageScope: "turn" },
  ];
  const entries = play(steps, {
    user: (text) => [{ type: "turn.prompt", input: textBlocks(text), origin: { kind: "user" } }],
    reply: (text, think, tokens) => [
      ...response(tokens),
      ...(think ? [loop("content.part", { part: { type: "think", think } })] : []),
      loop("content.part", { part: { type: "text", text } }),
      loop("step.end", { finishReason: "end_turn", model }),
      { type: "turn.ended", reason: "completed" },
    ],
    call: (calls) => [
      ...response(DEFAULT_TOKENS),
      ...calls.map(({ id: toolCallId, name, input }) => loop("tool.call", { toolCallId, name, args: input })),
    ],
    result: (toolCallId, _name, output) => [loop("tool.result", { toolCallId, result: { output } })],
    interrupted: () => [{ type: "turn.ended", reason: "cancelled" }],
    failed: (message) => [{ type: "turn.ended", reason: "failed", error: { message } }],
  });
  const lines = [
    { type: "metadata", protocol_version: "1.5", created_at: time },
    ...[{ type: "profile.bind", modelAlias: model }, ...entries].map((entry) => ({ ...entry, time })),
  ];
  const folder = `.kimi-code/sessions/wd${slug(cwd)}/${id}`;
  return [
    { path: `${folder}/agents/main/wire.jsonl`, text: jsonLines(lines) },
    { path: `${folder}/state.json`, text: JSON.stringify({ id, version: 2, cwd, title, createdAt: time }) },
  ];
};
