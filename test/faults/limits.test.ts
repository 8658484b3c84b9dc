// Each limit, one byte under and one over, through the built command and with its heap capped.
import { appendFileSync, truncateSync } from "node:fs";
import { expect, it } from "vitest";
import { buildSession } from "../../src/testing";
import { sitrep } from "../support/command";
import { jsonl, onDisk, RUNNING, type World } from "../support/world";
import { zstdFrame } from "../support/zstd";

const MIB = 2 ** 20;

async function json(world: World, heapMib: number, ...args: string[]) {
  world.env.NODE_OPTIONS = `--max-old-space-size=${heapMib}`;
  const flags = args[0] === "peek" || args[0] === "situation" ? ["--no-processes"] : [];
  return JSON.parse((await sitrep(world, ...args, "--json", ...flags)).stdout);
}

/** A line of exactly so many bytes, newline included. */
function lineOf(entry: (padding: string) => object, bytes: number): string {
  return jsonl(entry("x".repeat(bytes - jsonl(entry("")).length)));
}

it.each([
  [0, { state: "awaiting-assistant", diagnostics: [] }],
  [1, { state: "unknown", unknownBecause: "line-too-long", diagnostics: [{ reason: "too-large" }] }],
])("a last line of 64 MiB + %i", async (over, expected) => {
  const world = onDisk();
  const { path, gardenId } = world.citizen({ steps: RUNNING });
  const result = (content: string) => ({
    type: "message",
    id: "z",
    parentId: "e2",
    message: { role: "toolResult", toolCallId: "c1", content },
  });
  appendFileSync(path, lineOf(result, 64 * MIB + over));
  expect(await json(world, 256, "peek", path)).toMatchObject({ identity: "verified", ...expected });
  expect(await json(world, 256, "precheck", gardenId)).toMatchObject({ ready: true });
});

it.each([
  [0, { state: "awaiting-assistant" }],
  [1, { state: "unknown", unknownBecause: "search-limit", diagnostics: [{ reason: "too-large" }] }],
])("a last event that starts 128 MiB + %i from the end", async (over, expected) => {
  const world = onDisk();
  const { path, text } = world.session("claude-code", { steps: RUNNING.slice(0, 1) });
  const progress = (data: string) => ({ type: "progress", data });
  appendFileSync(path, lineOf(progress, MIB + over - (text.length - text.indexOf("\n") - 1)));
  appendFileSync(path, lineOf(progress, MIB).repeat(127));
  expect(await json(world, 32, "peek", path)).toMatchObject(expected);
});

it.each([
  [0, { citizens: { length: 2 }, defects: [] }],
  [1, { citizens: { length: 1 }, defects: [{ reason: "unreadable", message: "the file is larger than 16 MiB" }] }],
])("a record of 16 MiB + %i", async (over, expected) => {
  const world = onDisk();
  world.record();
  const path = world.path(`.pi/agent/meta-sessions/${world.record()}.meta.json`);
  appendFileSync(path, " ".repeat(16 * MIB + over - (world.system.stat(path)?.size ?? 0)));
  expect(await json(world, 64, "certify")).toMatchObject(expected);
});

it.each([
  [0, { state: "waiting-for-user" }],
  [1, { state: "unknown", diagnostics: [{ message: expect.stringContaining("larger than 128 MiB") }] }],
])("a rollout that unpacks to 128 MiB + %i", async (over, expected) => {
  const world = onDisk();
  const { path, text } = world.session("codex");
  const [header = "", ...rest] = text.split(/(?<=\n)/);
  const tail = `${lineOf((type) => ({ type }), 100_000)}${rest.join("")}`;
  const frames = [zstdFrame(header), zstdFrame(tail, 128 * MIB + over - header.length - tail.length)];
  const packed = world.files.addFile(`${path}.zst`, Buffer.concat(frames));
  expect(await json(world, 64, "peek", packed, "-m", "1", "-t", "0")).toMatchObject(expected);
});

it.each([
  [0, { state: "waiting-for-user" }],
  [1, { state: "unknown", diagnostics: [{ message: expect.stringContaining("larger than 64 MiB") }] }],
])("a whole-file session of 64 MiB + %i", async (over, expected) => {
  const world = onDisk();
  const session = (padding: string) => ({
    sessionId: "s",
    projectHash: "h",
    messages: [{ type: "gemini", content: padding }],
  });
  const path = world.files.addFile(".gemini/tmp/app/chats/session-x.json", lineOf(session, 64 * MIB + over));
  expect(await json(world, 512, "peek", path)).toMatchObject(expected);
});

it("gives the state of a 3 GB transcript, and refuses 3 GB with no line in it, in a small heap", async () => {
  const world = onDisk();
  const { path, gardenId } = world.citizen();
  truncateSync(path, 3e9);
  appendFileSync(path, `\n${buildSession("pi", { id: "x", cwd: "/", steps: RUNNING })[0].text}`);
  const hollow = world.files.addFile("hollow.jsonl", "");
  truncateSync(hollow, 3e9);
  world.record({ transcriptPath: hollow });
  const { rows, diagnostics } = await json(world, 32, "situation");
  expect(rows).toContainEqual(expect.objectContaining({ gardenId, state: "tool-running" }));
  expect(diagnostics).toMatchObject([{ reason: "too-large", path: hollow }]);
});

it("shows a long conversation whose last prompt has lost its parent, in a small heap", async () => {
  const world = onDisk();
  const { path } = world.session("claude-code");
  const reply = (content: string) => ({
    type: "assistant",
    message: { content: [{ type: "thinking", thinking: content }] },
  });
  appendFileSync(path, lineOf(reply, 50_000).repeat(2000));
  appendFileSync(path, jsonl({ parentUuid: "lost", type: "user", message: { content: "still here" } }));
  expect((await json(world, 48, "show", path)).items.at(-1)).toMatchObject({ text: "still here" });
});
