import fc from "fast-check";
import { expect, it } from "vitest";
import { readConversation } from "../../src/index";
import { MemorySystem } from "../../src/testing";
import { runs, value } from "../support/calls";
import { Follower, outline, wholeRead } from "../support/follower";
import { jsonl } from "../support/world";

type Message = { readonly id: string; readonly type: string; readonly content: unknown };
type Dialect = "patches" | "snapshots";

/** A turn in the model's history, and where it starts in the conversation. */
interface Turn {
  readonly messages: readonly Message[];
  readonly shownAt: number;
}

/** Writes what Gemini writes (0.72 in patches, 0.52 in snapshots), and replays each act on a plain list of words. */
class Gemini {
  shown: string[] = [];
  private lines: object[] = [{ sessionId: "own", projectHash: "0" }];
  private summary: readonly Message[] = [];
  private turns: Turn[] = [];
  private serial = 0;
  private seconds = 0;

  constructor(private readonly dialect: Dialect) {}

  /** What has been written since the last time. */
  flush(): string {
    this.seconds += 10;
    return jsonl(...this.lines.splice(0));
  }

  answer(prompt: string, hasCall: boolean): void {
    const messages = [this.record("user", [{ text: prompt }])];
    if (hasCall) {
      const call = { id: `call${this.serial}`, name: "run_shell_command", args: {} };
      const result = [{ functionResponse: { ...call, response: { output: "ok" } } }];
      const reply = this.record("gemini", "", { model: "m" });
      this.lines.push({ ...reply, toolCalls: [{ ...call, status: "success", result }] });
      messages.push({ ...reply, content: [{ functionCall: call }] }, this.record("user", result));
    }
    const text = `reply${this.serial}`;
    messages.push({ ...this.record("gemini", text, { model: "m" }), content: [{ text }] });
    this.turns.push({ messages, shownAt: this.shown.length });
    this.shown.push(prompt, ...(hasCall ? ["done"] : []), text, "finished");
  }

  cancel(prompt: string, byRewind: boolean): void {
    const ids = [this.record("user", [{ text: prompt }]).id, this.record("info", "Request cancelled.").id];
    if (byRewind) this.lines.push({ $rewindTo: ids[0] });
    else this.edit(ids);
  }

  rewind(count: number): void {
    const [first] = this.turns.splice(Math.max(0, this.turns.length - count));
    if (!first) return;
    this.lines.push({ $rewindTo: first.messages[0]?.id });
    this.edit([]);
    this.shown = this.shown.filter((word, index) => index < first.shownAt || word === "compaction");
  }

  compact(kept: number): void {
    if (this.turns.length === 0) return;
    const before = this.history;
    this.lines.push({ $set: { sessionId: "own" } });
    this.summary = [
      this.made("user", [{ text: "<state_snapshot>" }]),
      this.made("gemini", [{ text: "Got it. Thanks for the additional context!" }]),
    ];
    this.turns = this.copies(this.turns.slice(Math.max(0, this.turns.length - kept)), {});
    if (this.dialect === "patches") this.lines.push(...this.history);
    this.edit(before.map(({ id }) => id));
    this.record("info", "");
    this.shown.push("compaction");
  }

  /** Masking old outputs, as 0.52 does it: everything is written again. */
  copyAll(): void {
    const before = this.history;
    if (before.length === 0) return;
    this.summary = this.summary.map(({ type, content }) => this.made(type, content, { thoughts: [] }));
    this.turns = this.copies(this.turns, { thoughts: [] });
    this.lines.push(...this.history);
    this.edit(before.map(({ id }) => id));
  }

  resume(): void {
    this.lines.push({ $set: { sessionId: "own" } });
    this.edit([]);
  }

  private get history(): Message[] {
    return [...this.summary, ...this.turns.flatMap(({ messages }) => messages)];
  }

  private get now(): string {
    return new Date(this.seconds * 1000).toISOString();
  }

  private edit(removeIds: readonly string[]): void {
    const messages = this.history;
    const updates = (this.turns.at(-1)?.messages ?? []).map(({ id, content }) => ({ id, content }));
    if (this.dialect === "snapshots") this.lines.push({ $set: { messages, lastUpdated: this.now } });
    else this.lines.push({ $patch: { updates, ...(removeIds.length > 0 && { removeIds }) } });
  }

  private copies(turns: readonly Turn[], fields: object): Turn[] {
    return turns.map((turn) => ({
      ...turn,
      messages: turn.messages.map(({ type, content }) => this.made(type, content, fields)),
    }));
  }

  private made(type: string, content: unknown, fields: object = {}): Message {
    const message = { id: `id${++this.serial}`, timestamp: this.now, type, content, ...fields };
    return message;
  }

  private record(type: string, content: unknown, fields: object = {}): Message {
    const message = this.made(type, content, fields);
    this.lines.push(message, { $set: { lastUpdated: this.now } });
    return message;
  }
}

// Few prompts, since a copy is matched with its original by its text.
const prompt = fc.constantFrom("go", "again", "stop");
const answer = fc.tuple(fc.constant("answer" as const), prompt, fc.boolean());
const act = fc.oneof(
  { arbitrary: answer, weight: 4 },
  fc.tuple(fc.constant("cancel" as const), prompt, fc.boolean()),
  fc.tuple(fc.constantFrom("rewind" as const, "compact" as const), fc.integer({ min: 1, max: 3 })),
  fc.tuple(fc.constantFrom("copyAll" as const, "resume" as const)),
);
const move = fc.record({ act, cut: fc.nat(), polls: fc.boolean() });

it.each<Dialect>(["patches", "snapshots"])(
  "follows rewinds and copies in %s, wherever the file is cut",
  async (dialect) => {
    const session = fc.array(move, { maxLength: 16, size: "max" });
    const property = fc.asyncProperty(session, fc.integer({ min: 1, max: 12 }), async (moves, limit) => {
      const [system, gemini] = [new MemorySystem(), new Gemini(dialect)];
      const path = system.addFile(".gemini/tmp/app/chats/session-x.jsonl", gemini.flush());
      const follower = new Follower(path, { system, limit });
      const expectWhole = async (): Promise<void> => {
        await follower.catchUp();
        expect(follower.items).toEqual(await wholeRead(path, { system }));
      };
      for (const { act, cut, polls } of moves) {
        if (act[0] === "answer" || act[0] === "cancel") gemini[act[0]](act[1], act[2]);
        else if (act[0] === "rewind" || act[0] === "compact") gemini[act[0]](act[1]);
        else gemini[act[0]]();
        const text = gemini.flush();
        const at = cut % (text.length + 1);
        system.append(path, text.slice(0, at));
        await (polls ? expectWhole() : follower.readPage());
        system.append(path, text.slice(at));
        expect(outline(await wholeRead(path, { system }))).toBe(gemini.shown.join(" "));
      }
      await expectWhole();
      expect((await value(readConversation(path, { system, last: limit }))).items).toEqual(
        follower.items.slice(-limit),
      );
      const paged = new Follower(path, { system, last: limit, limit: 2 });
      await paged.catchUp();
      expect(paged.items).toEqual(follower.items.slice(-limit));
    });
    await fc.assert(property, runs(40));
  },
);
