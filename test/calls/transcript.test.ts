import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  buildSituation,
  certifyStore,
  joinTranscripts,
  openTranscript,
  peekSession,
  precheckSession,
  readTail,
  traceChildren,
} from "../../src/index";
import { buildSession } from "../../src/testing";
import { abortAtFirstPause, built, mapRows, peek, reason, runs, value } from "../support/calls";
import { altered, FINISHED, inMemory, RUNNING, WORLDS, type World } from "../support/world";

async function joins({ system }: World) {
  return value(certifyStore({ system }).andThen(({ citizens }) => joinTranscripts(citizens, { system })));
}

describe.each(WORLDS)("the identity gate %s", (_, makeWorld) => {
  it("keeps its five reasons apart", async () => {
    const world = makeWorld();
    const { id, path, text } = world.citizen();
    world.files.addFile("here.jsonl", text);
    const paths = [
      null,
      "here.jsonl",
      world.path("gone"),
      `${path}/below`,
      path,
      world.files.addFile("headless", "{}\n"),
      world.files.addFifo("pipe"),
      world.app,
    ];
    for (const transcriptPath of paths) world.record({ transcriptPath });
    world.record({ backend: "openclaw", transcriptPath: path });
    world.record({ backend: "openclaw", transcriptPath: world.path("gone") });
    world.record({ backend: "claude-code", transcriptPath: path });
    const [verified, ...refused] = await joins(world);
    expect(verified).toMatchObject({
      identity: "verified",
      transcript: { path, backend: "pi", nativeId: id, cwd: world.app },
    });
    expect(refused.map((join) => [join.identity, "message" in join && join.message])).toEqual([
      ["no-transcript", expect.stringContaining("no transcript yet")],
      ["relative-path", expect.stringContaining("here.jsonl")],
      ["transcript-missing", expect.stringContaining("does not exist")],
      ["transcript-missing", expect.stringContaining("does not exist")],
      ["foreign-transcript", expect.stringContaining("is not the transcript of")],
      ["identity-unverified", expect.stringContaining("no known JSON Lines header")],
      ["identity-unverified", expect.stringContaining("not a regular file")],
      ["identity-unverified", expect.stringContaining("not a regular file")],
      ["identity-unverified", expect.stringContaining("no harness reads openclaw")],
      ["transcript-missing", expect.stringContaining("does not exist")],
      ["identity-unverified", expect.stringContaining("no known JSON Lines header")],
    ]);
  });

  it("reads what was appended since, and fails once the file is replaced or removed", async () => {
    const world = makeWorld();
    const { system, files } = world;
    const { id, path, text } = world.session("pi", { steps: RUNNING.slice(0, 1), at: "2027-01-01T00:00:00.000Z" });
    const transcript = JSON.parse(JSON.stringify(await value(openTranscript(path, { system }))));
    files.append(path, buildSession("pi", { id, cwd: world.app, steps: RUNNING })[0].text.slice(text.length));
    expect(await value(readTail(transcript, { system }))).toMatchObject({
      state: "tool-running",
      pendingTools: ["bash"],
    });
    expect(await reason(readTail({ ...transcript, nativeId: "another" }, { system }))).toBe("transcript-changed");
    expect(await readTail({ ...transcript, backend: "another" }, { system })).toMatchObject({
      error: { reason: "unreadable", message: "no harness reads another" },
    });
    for (const replacement of [text, "{}\n"]) {
      files.addFile(path, replacement);
      expect(await reason(readTail(transcript, { system }))).toBe("transcript-changed");
    }
    files.remove(path);
    expect(await readTail(transcript, { system })).toMatchObject({
      error: { reason: "transcript-changed", message: expect.stringContaining(path) },
    });
    expect(await reason(openTranscript(path, { system }))).toBe("transcript-missing");
  });
});

it("names a file that can no longer be read as unreadable, not as changed", async () => {
  const world = inMemory();
  const { system } = world;
  const transcript = await value(openTranscript(world.session("pi").path, { system }));
  system.deny(transcript.path);
  expect(await readTail(transcript, { system })).toMatchObject({
    error: { reason: "unreadable", message: expect.stringContaining("EACCES") },
  });
});

it("reads a file in the grammar of its location before that of its first lines", async () => {
  const world = inMemory();
  const path = world.files.addFile(".omp/profiles/work/agent/sessions/-app/old.jsonl", world.session("pi").text);
  expect((await value(openTranscript(path, { system: world.system }))).backend).toBe("omp");
});

it("shows no text of an unverified transcript in any result", async () => {
  const backend = fc.constantFrom("pi", "omp", "claude-code", "codex", "copilot", "antigravity");
  const fault = fc.constantFrom("foreign", "relative", "headless", "other grammar");
  const property = fc.asyncProperty(backend, fault, fc.stringMatching(/^[a-z]{12}$/), async (name, kind, secret) => {
    const world = inMemory();
    const { system } = world;
    const steps = [
      { user: secret },
      { call: [{ id: secret, name: secret, input: { command: secret } }] },
      { result: secret, output: secret },
      { reply: secret, thinking: secret },
    ];
    const { id, path, text } = world.session(name, { steps, model: secret, title: secret });
    const transcriptPath = {
      foreign: path,
      relative: path.slice(system.home().length + 1),
      headless: system.addFile("headless.jsonl", text.replaceAll(id, "")),
      "other grammar": path,
    }[kind];
    const gardenId = world.record({
      backend: kind === "other grammar" ? "pi-durable" : name,
      nativeSessionId: kind === "foreign" ? "another" : id,
      transcriptPath,
    });
    const results = [
      await joins(world),
      await buildSituation({ system }),
      await peekSession(gardenId, { system, thinking: true }),
      await traceChildren(gardenId, { system, heuristic: true }),
      await precheckSession(gardenId, { system }),
    ];
    expect(JSON.stringify(results)).toContain(gardenId);
    expect(JSON.stringify(results)).not.toContain(secret);
  });
  await fc.assert(property, runs(200));
}, 3_600_000);

describe("the cost of a read", () => {
  it("does not grow with the file", async () => {
    const bytesRead = async (turns: number): Promise<number> => {
      const world = inMemory();
      const turn = [
        { user: "go" },
        { call: [{ id: "c", name: "bash" }] },
        { result: "c", output: "o".repeat(9000) },
        { reply: "ok" },
      ];
      const { path } = world.session("pi", { steps: Array(turns).fill(turn).flat(), title: "Named last" });
      let total = 0;
      const system = altered(world.system, {
        open(...args) {
          const file = world.system.open(...args);
          const read: typeof file.read = (into, length, position) => {
            total += length;
            return file.read(into, length, position);
          };
          return { ...file, read };
        },
      });
      expect((await value(peekSession(path, { system }))).window.scope).toBe("tail");
      return total;
    };
    expect(await bytesRead(2000)).toBeLessThan(1.5 * 2 ** 20);
  });

  it("ends about a MiB before the state for a row, and goes on for a peek", async () => {
    const world = inMemory();
    const { path, text } = world.session("claude-code", { title: "Old title" });
    const prompts = world.session("claude-code", {
      id: text.match(/"sessionId":"(.*?)"/)?.[1],
      cwd: "/x",
      steps: Array(60).fill({ user: "x".repeat(40_000) }),
    });
    world.files.append(path, prompts.text.replaceAll(/"(?:parentUuid|uuid)":(?:null|"\w+"),/g, ""));
    world.files.remove(prompts.path);
    const common = { state: "awaiting-assistant", task: "fix the parser" };
    expect(await mapRows(world)).toMatchObject([{ ...common, model: null, title: null }]);
    expect(await peek(world, path)).toMatchObject({ ...common, model: { id: "model-1" }, title: "Old title" });
  });
});

it("refuses options that make no sense, and a call that was aborted", async () => {
  const world = inMemory();
  const { system } = world;
  const { path } = world.session("pi", { steps: FINISHED });
  expect(await peekSession(path, { system, chars: -1 })).toMatchObject({
    error: { reason: "invalid-options", message: "chars: must be a number, zero or more" },
  });
  expect(await reason(buildSituation({ system, limit: Number.NaN }))).toBe("invalid-options");
  expect(await reason(buildSituation({ system, limit: Number.POSITIVE_INFINITY }))).toBeNull();
  expect(await reason(buildSituation({ system, signal: AbortSignal.abort() }))).toBe("aborted");
});

it("stops joining at the next pause once aborted", async () => {
  const world = inMemory();
  world.citizen();
  const { citizens } = await value(certifyStore({ system: world.system }));
  expect(await reason(joinTranscripts(citizens, { system: world.system, signal: abortAtFirstPause() }))).toBe(
    "aborted",
  );
});

it.each([
  { limit: -1 },
  { limit: Number.NaN },
  { limit: Number.POSITIVE_INFINITY },
  { limit: "2" },
  { limit: null },
  { project: 1 },
  { roots: {} },
])("judges the options %j alike in the source and in the build", async (given) => {
  const options = { system: inMemory().system, ...given } as never;
  expect(await reason(built.buildSituation(options))).toBe(await reason(buildSituation(options)));
});
