import { describe, expect, it } from "vitest";
import { buildSituation, type ListOptions, type System } from "../../src/index";
import { reason, rowOf, value } from "../support/calls";
import { altered, inMemory, jsonl, RUNNING, WORLDS, type World } from "../support/world";

async function listed({ system }: World, options: ListOptions = {}) {
  const { rows, omitted } = await value(buildSituation({ system, ...options }));
  return [rows.map(({ gardenId }) => gardenId), omitted];
}

describe.each(WORLDS)("the situation %s", (_, makeWorld) => {
  it("gives each liveness its verbs, and names every odd socket", async () => {
    const world = makeWorld();
    const { files } = world;
    const [alive, stale, none, linked, plain] = [1, 2, 3, 4, 5].map((age) =>
      world.socketPath(world.citizen({ age }).gardenId),
    ) as [string, string, string, string, string];
    const claude = world.socketPath(world.session("claude-code", { age: 6, record: {} }).gardenId);
    const strangers = [world.socketPath("20200101T000000-000000"), world.socketPath("junk")];
    for (const path of [alive, claude, ...strangers]) await files.addSocket(path);
    await files.addSocket(stale, "stale");
    files.addLink(linked, alive);
    files.addFile(plain, "");
    files.addFile(`${none}.txt`, "");
    const { rows, diagnostics } = await value(buildSituation({ system: world.system }));
    expect(rows.map((row) => [row.liveness, row.verbs, row.resumeBlockedBy, row.resumeCommand?.argv[0]])).toEqual([
      ["alive", ["send"], "target-live", undefined],
      ["dormant", ["resume", "fresh"], null, undefined],
      ["dormant", ["resume", "fresh"], null, undefined],
      ["dormant", ["fresh"], "target-address-conflict", undefined],
      ["dormant", ["fresh"], "target-address-conflict", undefined],
      ["unprobed", ["send?"], null, "claude"],
    ]);
    expect(Object.fromEntries(diagnostics.map((each) => [each.reason, each.path]))).toEqual({
      "socket-symlink-rejected": linked,
      "socket-not-a-socket": plain,
      "garden-id-socket-conflict": claude,
      "record-less-socket": strangers[0],
      "malformed-socket-name": strangers[1],
    });
  });

  it("never offers resume when the socket folder cannot be listed", async () => {
    const world = makeWorld();
    world.citizen();
    world.files.addFile(".pi/entwurf-control", "");
    expect(await value(buildSituation({ system: world.system }))).toMatchObject({
      rows: [{ liveness: "indeterminate", verbs: ["send?", "fresh"], resumeBlockedBy: "target-indeterminate" }],
      diagnostics: [{ reason: "socket-dir-read-error" }],
    });
  });

  it("chooses rows by time, project and limit, but always lists the live", async () => {
    const world = makeWorld();
    const [newest, newer, old, live] = [{ age: 1 }, { age: 60 }, { age: 2e5, cwd: "/srv/Billing" }, { age: 9e6 }].map(
      (options) => world.citizen(options).gardenId,
    );
    await world.files.addSocket(world.socketPath(live ?? ""));
    expect(await listed(world)).toEqual([[newest, newer, live], 0]);
    expect(await listed(world, { sinceSeconds: 30 })).toEqual([[newest, live], 0]);
    expect(await listed(world, { limit: 2 })).toEqual([[newest, live], 1]);
    expect(await listed(world, { limit: 0, all: true })).toEqual([[live], 3]);
    expect(await listed(world, { all: true, project: "billing" })).toEqual([[old], 0]);
  });
});

it("lists 24 rows by default, and opens the transcripts of no others", async () => {
  const world = inMemory();
  const paths = Array.from({ length: 30 }, (_, age) => world.citizen({ age }).path);
  for (const path of paths.slice(24)) world.system.deny(path);
  expect(await value(buildSituation({ system: world.system }))).toMatchObject({
    rows: { length: 24 },
    omitted: 6,
    diagnostics: [],
  });
});

it("dates a record without a transcript by its own time, and marks its model", async () => {
  const world = inMemory();
  const gardenId = world.record({ model: "acme/stale" });
  for (const recordUpdatedAt of ["2001-01-01T00:00:00Z", "never"]) world.record({ recordUpdatedAt });
  expect((await value(buildSituation({ system: world.system, selfId: gardenId }))).rows).toMatchObject([
    {
      gardenId,
      isSelf: true,
      modifiedAt: null,
      state: "unknown",
      unknownBecause: "not-verified",
      verbs: ["fresh"],
      model: { id: "stale", provider: "acme", source: "record" },
    },
  ]);
  expect((await value(buildSituation({ system: world.system, selfId: gardenId.slice(0, -1) }))).rows[0]?.isSelf).toBe(
    false,
  );
});

it("ages a state by its last event, however long ago and whatever was appended since", async () => {
  const world = inMemory();
  const { path, gardenId } = world.session("claude-code", { record: {}, steps: RUNNING, age: 3e6 });
  world.files.append(path, jsonl({ type: "last-prompt" }));
  const at = (seconds: number) => new Date(world.system.now() - seconds * 1000).toISOString();
  expect(await rowOf(world, gardenId)).toMatchObject({
    state: "tool-running",
    modifiedAt: at(0),
    lastEventAt: at(3e6),
  });
});

describe("probes", () => {
  function crowd(count: number, connect: System["connect"]) {
    const world = inMemory();
    for (let n = 0; n < count; n++) world.system.addSocket(world.socketPath(world.record()), "silent");
    return altered(world.system, { connect });
  }

  it("gives a silent socket 300 ms, and then calls it indeterminate", async () => {
    const waits: number[] = [];
    const system = crowd(1, async (_, timeoutMs) => (waits.push(timeoutMs) ? "ETIMEDOUT" : null));
    expect(await value(buildSituation({ system }))).toMatchObject({
      rows: [{ liveness: "indeterminate" }],
      diagnostics: [{ reason: "socket-indeterminate" }],
    });
    expect(waits).toEqual([300]);
  });

  it.each([
    [1000, 192],
    [20, 20],
  ])("with %i descriptors runs %i at once, and misjudges none", async (descriptors, expected) => {
    let open = 0;
    let most = 0;
    const system = crowd(500, async () => {
      if (open === descriptors) return "EMFILE";
      most = Math.max(most, ++open);
      await new Promise(setImmediate);
      open--;
      return null;
    });
    const { rows } = await value(buildSituation({ system }));
    expect([most, rows.filter(({ liveness }) => liveness === "alive").length]).toEqual([expected, 500]);
  });

  it("never calls a socket dormant for lack of a descriptor", async () => {
    const { rows } = await value(buildSituation({ system: crowd(3, async () => "EMFILE") }));
    expect(rows.map(({ liveness }) => liveness)).toEqual(Array(3).fill("indeterminate"));
  });

  it("ends open probes when aborted", async () => {
    const controller = new AbortController();
    const system = crowd(300, (_path, _timeout, signal) => {
      setImmediate(() => controller.abort());
      return new Promise((resolve) => signal?.addEventListener("abort", () => resolve("ABORT_ERR")));
    });
    expect(await reason(buildSituation({ system, signal: controller.signal }))).toBe("aborted");
  });
});
