import { DEFAULT_TOKENS, jsonLines, play, replyBlocks, slug, textBlocks, type Writer } from "./writer";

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
    reply: (text, thinking, tokens) => assistant(replyBlocks(text, thinking), "end_turn", tokens),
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
