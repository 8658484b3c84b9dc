import { jsonLines, play, type Writer } from "./writer";

/** `transcript.jsonl` has each argument as JSON text. */
function asTexts(input: unknown): unknown {
  if (typeof input !== "object" || input === null) return input;
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, JSON.stringify(value)]));
}

export const writeAntigravity: Writer = ({ id, cwd, steps, model, at }) => {
  const response = (body: object): object[] => [{ source: "MODEL", type: "PLANNER_RESPONSE", model, ...body }];
  const entries = play(steps, {
    user: (text) => [
      { source: "USER_EXPLICIT", type: "USER_INPUT", content: `<USER_REQUEST>\n${text}\n</USER_REQUEST>` },
    ],
    reply: (content, thinking) => response({ content, thinking }),
    call: (calls) => response({ tool_calls: calls.map(({ name, input }) => ({ name, args: asTexts(input) })) }),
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
