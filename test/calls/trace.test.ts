import { describe, expect, it } from "vitest";
import { traceChildren } from "../../src/index";
import type { Backend, Step } from "../../src/testing";
import { value } from "../support/calls";
import { inMemory, jsonl, RUNNING } from "../support/world";

const nonce = (digit: number): string => `mux-fresh-call-${String(digit).repeat(24)}`;
const receipt = (digit: number): string =>
  `[entwurf fresh call → herdr]\n  backend:  pi\n  seat:     2\n  nonce:    ${nonce(digit)}\n\nLaunched.`;
const tool = (name: string, output: string): Step[] => [
  { call: [{ id: name + output, name }] },
  { result: name + output, output },
];
const envelope = (sessionId: string): string => `<sender_info>${JSON.stringify({ sessionId })}</sender_info>`;
const incoming = (content: string) => ({ type: "custom_message", customType: "entwurf-message", content, id: "m" });
const received = (sender: string, body: string): string =>
  `[entwurf received ⟵]\n  session:     ${sender} (replyable)\n${"─".repeat(40)}\n${body}\n`;
const inbox = (...messages: string[]): string =>
  `[entwurf inbox read ⟵]\n\n${messages.map((text, n) => `--- message ${n + 1} (f) ---\n${text}`).join("\n")}`;

type Parent = (child: string, other: string) => { steps: Step[]; lines?: object[] };

async function trace(backend: Backend, parent: Parent) {
  const world = inMemory();
  const [child, other] = [world.citizen({ steps: RUNNING }).gardenId, world.citizen().gardenId];
  const { steps, lines = [] } = parent(child, other);
  const { id, path } = world.session(backend, { steps: [{ user: "go" }, ...steps] });
  world.files.append(path, jsonl(...lines));
  const { children, unanswered } = await value(traceChildren(id, { system: world.system }));
  return [
    ...children.map((each) => `${each.gardenId === child ? "child" : each.gardenId} ${each.evidence} ${each.state}`),
    ...unanswered.map((each) => each.nonce),
  ];
}

const FOUND = ["child nonce tool-running"];

describe("a pi parent", () => {
  const launch = tool("entwurf_fresh_call", receipt(1));
  it.each<[string, Parent, string[]]>([
    [
      "a callback",
      (child) => ({ steps: launch, lines: [incoming(`${nonce(1)}\n\n[entwurf: reply]\n\n${envelope(child)}`)] }),
      FOUND,
    ],
    [
      "an envelope inside the body",
      (child, other) => ({ steps: launch, lines: [incoming(`${nonce(1)}\n${envelope(other)}\n${envelope(child)}`)] }),
      FOUND,
    ],
    [
      "a second callback",
      (...ids) => ({ steps: launch, lines: ids.map((id) => incoming(`${nonce(1)}\n${envelope(id)}`)) }),
      FOUND,
    ],
    ["another nonce", (child) => ({ steps: launch, lines: [incoming(`${nonce(2)}\n${envelope(child)}`)] }), [nonce(1)]],
    [
      "a callback that the user typed",
      (child) => ({ steps: [...launch, { user: `${nonce(1)}\n${envelope(child)}` }] }),
      [nonce(1)],
    ],
    [
      "a receipt from another tool",
      (child) => ({ steps: tool("bash", receipt(1)), lines: [incoming(`${nonce(1)}\n${envelope(child)}`)] }),
      [],
    ],
    [
      "a launch that was rejected",
      () => ({ steps: tool("entwurf_fresh_call", `entwurf_fresh_call rejected: x\n nonce: ${nonce(1)}`) }),
      [],
    ],
    [
      "a child whose record is gone",
      () => ({ steps: launch, lines: [incoming(`${nonce(1)}\n${envelope("20200101T000000-000000")}`)] }),
      ["20200101T000000-000000 nonce unknown"],
    ],
    [
      "the legacy signal",
      (child) => ({ steps: tool("entwurf", `Done.\nSession ID: ${child}`) }),
      ["child legacy-id tool-running"],
    ],
    [
      "a legacy completion",
      (child) => ({
        steps: [],
        lines: [{ ...incoming(""), customType: "entwurf-complete", details: { sessionId: child } }],
      }),
      ["child legacy-id tool-running"],
    ],
    ["the legacy signal in prose", (child) => ({ steps: [{ reply: `entwurf said\nSession ID: ${child}` }] }), []],
    [
      "a resume",
      (child) => ({
        steps: [...tool("entwurf_resume_call", `target: ${child}`), ...tool("entwurf_resume", `Session ID: ${child}`)],
      }),
      [],
    ],
  ])("with %s", async (_, parent, expected) => {
    expect(await trace("pi", parent)).toEqual(expected);
  });
});

it.each([
  ["claude-code", "mcp__entwurf-bridge__"],
  ["omp", "mcp__entwurf_bridge_"],
  ["copilot", "entwurf-bridge-"],
] as const)(
  "a %s parent reads its callbacks from the inbox, even before the receipt is written",
  async (backend, prefix) => {
    const parent: Parent = (child, other) => ({
      steps: [
        ...tool(`${prefix}entwurf_inbox_read`, inbox(received(other, "hello"), received(child, nonce(1)))),
        ...tool(`${prefix}entwurf_fresh_call`, receipt(1)),
        ...tool(`${prefix}entwurf_fresh_call`, receipt(2)),
        ...tool("cat", inbox(received(other, nonce(2)))),
      ],
    });
    expect(await trace(backend, parent)).toEqual([...FOUND, nonce(2)]);
  },
);

describe("a Codex parent gets its callback as a user turn", () => {
  const content = [{ type: "text", text: receipt(1) }];
  const name = "mcp__entwurf_bridge__entwurf_fresh_call";
  const codeMode = {
    type: "event_msg",
    payload: { type: "item_completed", item: { type: "McpToolCall", tool: "entwurf_fresh_call", result: { content } } },
  };
  it.each<[string, Step[], object[]]>([
    ["a plain receipt", tool(name, receipt(1)), []],
    ["a receipt stored as JSON", tool(name, `Wall time: 1 s\nOutput:\n${JSON.stringify(content)}`), []],
    ["a call made in code mode", [], [codeMode]],
  ])("after %s", async (_, steps, lines) => {
    expect(
      await trace("codex", (child) => ({ steps: [...steps, { user: received(child, nonce(1)) }], lines })),
    ).toEqual(FOUND);
  });
});

it("finds a legacy child by the garden id in its header", async () => {
  const gardenId = "20260604T094303-842ded";
  const world = inMemory();
  world.session("pi", { id: gardenId, steps: RUNNING });
  const { id } = world.session("pi", { steps: tool("entwurf", `Session ID: ${gardenId}`) });
  expect((await value(traceChildren(id, { system: world.system }))).children).toMatchObject([
    { gardenId, state: "tool-running" },
  ]);
});

it("lists neighbours in time only when asked to, and labels them", async () => {
  const world = inMemory();
  const { system } = world;
  const [parent, near] = [world.session("pi", { age: 20_000 }), world.session("codex", { age: 19_000 })];
  for (const options of [{ age: 0 }, { age: 30_000 }, { age: 19_000, cwd: "/elsewhere" }]) world.session("pi", options);
  expect((await value(traceChildren(parent.id, { system }))).children).toEqual([]);
  expect((await value(traceChildren(parent.id, { system, heuristic: true }))).children).toMatchObject([
    { nativeId: near.id, evidence: "time-adjacent" },
  ]);
});
