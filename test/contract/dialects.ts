// The model APIs that the hosts speak, each as the server-sent events of one reply.

export interface Call {
  readonly name: string;
  /** An object for a function; a string for a free-form tool. */
  readonly input: object | string;
}

/** A reply that `isCut` stops at the limit on output tokens. */
export type Reply = { readonly text: string; readonly isCut?: boolean } | { readonly calls: readonly Call[] };
type Event = Readonly<Record<string, unknown>>;

const [TOKENS_IN, TOKENS_OUT] = [70, 11];
let serial = 0;
const nextId = (): string => `contract${++serial}`;

export function anthropic(reply: Reply, model: string): Event[] {
  const blocks =
    "text" in reply
      ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: reply.text } }]
      : reply.calls.map(({ name, input }) => ({
          start: { type: "tool_use", id: `toolu_${nextId()}`, name, input: {} },
          delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
        }));
  const usage = { input_tokens: TOKENS_IN, output_tokens: TOKENS_OUT };
  return [
    {
      type: "message_start",
      message: { id: `msg_${nextId()}`, type: "message", role: "assistant", model, content: [], usage },
    },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: "text" in reply ? (reply.isCut ? "max_tokens" : "end_turn") : "tool_use" },
      usage,
    },
    { type: "message_stop" },
  ];
}

export function openaiResponses(reply: Reply): Event[] {
  const items =
    "text" in reply
      ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: reply.text }] }]
      : reply.calls.map(({ name, input }) =>
          typeof input === "string"
            ? { type: "custom_tool_call", call_id: nextId(), name, input }
            : { type: "function_call", call_id: nextId(), name, arguments: JSON.stringify(input) },
        );
  const usage = { input_tokens: TOKENS_IN, output_tokens: TOKENS_OUT, total_tokens: TOKENS_IN + TOKENS_OUT };
  return [
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    "isCut" in reply
      ? {
          type: "response.incomplete",
          response: { id: nextId(), usage, incomplete_details: { reason: "max_output_tokens" } },
        }
      : { type: "response.completed", response: { id: nextId(), usage } },
  ];
}

export function openaiChat(reply: Reply, model: string): Event[] {
  const toolCall = ({ name, input }: Call, index: number): Event => ({
    index,
    id: nextId(),
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  });
  const content = "text" in reply ? { content: reply.text } : { tool_calls: reply.calls.map(toolCall) };
  const choice = {
    index: 0,
    delta: { role: "assistant", ...content },
    finish_reason: "text" in reply ? (reply.isCut ? "length" : "stop") : "tool_calls",
  };
  const usage = { prompt_tokens: TOKENS_IN, completion_tokens: TOKENS_OUT, total_tokens: TOKENS_IN + TOKENS_OUT };
  return [{ id: nextId(), object: "chat.completion.chunk", created: 1, model, choices: [choice], usage }];
}

export function google(reply: Reply): Event[] {
  const parts =
    "text" in reply
      ? [{ text: reply.text }]
      : reply.calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
  const usageMetadata = {
    promptTokenCount: TOKENS_IN,
    candidatesTokenCount: TOKENS_OUT,
    totalTokenCount: TOKENS_IN + TOKENS_OUT,
  };
  return [
    {
      candidates: [{ content: { role: "model", parts }, finishReason: "isCut" in reply ? "MAX_TOKENS" : "STOP" }],
      usageMetadata,
    },
  ];
}
