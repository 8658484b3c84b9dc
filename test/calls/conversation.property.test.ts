// The cursor's law, and the branch against a naive model, over random conversations, rewinds, cuts and page sizes.
import fc from "fast-check";
import { expect, it } from "vitest";
import { readConversation } from "../../src/index";
import { MemorySystem } from "../../src/testing";
import { runs, value } from "../support/calls";
import { Follower, wholeRead } from "../support/follower";
import { jsonl } from "../support/world";

type Move =
  | { readonly kind: "prompt" | "reply" | "call" | "result" | "abort" | "noise" }
  | { readonly kind: "rewind"; readonly turns: number };

/** How a format writes each move. `takeBack` has the lines of the turns that go, and a prompt always follows it. */
interface Dialect {
  readonly path: string;
  readonly header: object[];
  write(kind: Exclude<Move["kind"], "rewind">, name: string, callId: string): object[];
  takeBack?(turns: number): object[];
  link?(line: object, id: string, parent: string | null): object;
}

const ID = "1a2b0001-0000-4000-8000-000000000000";
const piMessage = (message: object) => [{ type: "message", message }];
const claudeLine = (type: string, message: object) => [{ type, message, sessionId: ID, cwd: "/" }];
const codexEvent = (payload: object) => ({ type: "event_msg", payload });
const codexItem = (payload: object) => ({ type: "response_item", payload });

const DIALECTS: Record<string, Dialect> = {
  pi: {
    path: ".pi/agent/sessions/--a--/s.jsonl",
    header: [{ type: "session", id: ID, cwd: "/" }],
    link: (line, id, parentId) => ({ type: "", id, parentId, ...line }),
    write: (kind, text, id) =>
      ({
        prompt: piMessage({ role: "user", content: text }),
        reply: piMessage({ role: "assistant", content: text, stopReason: "stop" }),
        call: piMessage({ role: "assistant", content: [{ type: "toolCall", id, name: "bash" }] }),
        result: piMessage({ role: "toolResult", toolCallId: id, content: text }),
        abort: piMessage({ role: "assistant", content: [], stopReason: "aborted" }),
        noise: [{ type: "label" }],
      })[kind],
  },
  "claude-code": {
    path: `.claude/projects/-/${ID}.jsonl`,
    header: [],
    link: (line, uuid, parentUuid) => ({ parentUuid, ...line, uuid }),
    write: (kind, text, id) =>
      ({
        prompt: claudeLine("user", { role: "user", content: text }),
        reply: claudeLine("assistant", { id: text, content: text, stop_reason: "end_turn" }),
        call: claudeLine("assistant", { id: text, content: [{ type: "tool_use", id, name: "Bash" }] }),
        result: claudeLine("user", {
          role: "user",
          content: [{ tool_use_id: id, type: "tool_result", content: text }],
        }),
        abort: claudeLine("user", { role: "user", content: "[Request interrupted by user]" }),
        noise: [{ type: "attachment", attachment: { type: "date" } }],
      })[kind],
  },
  codex: {
    path: `.codex/sessions/rollout-2027-01-01T00-00-00-${ID}.jsonl`,
    header: [{ type: "session_meta", payload: { id: ID, cwd: "/" } }],
    takeBack: (num_turns) => [codexEvent({ type: "thread_rolled_back", num_turns })],
    write: (kind, message, call_id) =>
      ({
        prompt: [codexEvent({ type: "task_started" }), codexEvent({ type: "user_message", message })],
        reply: [codexEvent({ type: "agent_message", message }), codexEvent({ type: "task_complete" })],
        call: [codexItem({ type: "function_call", name: "shell", call_id, arguments: "{}" })],
        result: [codexItem({ type: "function_call_output", call_id, output: message })],
        abort: [codexEvent({ type: "turn_aborted" })],
        noise: [{ type: "world_state", payload: {} }],
      })[kind],
  },
};

/** The file, and the texts that are left on its branch. */
function play(dialect: Dialect, moves: readonly Move[]): { text: string; said: string[] } {
  const lines = [...dialect.header];
  const turns: { parent: string | null; said: string[] }[] = [];
  const open: string[] = [];
  let parent: string | null = null;
  for (const [n, move] of [{ kind: "prompt" } as const, ...moves].entries()) {
    if (move.kind === "rewind") {
      const gone = turns.splice(-move.turns);
      parent = gone[0]?.parent ?? null;
      lines.push(...(dialect.takeBack?.(gone.length) ?? []));
    }
    const kind = move.kind === "rewind" ? "prompt" : move.kind;
    if (kind === "prompt") turns.push({ parent, said: [] });
    if (kind === "prompt" || kind === "reply") turns.at(-1)?.said.push(`m${n}`);
    if (kind === "call") open.push(`c${n}`);
    for (const line of dialect.write(kind, `m${n}`, kind === "result" ? (open.shift() ?? "none") : `c${n}`)) {
      const id = `l${lines.length}`;
      lines.push(dialect.link?.(line, id, parent) ?? line);
      parent = id;
    }
  }
  return { text: jsonl(...lines), said: turns.flatMap(({ said }) => said) };
}

const move: fc.Arbitrary<Move> = fc.oneof(
  { weight: 7, arbitrary: fc.record({ kind: fc.constantFrom("prompt", "reply", "call", "result", "abort", "noise") }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("rewind"), turns: fc.integer({ min: 1, max: 3 }) }) },
);
const moves = fc.array(move, { maxLength: 30, size: "max" });
const cuts = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 6 });

it.each(Object.entries(DIALECTS))(
  "%s: pages add up to one whole read, which is the branch, wherever the file was cut",
  async (_, dialect) => {
    const property = fc.asyncProperty(moves, cuts, fc.integer({ min: 1, max: 9 }), async (played, shares, limit) => {
      const { text, said } = play(dialect, played);
      const system = new MemorySystem();
      let written = text.indexOf("\n", text.indexOf('"m0"')) + 1;
      const path = system.addFile(dialect.path, text.slice(0, written));
      const follower = new Follower(path, { system, limit });
      for (const share of [...shares.sort((a, b) => a - b), 1]) {
        const end = Math.max(written, Math.floor(text.length * share));
        system.append(path, text.slice(written, end));
        written = end;
        // Half of the time the file grows while pages are still to come.
        if (share < 1 && end % 2 === 1) await follower.readPage();
        else {
          await follower.catchUp();
          expect(follower.items).toEqual(await wholeRead(path, { system }));
        }
      }
      expect(follower.items.flatMap((item) => (item.kind === "message" ? item.text : []))).toEqual(said);
    });
    await fc.assert(property, runs(300));
  },
  3_600_000,
);

it.each(Object.entries(DIALECTS))(
  "%s: `last` is the end of a whole read, and its cursor follows on",
  async (_, dialect) => {
    const property = fc.asyncProperty(moves, fc.nat(), fc.nat(12), async (played, cut, last) => {
      const { text } = play(dialect, played);
      const start = text.indexOf("\n", text.indexOf('"m0"')) + 1;
      const written = start + (cut % (text.length - start + 1));
      const system = new MemorySystem();
      const path = system.addFile(dialect.path, text.slice(0, written));
      const before = await wholeRead(path, { system });
      const { items, cursor, from } = await value(readConversation(path, { system, last }));
      const skipped = Math.max(0, before.length - last);
      expect([from, items]).toEqual([0, before.slice(skipped)]);
      const paged = new Follower(path, { system, last, limit: 1 + (cut % 3) });
      await paged.catchUp();
      expect(paged.items).toEqual(items);

      system.append(path, text.slice(written));
      const page = await value(readConversation(path, { system, after: cursor }));
      const whole = await wholeRead(path, { system });
      // An edit that reaches further back starts the list again.
      expect([whole.slice(skipped), whole]).toContainEqual([...items.slice(0, page.from), ...page.items]);
    });
    // The oldest step that is read ends one turn and then another.
    const examples: Parameters<typeof property.run>[0][] = [
      [[{ kind: "call" }, { kind: "prompt" }, { kind: "abort" }], 529_153_057, 0],
      [[{ kind: "call" }, { kind: "prompt" }, { kind: "prompt" }], 1_603_402_327, 0],
    ];
    await fc.assert(property, { ...runs(300), examples });
  },
  3_600_000,
);
