import { DEFAULT_TOKENS, play, replyBlocks, textBlocks, type Writer } from "./writer";

/** The manifest names no process, so that nothing but the script decides its state. */
export const writeCline: Writer = ({ id, cwd, steps, model, title, at }) => {
  const modelInfo = { id: model, provider: "acme" };
  const assistant = (content: object[], inputTokens: number): object[] => [
    { role: "assistant", content, modelInfo, metrics: { inputTokens } },
  ];
  const messages = play(steps, {
    user: (text) => [{ role: "user", content: textBlocks(`<user_input mode="act">${text}</user_input>`) }],
    reply: (text, thinking, tokens) => assistant(replyBlocks(text, thinking), tokens),
    call: (calls) =>
      assistant(
        calls.map((call) => ({ type: "tool_use", ...call })),
        DEFAULT_TOKENS,
      ),
    result: (tool_use_id, name, content) => [
      { role: "user", content: [{ type: "tool_result", tool_use_id, name, content }] },
    ],
    interrupted: () => [],
    failed: (error) => [
      { role: "assistant", content: textBlocks(error), metadata: { displayOnly: true, displayRole: "error" } },
    ],
  }).map((message, n) => ({ id: `${id}-${n}`, ...message, ts: Date.parse(at) }));
  const last = steps.at(-1);
  const status = !last || "reply" in last || "end" in last ? "idle" : "running";
  const manifest = {
    version: 1,
    session_id: id,
    started_at: at,
    status,
    provider: "acme",
    model,
    cwd,
    metadata: { title },
  };
  const stem = `.cline/data/sessions/${id}/${id}`;
  return [
    {
      path: `${stem}.messages.json`,
      text: `${JSON.stringify({ version: 1, agent: "lead", sessionId: id, messages })}\n`,
    },
    { path: `${stem}.json`, text: JSON.stringify(manifest) },
  ];
};
