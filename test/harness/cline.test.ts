import { describe, expect, it } from "vitest";
import { mapSessions, readConversation, searchSessions, sumUsage, traceChildren } from "../../src/index";
import { buildSession, type Step } from "../../src/testing";
import { mapRows, peek, reason, value } from "../support/calls";
import { machine, secondsAgo, verdict } from "../support/evidence";
import { addFixture } from "../support/fixtures";
import { Follower, outline, wholeRead } from "../support/follower";
import { altered, FINISHED, inMemory, type Made, metered, RUNNING, type World } from "../support/world";

const ID = "1798794000000_k3x9p";

function setManifest(world: World, { path }: Made, fields: object): void {
  const manifest = { cwd: world.app, started_at: new Date(secondsAgo(world, 500)).toISOString(), ...fields };
  world.files.addFile(path.replace(".messages.json", ".json"), JSON.stringify(manifest));
}

describe("a document that is being rewritten", () => {
  it.each([".messages.json", ".json"])("is read again when %s is caught empty or half written", async (suffix) => {
    const world = inMemory();
    const { id, path, text } = world.session("cline", { steps: [...RUNNING, { end: "interrupted" }] });
    const target = path.replace(".messages.json", suffix);
    const torn = ["", "", text.slice(0, 40)].map((part, n) => world.files.addFile(`torn-${n}`, part));
    const system = altered(world.system, {
      open: (wanted, links) => world.system.open((wanted === target && torn.shift()) || wanted, links),
    });
    expect(await value(mapSessions({ system }))).toMatchObject({
      rows: [{ nativeId: id, cwd: world.app, state: "interrupted" }],
      diagnostics: [],
    });
    expect(torn).toEqual([]);
  });

  it("keeps its row while it stays torn, and a follower gets no page until it is whole", async () => {
    const world = inMemory();
    const { system } = world;
    const { id, path, text } = world.session("cline");
    const { cursor, items } = await value(readConversation(id, { system }));
    world.files.addFile(path, text.slice(0, -20));
    expect(await value(mapSessions({ system, project: world.app }))).toMatchObject({
      rows: [{ nativeId: id, cwd: world.app, identity: "identity-unverified", state: "unknown" }],
      diagnostics: [{ reason: "unreadable", path }],
    });
    expect(await reason(readConversation(id, { system, after: cursor }))).toBe("identity-unverified");
    world.files.addFile(path, text);
    const page = await value(readConversation(id, { system, after: cursor }));
    expect(items.toSpliced(page.from, items.length, ...page.items)).toEqual(items);
  });

  it("obeys the law as it grows, is interrupted, goes on, and is cut back", async () => {
    const world = inMemory();
    const options = { system: world.system, limit: 2 };
    const steps: Step[] = [
      ...FINISHED,
      ...RUNNING,
      { result: "c1", output: "" },
      { end: "interrupted" },
      ...RUNNING,
      { end: "failed", error: "429" },
    ];
    const follower = new Follower(ID, options);
    const outlines: string[] = [];
    for (const count of [...steps.keys(), 1, 3]) {
      for (const { path, text } of buildSession("cline", { id: ID, cwd: world.app, steps: steps.slice(0, count + 1) }))
        world.files.addFile(path, text);
      await follower.catchUp();
      expect(follower.items).toEqual(await wholeRead(ID, { system: world.system }));
      outlines.push(outline(follower.items.slice(-1)));
    }
    expect(outlines.join()).toBe(
      "fix the parser,finished,fix the parser,running,done,interrupted,fix the parser,running,failed,finished,running",
    );
  });

  it("names UTF-16 as the reason why it cannot be read", async () => {
    const world = inMemory();
    const { id, path, text } = world.session("cline");
    world.files.addFile(path, Buffer.from(`\uFEFF${text}`, "utf16le"));
    expect((await peek(world, id)).diagnostics).toMatchObject([{ message: expect.stringContaining("UTF-16") }]);
  });
});

describe("process evidence", () => {
  const HUB_LOCK = ".cline/data/locks/hub/production.json.instance.lock";

  it("ties a session to the manifest's pid until it is closed or killed", async () => {
    const world = machine();
    const made = world.session("cline", { steps: RUNNING });
    world.system.addProcess(40, { name: "cline", epochMs: secondsAgo(world, 600) });
    setManifest(world, made, { pid: 40, status: "running" });
    expect(await verdict(world, made.id)).toBe("running pid-file tool-running working target-live");
    setManifest(world, made, { pid: 40, status: "cancelled" });
    expect(await verdict(world, made.id)).toBe("gone pid-file interrupted stopped resume");
    setManifest(world, made, { pid: 41, status: "running" });
    expect(await verdict(world, made.id)).toBe("gone pid-file interrupted stopped resume");
  });

  it("lists an open session however old it is, and not one that began before the process with its pid", async () => {
    const world = machine();
    const [open, reused] = [world.session("cline", { age: 90_000 }), world.session("cline", { age: 200_000 })];
    world.system.addProcess(40, { name: "cline", epochMs: secondsAgo(world, 100_000) });
    setManifest(world, open, { pid: 40, status: "idle", started_at: new Date(secondsAgo(world, 90_000)) });
    setManifest(world, reused, { pid: 40, status: "idle", started_at: new Date(secondsAgo(world, 200_000)) });
    const { rows } = await value(mapSessions({ system: world.system, sinceSeconds: 60 }));
    expect(rows).toMatchObject([{ nativeId: open.id, process: { status: "running", pid: 40 } }]);
  });

  it("offers to reattach to the hub, whose lingering blocks no resume, and reads none of its files", async () => {
    const world = machine();
    const made = world.session("cline");
    const open = [world.files.addFile(HUB_LOCK, "")];
    world.system.addProcess(50, { name: "cline", epochMs: secondsAgo(world, 600), cwd: world.app, open });
    setManifest(world, made, { pid: 50, status: "idle" });
    expect(await verdict(world, made.id)).toBe("running pid-file waiting-for-user finished resume");
    const { system, opened } = metered(world.system);
    await value(mapSessions({ system }));
    expect(opened.filter((path) => !path.includes(made.id))).toEqual([]);
    setManifest(world, made, { pid: 40, status: "completed" });
    expect(await verdict(world, made.id)).toBe("gone pid-file waiting-for-user finished resume");
  });

  it.each(["running", "failed"])(
    "doubts a dead pid and the status %s while a later terminal may have resumed it",
    async (status) => {
      const world = machine();
      const made = world.session("cline", { steps: RUNNING });
      setManifest(world, made, { pid: 40, status });
      world.system.addProcess(41, { name: "cline", epochMs: secondsAgo(world, 60), cwd: world.app });
      expect(await verdict(world, made.id)).toBe("unknown untied-process tool-running working target-indeterminate");
    },
  );
});

it("takes a subagent with no messages yet as working, until its parent rests", async () => {
  const world = inMemory();
  const made = world.session("cline", { steps: RUNNING });
  const nativeId = `${made.id}__agent_1`;
  world.files.addFile(
    `${made.path}/../agent_1.messages.json`,
    JSON.stringify({ agent: "subagent", sessionId: nativeId, messages: [] }),
  );
  const children = async () => (await value(traceChildren(made.id, { system: world.system }))).children;
  expect(await children()).toMatchObject([{ nativeId, state: "awaiting-assistant" }]);
  setManifest(world, made, { status: "idle" });
  expect(await children()).toMatchObject([{ nativeId, state: "interrupted" }]);
  world.files.addFile(`${made.path}/../agent_1.messages.json`, "{", secondsAgo(world, 60));
  expect(await children()).toMatchObject([{ nativeId, identity: "identity-unverified" }]);
});

it.each([
  ["CLINE_DIR", "moved", "moved/data/sessions", "CLINE_DATA_DIR=/home/dev/moved/data"],
  ["CLINE_DATA_DIR", "moved", "moved/sessions", "CLINE_DATA_DIR=/home/dev/moved"],
  ["CLINE_SESSION_DATA_DIR", "moved", "moved", "CLINE_SESSION_DATA_DIR=/home/dev/moved"],
])("follows %s, and names the folder in the command where it is unset", async (variable, folder, home, setting) => {
  const world = inMemory();
  world.files.addFolder("shop");
  const path = addFixture(world, "cline/edits", (text) => text.replace(".cline/data/sessions", home));
  const argv = ["cline", "--id", ID];
  expect((await peek(world, path)).resumeCommand?.argv).toEqual(["env", setting, ...argv]);
  world.env[variable] = world.path(folder);
  expect(await mapRows(world)).toMatchObject([{ resumeCommand: { argv } }]);
});

it("reads messages that were copied out of their folder", async () => {
  const world = inMemory();
  const { id, text } = world.session("cline");
  expect(await peek(world, world.files.addFile("copy.messages.json", text))).toMatchObject({
    nativeId: id,
    state: "waiting-for-user",
  });
});

it("searches what was typed and edited, and not what was injected", async () => {
  const world = inMemory();
  addFixture(world, "cline/edits");
  const count = async (phrases: string[], edited?: string) =>
    (await value(searchSessions(phrases, { system: world.system, edited }))).rows.length;
  expect([await count(["two decimals"]), await count([], "tax.ts"), await count(["workflow"])]).toEqual([1, 1, 0]);
});

it("counts each request once, at Cline's own cost: subagents too, and a fork's copies on their origin", async () => {
  const world = inMemory();
  addFixture(world, "cline/subagent", (text) => text.replaceAll("msg_", "sub_"));
  addFixture(world, "cline/edits");
  addFixture(world, "cline/edits", (text) =>
    text
      .replaceAll(ID, "fork")
      .replace(/"started_at":"[^"]+"/, '"started_at":"2027-01-01T10:00:00.000Z"')
      .replace('"metadata":{"title"', `"metadata":{"fork":{"forkedFromSessionId":"${ID}"},"title"`),
  );
  expect((await value(sumUsage({ system: world.system, all: true, by: "session" }))).groups).toMatchObject([
    { key: ID, requests: 3, input: 1950, output: 120, cacheRead: 600, cacheWrite: 150, costUsd: 0.75 },
  ]);
});
