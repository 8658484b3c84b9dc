import { DEFAULT_TOKENS, jsonLines, play, stamp, textBlocks, type Writer } from "./writer";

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
