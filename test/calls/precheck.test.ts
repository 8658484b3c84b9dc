import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { certifyStore, precheckResume, precheckSession } from "../../src/index";
import { reason, rowOf, value } from "../support/calls";
import { altered, FINISHED, inMemory, jsonl, type Made } from "../support/world";

type MemoryWorld = ReturnType<typeof inMemory>;

const change = (modelId: unknown, provider: unknown = "acme") => ({ type: "model_change", provider, modelId });
const LOCKS = ".pi/entwurf-v2-locks";

function lock(world: MemoryWorld, { gardenId }: Made, fields: object = {}): string {
  const held = {
    gardenId,
    pid: 41,
    hostname: "memory",
    createdAt: "t",
    nonce: "n",
    owner: "entwurf_v2",
    lockPath: "p",
    ...fields,
  };
  return world.files.addFile(`${LOCKS}/${gardenId}.lock`, JSON.stringify(held));
}

function renewing(id: string) {
  const outlineSha = createHash("sha256").update("o").digest("hex");
  return {
    from: id,
    to: null,
    token: "0".repeat(32),
    outlineSha,
    outline: "o",
    owner: { pid: 2, startKey: "k" },
    startedAt: "t",
  };
}

function citizenWith(change: (world: MemoryWorld, made: Made) => unknown) {
  return (world: MemoryWorld): Made => {
    const made = world.citizen();
    change(world, made);
    return made;
  };
}

it("passes a sound session, with the header's cwd and the first model", async () => {
  const world = inMemory();
  const { system } = world;
  const { gardenId, path } = world.citizen({ record: { cwd: "/the/record's" } });
  const ignored = [
    change("model-1"),
    change("x", ""),
    change(7),
    { type: "session" },
    { ...change("x"), type: "custom" },
    { type: "custom", id: "x", cwd: "/x" },
  ];
  world.files.append(path, `${jsonl(...ignored)}{damaged\n`);
  const ready = await value(
    certifyStore({ system }).andThen(({ citizens: [citizen] }) => precheckResume(citizen as never, { system })),
  );
  expect(ready).toEqual({ ready: true, gardenId, cwd: world.app, model: { id: "model-1", provider: "acme" } });
});

describe("a reason that the row also gives", () => {
  it.each<[string, RegExp, (world: MemoryWorld) => Made]>([
    ["no-transcript", /no transcript/, (world) => world.citizen({ record: { transcriptPath: null } })],
    ["relative-path", /relative/, (world) => world.citizen({ record: { transcriptPath: "x" } })],
    ["transcript-missing", /does not exist/, citizenWith((world, { path }) => world.files.remove(path))],
    ["foreign-transcript", /is not the transcript/, (world) => world.citizen({ record: { nativeSessionId: "other" } })],
    ["identity-unverified", /EACCES/, citizenWith((world, { path }) => world.system.deny(path))],
    ["target-live", /alive/, citizenWith((world, { gardenId }) => world.system.addSocket(world.socketPath(gardenId)))],
    [
      "target-indeterminate",
      /may be alive/,
      citizenWith((world, { gardenId }) => world.system.addSocket(world.socketPath(gardenId), "silent")),
    ],
    [
      "target-address-conflict",
      /no socket/,
      citizenWith((world, { gardenId }) => world.files.addFile(world.socketPath(gardenId), "")),
    ],
    ["target-locked", /\.lock is held/, citizenWith((world, made) => lock(world, made, { hostname: "elsewhere" }))],
    ["renewing", /being renewed/, (world) => world.citizen({ id: "now", record: { renewing: renewing("now") } })],
    ["cwd-not-absolute", /not absolute: app#/, (world) => world.citizen({ cwd: "app#" })],
    ["cwd-format-token", /c#/, (world) => world.citizen({ cwd: world.files.addFolder("c#") })],
    ["cwd-missing", /gone: \/deleted/, (world) => world.citizen({ cwd: "/deleted" })],
    ["cwd-missing", /names no folder/, (world) => world.citizen({ cwd: "", record: { cwd: world.app } })],
    ["cwd-not-directory", /is a file/, (world) => world.citizen({ cwd: world.files.addFile("file", "") })],
  ])("%s (%s)", async (expected, message, build) => {
    const world = inMemory();
    const { gardenId } = build(world);
    expect(await precheckSession(gardenId, { system: world.system })).toMatchObject({
      error: { reason: expected, message: expect.stringMatching(message) },
    });
    expect((await rowOf(world, gardenId))?.resumeBlockedBy).toBe(expected);
  });
});

describe("a reason that takes the whole file", () => {
  const filler = jsonl({ type: "message", text: JSON.stringify(change("quoted")).repeat(30_000) });

  it.each<[string | null, RegExp, (text: string) => string]>([
    [
      "model-drift",
      /from acme\/model-1 to acme\/model-2$/,
      (text) => text + filler + jsonl(change("model-2"), change("model-3"), change("model-1")) + filler,
    ],
    ["model-drift", /to other\/model-1/, (text) => text + jsonl(change("model-1", "other"))],
    [
      "model-drift",
      /model-2/,
      (text) => `${text}{ "modelId" : "model-2", "provider" : "acme", "type" : "model_change" }\r\n`,
    ],
    ["no-recorded-model", /no model_change/, (text) => text.replace('"modelId"', '"model"')],
    ["no-recorded-model", /no model_change/, (text) => `null\n${text}`],
    ["foreign-transcript", /later header/, (text) => text + filler + jsonl({ type: "session", id: "other" })],
    ["cwd-missing", /\/later/, (text) => text + jsonl({ type: "session", cwd: "/later" })],
    [null, /^$/, (text) => text + filler + jsonl(null, change("after the owner's scan has ended"))],
  ])("%s (%s)", async (expected, message, edit) => {
    const world = inMemory();
    const { gardenId, path, text } = world.citizen();
    world.files.addFile(path, edit(text));
    const failure = (await precheckSession(gardenId, { system: world.system })).match(
      () => null,
      (error) => error,
    );
    expect([failure?.reason ?? null, failure?.message ?? ""]).toEqual([expected, expect.stringMatching(message)]);
    expect((await rowOf(world, gardenId))?.resumeBlockedBy).toBeNull();
  });
});

describe("a lock", () => {
  it.each<[string, string | null, (world: MemoryWorld, made: Made) => unknown]>([
    ["whose process is gone", null, lock],
    ["of another session", null, (world, made) => lock(world, { ...made, gardenId: "other" })],
    ["whose process lives", "target-locked", (world, made) => [lock(world, made), world.system.addProcess(41)]],
    [
      "that is being reclaimed",
      "target-locked",
      (world, made) => world.files.addFile(`${lock(world, made)}.reclaim`, ""),
    ],
    ["that cannot be looked at", "target-locked", (world) => world.files.addLink(LOCKS, "entwurf-v2-locks")],
    ["that is empty", "target-locked", (world, made) => world.files.addFile(lock(world, made), "")],
    ...[{ gardenId: "other" }, { owner: "other" }, { pid: 0 }, { nonce: 1 }].map(
      (fields): [string, string, (world: MemoryWorld, made: Made) => unknown] => {
        return [`with ${JSON.stringify(fields)}`, "target-locked", (world, made) => lock(world, made, fields)];
      },
    ),
  ])("%s gives %s", async (_, expected, build) => {
    const world = inMemory();
    expect(await reason(precheckSession(citizenWith(build)(world).gardenId, { system: world.system }))).toBe(expected);
  });
});

it("refuses in the owner's order", async () => {
  const world = inMemory();
  const made = world.citizen({ cwd: "/deleted" });
  const next = () => reason(precheckSession(made.gardenId, { system: world.system }));
  expect(await next()).toBe("cwd-missing");
  world.system.addSocket(world.socketPath(made.gardenId));
  expect(await next()).toBe("target-live");
  world.files.append(made.path, jsonl(change("model-2")));
  expect(await next()).toBe("model-drift");
  lock(world, made, { hostname: "elsewhere" });
  expect(await next()).toBe("target-locked");
});

it("probes no socket but the citizen's own", async () => {
  const world = inMemory();
  const [mine, other] = [world.citizen().gardenId, world.citizen().gardenId];
  for (const gardenId of [mine, other]) world.system.addSocket(world.socketPath(gardenId));
  const probed: string[] = [];
  await precheckSession(mine, {
    system: altered(world.system, { connect: async (path) => (probed.push(path) ? null : null) }),
  });
  expect(probed).toEqual([world.socketPath(mine)]);
});

it("predicts for pi citizens alone", async () => {
  const world = inMemory();
  const { system } = world;
  const message = (text: string) => expect.stringContaining(text);
  const unrecorded = world.citizen({ record: { transcriptPath: null } });
  const checks = [
    world.session("omp", { record: {} }).gardenId,
    world.session("codex").id,
    world.session("pi", { steps: FINISHED }).id,
    unrecorded.id,
    "ffffff",
    world.files.addFile("x.jsonl", ""),
  ];
  expect(await Promise.all(checks.map((selector) => precheckSession(selector, { system })))).toMatchObject([
    { error: { reason: "target-not-pi", message: message("is a omp session") } },
    { error: { reason: "target-not-pi", message: message("no entwurf record") } },
    { error: { reason: "not-found", message: message("no entwurf record") } },
    { error: { reason: "no-transcript" } },
    { error: { reason: "not-found" } },
    { error: { reason: "identity-unverified" } },
  ]);
  system.deny(".pi/agent/meta-sessions");
  expect(await reason(precheckSession(unrecorded.id, { system }))).toBe("store-unreadable");
});
