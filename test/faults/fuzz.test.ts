// A throw inside a reader would be caught and reported as `unreadable`, so that is what these look for.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  certifyStore,
  mapSessions,
  peekSession,
  precheckSession,
  readConversation,
  searchSessions,
  sumUsage,
  traceChildren,
} from "../../src/index";
import type { Backend, Step } from "../../src/testing";
import { built, runs, value } from "../support/calls";
import { Follower } from "../support/follower";
import { inMemory, jsonl } from "../support/world";
import { zstdFrame } from "../support/zstd";

const HOUR = 3_600_000;
const NONCE = `mux-fresh-call-${"1".repeat(24)}`;
const STEPS: Step[] = [
  { user: "한글 task" },
  { call: [{ id: "a", name: "entwurf_fresh_call", input: { command: "x" } }] },
  { result: "a", output: `[entwurf fresh call →]\n nonce: ${NONCE}` },
  { reply: "done", thinking: "hm" },
  { user: "again" },
  { end: "failed", error: "429" },
  { user: "once more" },
  { call: [{ id: "b", name: "bash" }] },
];

// Lines that the builders do not write.
const EXTRAS: Record<Exclude<Backend, "cline" | "opencode" | "kilo">, object[]> = {
  pi: [
    {
      type: "custom_message",
      id: "m",
      parentId: "e8",
      customType: "entwurf-message",
      content: `${NONCE}\n<sender_info>{}</sender_info>`,
      details: { sessionId: "x" },
    },
    { type: "context_edit", id: "n", parentId: "m", targetId: "e6" },
  ],
  omp: [
    {
      type: "message",
      id: "m",
      parentId: "e8",
      message: { role: "assistant", provider: "entwurf", content: [{ text: "\n[tool:done] x\n" }] },
    },
  ],
  "claude-code": [
    { type: "attachment", attachment: { type: "queued_command", prompt: "x", identity: { modelId: "m" } } },
    { type: "system", subtype: "turn_duration", pendingBackgroundAgentCount: 1 },
  ],
  codex: [
    { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } },
    {
      type: "event_msg",
      payload: { type: "item_completed", item: { type: "McpToolCall", tool: "entwurf", result: { content: [] } } },
    },
  ],
  gemini: [
    { $set: { messages: [{ id: "m1", type: "user", content: "x" }] } },
    { $patch: { removeIds: ["m2"], updates: [{ id: "m3", content: "y" }] } },
    { $rewindTo: "m1" },
  ],
  copilot: [{ type: "permission.requested", agentId: "a", data: { requestId: "r" } }],
  qwen: [
    {
      uuid: "s",
      parentUuid: null,
      type: "system",
      subtype: "slash_command",
      systemPayload: { phase: "invocation", rawCommand: "/x", sentToModel: true },
    },
    { uuid: "r", parentUuid: "s", type: "system", subtype: "rewind" },
    {
      uuid: "c",
      parentUuid: "r",
      type: "system",
      subtype: "chat_compression",
      systemPayload: { info: { newTokenCount: 9 } },
    },
  ],
  kimi: [
    {
      type: "interaction.request",
      id: "i",
      kind: "approval",
      request: { toolName: "Bash", display: { command: "x" } },
    },
    {
      type: "turn.steer",
      input: [{ text: "x" }],
      origin: { kind: "skill_activation", trigger: "user-slash", skillName: "s" },
    },
    { type: "context.undo", count: 1 },
    {
      type: "context.append_message",
      message: { role: "assistant", toolCalls: [{ id: "t", name: "Edit", arguments: "{}" }] },
    },
  ],
  antigravity: [{ source: "MODEL", type: "INVOKE_SUBAGENT", content: '"conversationId": "c"' }],
};

const wrong = fc.oneof(
  fc.constantFrom(null, undefined, true, -1, 1e308, "", "\0", [], [null], {}, { toString: 1, length: 1e9 }),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Replaces the value at one place, chosen among all places in the tree. */
function withWrongField(tree: unknown, pick: number, replacement: unknown): unknown {
  const places: [Record<string, unknown>, string][] = [];
  const visit = (node: unknown): void => {
    if (typeof node !== "object" || node === null) return;
    for (const [key, child] of Object.entries(node)) {
      places.push([node as Record<string, unknown>, key]);
      visit(child);
    }
  };
  visit(tree);
  const [owner, key] = places[pick % places.length] ?? [{}, ""];
  owner[key] = structuredClone(replacement);
  return tree;
}

function linesOf(text: string): unknown[] {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

type Damage = (text: string) => string | Uint8Array;
const damage: fc.Arbitrary<Damage> = fc.oneof(
  fc.uint8Array({ maxLength: 300 }).map((bytes) => () => bytes),
  fc.nat().map((at) => (text: string) => Buffer.from(text).subarray(0, at % (Buffer.byteLength(text) + 1))),
  fc.tuple(fc.nat(), fc.uint8Array()).map(([at, bytes]) => (text: string) => {
    const whole = Buffer.from(text);
    whole.set(bytes.subarray(0, whole.length - (at % whole.length)), at % whole.length);
    return whole;
  }),
  {
    weight: 4,
    arbitrary: fc.array(fc.tuple(fc.nat(), wrong), { minLength: 1, maxLength: 3 }).map((changes) => (text: string) => {
      const lines = linesOf(text);
      for (const [pick, replacement] of changes) withWrongField(lines, pick, replacement);
      return jsonl(...lines);
    }),
  },
);

function expectNoThrow(...results: unknown[]): void {
  expect(JSON.stringify(results)).not.toMatch(/"reason":"(?:system-error|unreadable|internal-error)"/);
}

describe.each(Object.keys(EXTRAS) as (keyof typeof EXTRAS)[])("a damaged %s transcript", (backend) => {
  it(
    "gives a Result",
    async () => {
      const property = fc.asyncProperty(damage, async (apply) => {
        const world = inMemory();
        const { system } = world;
        const { path, text, gardenId } = world.session(backend, {
          steps: STEPS,
          title: "t",
          ...(backend === "pi" && { record: {} }),
        });
        system.addFile(path, apply(text + jsonl(...EXTRAS[backend])));
        const peeked = await peekSession(path, { system, thinking: true });
        const whole = await readConversation(path, { system, thinking: true });
        if (whole.isOk()) {
          const follower = new Follower(path, { system, thinking: true, limit: 2 });
          await follower.catchUp();
          expect(follower.items).toEqual(whole.value.items);
        }
        expectNoThrow(
          peeked,
          whole,
          await traceChildren(path, { system }),
          await sumUsage({ system, all: true }),
          await searchSessions(["task"], { system, inTools: true }),
          gardenId && (await precheckSession(gardenId, { system })),
        );
        // A file with no record fails with the cause of whatever was thrown.
        if (peeked.isErr()) expect(peeked.error.message).toMatch(/header|empty|UTF-16|CR alone/);
        expect(system.openFiles).toBe(0);
      });
      await fc.assert(property, runs(300));
    },
    HOUR,
  );

  it("is counted and searched with a value that has no text in each field in turn", async () => {
    const written = inMemory().session(backend, { steps: STEPS }).text + jsonl(...EXTRAS[backend]);
    const fields = written.match(/":/g)?.length ?? 0;
    for (let pick = 0; pick < 2 * fields; pick++) {
      const world = inMemory();
      const { system } = world;
      const { path, text } = world.session(backend, { steps: STEPS });
      const lines = [...linesOf(text), ...structuredClone(EXTRAS[backend])];
      withWrongField(lines, pick, { toString: 1 });
      system.addFile(path, jsonl(...lines));
      expectNoThrow(await sumUsage({ system, all: true }), await searchSessions(["task"], { system, inTools: true }));
    }
  });
});

it(
  "a damaged record is a citizen or a defect, and the same one in the build",
  async () => {
    const property = fc.asyncProperty(damage, async (apply) => {
      const { system } = inMemory();
      const record = {
        schemaVersion: 3,
        gardenId: "20270101T000000-abcdef",
        backend: "pi",
        nativeSessionId: "n",
        cwd: "/",
        model: null,
        transcriptPath: null,
        createdAt: "t",
        recordUpdatedAt: "t",
      };
      const renewing = {
        from: "n",
        to: null,
        token: "0".repeat(32),
        outlineSha: "s",
        outline: "o",
        owner: { pid: 2, startKey: "k" },
        startedAt: "t",
      };
      system.addFile(`.pi/agent/meta-sessions/${record.gardenId}.meta.json`, apply(jsonl({ ...record, renewing })));
      const { citizens, defects } = await value(certifyStore({ system }));
      expect(await value(built.certifyStore({ system }))).toMatchObject({ citizens, defects });
      expect(citizens.length + defects.length).toBe(1);
      expectNoThrow(defects);
    });
    await fc.assert(property, runs(500));
  },
  HOUR,
);

it(
  "a damaged side file costs no row",
  async () => {
    const property = fc.asyncProperty(damage, fc.nat(), async (apply, pick) => {
      const world = inMemory();
      const [claude, codex, copilot, agy, gemini] = (
        ["claude-code", "codex", "copilot", "antigravity", "gemini"] as const
      ).map((backend) => world.session(backend));
      const { gardenId } = world.citizen();
      world.files.remove(`${gemini?.path}/../../.project_root`);
      const sides: [string, object][] = [
        [
          ".claude/sessions/41.json",
          { pid: 41, sessionId: claude?.id, procStart: "1", pidDomain: "memory", status: "waiting", waitingFor: "x" },
        ],
        [".codex/session_index.jsonl", { id: codex?.id, thread_name: "t" }],
        [`${copilot?.path}/../workspace.yaml`, { name: "t" }],
        [".gemini/antigravity-cli/history.jsonl", { conversationId: agy?.id, workspace: "/" }],
        [".gemini/projects.json", { projects: { "/": "app" } }],
        [".pi/agent/settings.json", { sessionDir: "~/flat" }],
        [`.pi/entwurf-v2-locks/${gardenId}.lock`, { gardenId, pid: 41, hostname: "memory", owner: "entwurf_v2" }],
      ];
      const [path, content] = sides[pick % sides.length] ?? ["", {}];
      world.files.addFile(path, apply(jsonl(content)));
      expect((await value(mapSessions({ system: world.system }))).rows).toHaveLength(6);
    });
    await fc.assert(property, runs(300));
  },
  HOUR,
);

it(
  "a damaged compressed or whole-file session gives a Result",
  async () => {
    const property = fc.asyncProperty(damage, fc.nat(), fc.uint8Array({ maxLength: 4 }), async (apply, at, bytes) => {
      const world = inMemory();
      const { path, text } = world.session("codex");
      const frame = zstdFrame(text);
      frame.set(bytes, at % 16);
      world.files.addFile(`${path}.zst`, frame);
      world.files.addFile(
        ".gemini/tmp/app/chats/session-x.json",
        apply(jsonl({ sessionId: "s", projectHash: "h", messages: [{ type: "user", content: "x" }] })),
      );
      const { rows, diagnostics } = await value(mapSessions({ system: world.system }));
      // Damage can leave the Gemini session with nothing asked, and then it is no row.
      expect(rows.length + diagnostics.length).toBeGreaterThanOrEqual(1);
      expect(diagnostics.map(({ reason }) => reason)).not.toContain("internal-error");
    });
    await fc.assert(property, runs(300));
  },
  HOUR,
);

it(
  "a damaged Cline document costs no row, and gives a whole page or none",
  async () => {
    const property = fc.asyncProperty(damage, fc.nat(2), async (apply, pick) => {
      const world = inMemory();
      const { system } = world;
      const { id, path, text } = world.session("cline", { steps: STEPS, age: 60 });
      const files: [string, string][] = [
        [".messages.json", text],
        [
          ".json",
          jsonl({ pid: 41, status: "idle", cwd: "/", model: "m", metadata: { title: "t", git: { branch: "b" } } }),
        ],
        [".compaction.json", jsonl({ source_message_count: 2, messages: [{ metadata: { generatedAt: 1 } }] })],
      ];
      const [suffix, content] = files[pick] ?? ["", ""];
      system.addFile(path.replace(".messages.json", suffix), apply(content), system.now() - 60_000);
      const { rows, diagnostics } = await value(mapSessions({ system, all: true }));
      // A document that says that it has no messages is an empty session.
      if (!apply(content).toString().includes('"messages":[]'))
        expect(rows.map(({ nativeId }) => nativeId)).toEqual([id]);
      expect(diagnostics.map(({ reason }) => reason)).not.toContain("internal-error");
      const whole = await readConversation(id, { system });
      if (whole.isErr()) return void expect(whole.error.message).toMatch(/JSON document|no messages|UTF-16/);
      const follower = new Follower(id, { system, limit: 2 });
      await follower.catchUp();
      expect(follower.items).toEqual(whole.value.items);
      expect(system.openFiles).toBe(0);
    });
    await fc.assert(property, runs(300));
  },
  HOUR,
);
