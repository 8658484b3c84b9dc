import {
  DEFAULT_TOKENS,
  type FullScript,
  jsonLines,
  play,
  replyBlocks,
  slug,
  stamp,
  textBlocks,
  type Writer,
} from "./writer";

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
    reply: (text, thinking, tokens) => assistant(replyBlocks(text, thinking), "stop", tokens),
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
  // In pi's order of keys, which readers that look at a line's start depend on for their speed.
  const chain = [...before, ...entries, ...after].map(({ type, ...rest }: { type?: string }, n) => ({
    type,
    id: `e${n}`,
    parentId: n ? `e${n - 1}` : null,
    timestamp: at,
    ...rest,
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
