// What is one request, for each harness. Outputs are powers of two, so a sum tells which requests were counted.
import { describe, expect, it } from "vitest";
import { sumUsage, type UsageOptions } from "../../src/index";
import { value } from "../support/calls";
import { claude, codex, copilot, Home, minutesAgo, pi, SAVES, uuid, uuidAt } from "./lines";

const [ORIGIN, FORK] = [uuid(1), uuid(2)];

async function sum({ system }: Home, options: UsageOptions = {}) {
  const usage = await value(sumUsage({ system, by: "session", ...options }));
  expect([usage.diagnostics, system.openFiles]).toEqual([[], 0]);
  return { ...usage.total, outputs: Object.fromEntries(usage.groups.map(({ key, output }) => [key, output])) };
}

describe.each(SAVES)("saved %s", (_, save) => {
  describe("Claude Code", () => {
    it("counts a reply's last line, also where two replies alternate", async () => {
      const home = new Home(save);
      home.claude(ORIGIN, [claude.reply("a", 1), claude.reply("b", 2), claude.reply("a", 4), claude.reply("b", 8)]);
      expect(await sum(home)).toMatchObject({ requests: 2, input: 20, output: 12, cacheRead: 600, cacheWrite: 8000 });
    });

    it("takes no usage from a tool's input or result, nor a request from an empty reply", async () => {
      const home = new Home(save);
      const { message, ...line } = claude.reply("a", 0);
      home.claude(ORIGIN, [
        claude.reply("a", 1, { input: { usage: claude.usage(2), timestamp: "1999-01-01" } }),
        { type: "user", message: { role: "user", content: [] }, toolUseResult: { usage: claude.usage(4) } },
        { type: "progress", data: { message: claude.reply("b", 8) } },
        { message: { ...message, model: "<synthetic>", usage: { input_tokens: 0, output_tokens: 0 } }, ...line },
      ]);
      expect(await sum(home)).toMatchObject({ requests: 1, output: 1, unpriced: 0 });
    });

    it("prices a cache that lasts an hour", async () => {
      const home = new Home(save);
      home.claude(ORIGIN, [claude.reply("a", 100, { hour: 1000 })]);
      expect((await sum(home)).costUsd).toBeCloseTo((50 + 2500 + 150 + 3000 * 6.25 + 1000 * 10) / 1e6, 9);
    });

    it.each([{ requestSessionId: ORIGIN }, { forkedFrom: { sessionId: ORIGIN } }])(
      "counts a copy with %o on its origin",
      async (mark) => {
        const home = new Home(save);
        home.claude(FORK, [{ ...claude.reply("a", 1), ...mark }, claude.reply("b", 2)]);
        const expected = { [ORIGIN]: 1, [FORK]: 2 };
        expect((await sum(home)).outputs).toEqual(expected);
        home.claude(ORIGIN, [claude.reply("a", 1)]);
        expect((await sum(home)).outputs).toEqual(expected);
        expect((await sum(home, { session: FORK })).outputs).toEqual({ [FORK]: 2 });
      },
    );

    it("counts a compaction, and a subagent without its early copy of the parent's reply", async () => {
      const home = new Home(save);
      home.claude(ORIGIN, [claude.reply("a", 1), claude.reply("b", 4)], { agentId: "side" });
      home.claude(ORIGIN, [claude.reply("a", 2)]);
      home.add(`.claude/projects/-app/${ORIGIN}/subagents/model-calls/calls.jsonl.record`, [
        { attachment: { source: "compact", sent: { model: "claude-haiku-4-5" } } },
        {
          attachment: { source: "compact", came: { requestId: "c", usage: claude.usage(8) } },
          timestamp: minutesAgo(1),
        },
      ]);
      expect((await sum(home)).outputs).toEqual({ [ORIGIN]: 14 });
      expect((await sum(home, { session: ORIGIN, by: "model" })).outputs).toEqual({
        "claude-opus-4-5": 6,
        "claude-haiku-4-5": 8,
      });
    });
  });

  describe("Codex", () => {
    const [PARENT, CHILD, SIBLING] = [uuidAt(60), uuidAt(30), uuidAt(29)];

    it("counts a total when it moves, under the turn's model", async () => {
      const home = new Home(save);
      const none = codex.line("event_msg", { type: "token_count", info: null });
      const first = [codex.turn(9), none, codex.count(1, 1), codex.count(1, 1, 4)];
      home.codex(PARENT, {}, [...first, codex.turn(3, "gpt-5.3-codex"), codex.count(1, 1, 3), codex.count(2, 2, 2)]);
      const outputs = { "gpt-5.4": 1, "gpt-5.3-codex": 2 };
      expect(await sum(home, { by: "model" })).toMatchObject({ requests: 2, input: 120, cacheRead: 80, outputs });
    });

    it("counts records in the place of totals, once a newer version has resumed the file", async () => {
      const home = new Home(save);
      home.codex(PARENT, {}, [codex.count(1, 1), codex.record(PARENT, 2), codex.count(2, 2), codex.record(PARENT, 4)]);
      expect(await sum(home)).toMatchObject({ requests: 3, output: 7 });
    });

    it("leaves out what subagents replay, and counts their equal requests on the parent", async () => {
      const home = new Home(save);
      const inherited = [codex.turn(50), codex.count(1, 1)];
      const own = [codex.turn(20), codex.count(1, 1), codex.count(2, 2)];
      home.codex(PARENT, {}, inherited);
      for (const id of [CHILD, SIBLING]) home.codex(id, { parent_thread_id: PARENT }, [...inherited, ...own]);
      for (const session of [undefined, PARENT])
        expect((await sum(home, { session })).outputs).toEqual({ [PARENT]: 5 });
    });

    it("tells a fork's copies by their time where turns have no ids", async () => {
      const home = new Home(save);
      const copies = [codex.line("session_meta", { id: PARENT }, 30), codex.count(1, 1, 40), codex.count(2, 2, 30)];
      home.codex(CHILD, { forked_from_id: PARENT }, [...copies, codex.count(3, 4)]);
      expect((await sum(home)).outputs).toEqual({ [CHILD]: 4 });
    });

    it("counts the file that a rewind left, and not the total that the next one inherits", async () => {
      const home = new Home(save);
      home.codex(PARENT, {}, [codex.count(1, 1, 20), codex.count(2, 2, 19)]);
      const reply = codex.line("response_item", { type: "message", role: "assistant", content: [] });
      const base = { history_base: { thread_id: PARENT, end_byte_offset: 1 } };
      home.codex(PARENT, base, [codex.count(1, 1), reply, codex.count(2, 4)], `_${CHILD}`);
      for (const session of [undefined, PARENT])
        expect((await sum(home, { session })).outputs).toEqual({ [PARENT]: 7 });
    });

    it("prices the priority tier", async () => {
      const home = new Home(save);
      const settings = {
        type: "thread_settings_applied",
        thread_settings: { model: "gpt-5.3-codex", service_tier: "priority" },
      };
      home.codex(PARENT, {}, [codex.line("event_msg", settings), codex.count(1, 1000)]);
      expect((await sum(home)).costUsd).toBeCloseTo((60 * 3.5 + 40 * 0.35 + 1000 * 28) / 1e6, 9);
    });
  });

  describe("pi", () => {
    it("counts compactions and tools' own requests, and takes its own figure", async () => {
      const home = new Home(save);
      const result = (id: string, fields: object) =>
        pi.entry("message", id, { message: { role: "toolResult", ...fields } });
      home.pi(ORIGIN, {}, [
        pi.reply("a", 1, 5, 7),
        pi.entry("compaction", "b", { usage: pi.usage(2, 0.5) }),
        result("c", { usage: pi.usage(4) }),
        result("d", { details: { usage: pi.usage(8) } }),
      ]);
      const outputs = { "claude-opus-4-5": 3, null: 4 };
      expect(await sum(home, { by: "model" })).toMatchObject({
        costUsd: 7.5,
        unpriced: 1,
        cacheRead: 90,
        cacheWrite: 60,
        outputs,
      });
    });

    it("tells a copy from an id that recurs, and counts it in its origin's project", async () => {
      const home = new Home(save);
      const header = { timestamp: minutesAgo(10), cwd: "/other", parentSession: `/x/2027Z_${ORIGIN}.jsonl` };
      home.pi(FORK, header, [pi.reply("a", 1, 20), pi.reply("a", 2)]);
      home.pi(ORIGIN, {}, [pi.reply("a", 1, 20)]);
      expect((await sum(home)).outputs).toEqual({ [ORIGIN]: 1, [FORK]: 2 });
      expect((await sum(home, { project: "other" })).outputs).toEqual({ [FORK]: 2 });
    });
  });

  it("Gemini counts a message's last form, taken back or not, and a subagent on its parent", async () => {
    const home = new Home(save);
    const reply = (id: string, output: number) => {
      const tokens = { input: 100, output, cached: 30, thoughts: 16, tool: 5 };
      return { id, timestamp: minutesAgo(5), type: "gemini", content: "", tokens, model: "gemini-2.5-pro" };
    };
    const header = (sessionId: string) => ({ sessionId, projectHash: "h" });
    const rewritten = { $set: { messages: [reply("a", 2)] } };
    home.add(".gemini/tmp/app/chats/session-1-11111111.jsonl", [
      header(ORIGIN),
      reply("a", 1),
      reply("a", 2),
      rewritten,
      { $rewindTo: "a" },
    ]);
    home.add(`.gemini/tmp/app/chats/${ORIGIN}/${FORK}.jsonl`, [header(FORK), reply("b", 4)]);
    expect(await sum(home)).toMatchObject({ requests: 2, input: 150, cacheRead: 60, outputs: { [ORIGIN]: 38 } });
  });

  describe("Copilot", () => {
    it("counts records and compactions, and neither its totals nor its own cost", async () => {
      const home = new Home(save);
      const compaction = copilot.event("session.compaction_complete", { compactionTokensUsed: copilot.usage(4) }, "c");
      home.copilot(FORK, [copilot.record(ORIGIN, 1), copilot.exit(1, 1), copilot.record(FORK, 2), compaction]);
      home.copilot(ORIGIN, [copilot.record(ORIGIN, 1), copilot.exit(1, 1)]);
      const total = await sum(home);
      expect(total).toMatchObject({ requests: 3, input: 150, outputs: { [ORIGIN]: 1, [FORK]: 6 } });
      expect(total.costUsd).toBeLessThan(0.01);
    });

    it.each([
      ["go on", [...copilot.replies(1), copilot.exit(4, 24), copilot.exit(4, 24)], 4, 24],
      ["start again, lower", [...copilot.replies(1), copilot.exit(1, 2)], 4, 10],
      ["start again, higher", [...copilot.replies(5), copilot.exit(5, 16)], 8, 24],
    ])("counts an older version's totals that %s after a resume", async (_, resumed, requests, output) => {
      const home = new Home(save);
      home.copilot(ORIGIN, [...copilot.replies(3), copilot.exit(3, 8), ...resumed]);
      expect(await sum(home)).toMatchObject({ requests, output });
    });
  });
});
