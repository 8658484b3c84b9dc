import { describe, expect, it } from "vitest";
import { mapSessions, searchSessions, sumUsage, traceChildren } from "../../src/index";
import { mapRows, peek, value } from "../support/calls";
import { machine, secondsAgo, verdict } from "../support/evidence";
import { addFixture } from "../support/fixtures";
import { wholeRead } from "../support/follower";
import { inMemory, jsonl, type Made, metered, RUNNING, type World } from "../support/world";

const ID = "7c2f9a14-5b3e-4d68-8e01-a94d6b2c7f53";

function mark(world: World, { id, path }: Made, pid: number, age: number, hostname = world.system.hostname()): void {
  const marker = { pid, session_id: id, work_dir: world.app, hostname };
  world.files.addFile(path.replace(/\.jsonl$/, ".runtime.json"), JSON.stringify(marker), secondsAgo(world, age));
}

describe("process evidence", () => {
  it("ties a session to the pid beside it until that is killed, and opens no file with a secret", async () => {
    const world = machine();
    const made = world.session("qwen", { steps: RUNNING });
    const secrets = [".qwen/sessions/40.json", ".qwen/settings.json"].map((path) => world.files.addFile(path, "{}"));
    mark(world, made, 40, 50);
    world.system.addProcess(40, { name: "qwen", epochMs: secondsAgo(world, 60) });
    expect(await verdict(world, made.id)).toBe("running pid-file tool-running working target-live");
    const { system, opened } = metered(world.system);
    await value(mapSessions({ system }));
    expect(opened.filter((path) => secrets.includes(path))).toEqual([]);
    world.system.endProcess(40);
    expect(await verdict(world, made.id)).toBe("gone pid-file interrupted stopped resume");
  });

  it("lists an open session however old it is, and not one whose pid was reused", async () => {
    const world = machine();
    const [open, closed] = [world.session("qwen", { age: 90_000 }), world.session("qwen", { age: 90_000 })];
    mark(world, open, 40, 50);
    mark(world, closed, 40, 90_000);
    world.system.addProcess(40, { name: "qwen", epochMs: secondsAgo(world, 60) });
    expect((await mapRows(world, { sinceSeconds: 3600 })).map(({ nativeId }) => nativeId)).toEqual([open.id]);
  });

  it("does not trust a dead marker while a headless run may have resumed the session", async () => {
    const world = machine();
    const made = world.session("qwen", { steps: RUNNING });
    mark(world, made, 40, 600);
    world.system.addProcess(41, { name: "qwen", epochMs: secondsAgo(world, 60), cwd: world.app });
    expect(await verdict(world, made.id)).toBe("unknown untied-process tool-running working target-indeterminate");
    mark(world, world.session("qwen"), 41, 50);
    expect(await verdict(world, made.id)).toBe("gone pid-file interrupted stopped resume");
  });

  it("is blind to another host", async () => {
    const world = machine();
    const made = world.session("qwen", { steps: RUNNING });
    mark(world, made, 40, 50, "another");
    expect(await verdict(world, made.id)).toBe("unknown elsewhere tool-running working target-indeterminate");
  });
});

it("finds a moved home, and names it in the command where the environment does not", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("qwen");
  world.files.remove(path);
  const moved = world.files.addFile(path.replace(".qwen", "run"), text);
  const argv = ["qwen", "--resume", id];
  expect((await peek(world, moved)).resumeCommand?.argv).toEqual([
    "env",
    `QWEN_RUNTIME_DIR=${world.path("run")}`,
    ...argv,
  ]);
  world.env.QWEN_RUNTIME_DIR = world.path("run");
  expect(await mapRows(world)).toMatchObject([{ resumeCommand: { argv } }]);
});

it("follows /cd, knows an archived session, and passes over side files", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("qwen");
  world.files.remove(path);
  const last = { uuid: "z", parentUuid: `${id}-2`, type: "system", subtype: "slash_command", cwd: "/srv/api" };
  world.files.addFile(`.qwen/projects/-srv-api/chats/archive/${id}.jsonl`, text + jsonl(last));
  world.files.addFile(`.qwen/projects/-srv-api/chats/${id}.ledger.jsonl`, jsonl({ v: 1 }));
  expect(await value(mapSessions({ system: world.system }))).toMatchObject({
    rows: [{ cwd: "/srv/api", isArchived: true, resumeBlockedBy: "archived" }],
    diagnostics: [],
  });
});

it("nests subagents, and searches them and what was typed, but not attached files", async () => {
  const world = inMemory();
  const { system } = world;
  addFixture(world, "qwen/edits");
  addFixture(world, "qwen/subagent");
  addFixture(world, "qwen/subagent", (text) =>
    text
      .replaceAll("explore-c9", "deep-c3")
      .replace('"parentAgentId":null', '"parentAgentId":"explore-c9"')
      .replace("tax rules", "rates"),
  );
  const childrenOf = async (id: string) =>
    (await value(traceChildren(id, { system }))).children.map((each) => each.nativeId);
  expect([await childrenOf(ID), await childrenOf("explore-c9")]).toEqual([["explore-c9"], ["deep-c3"]]);
  const found = async (phrase: string) =>
    (await value(searchSessions([phrase], { system }))).rows.map((row) => row.nativeId);
  expect([await found("TAX rules"), await found("丸め"), await found("let total")]).toEqual([["explore-c9"], [ID], []]);
});

describe("usage", () => {
  const bySession = async ({ system }: World, session?: string) =>
    (await value(sumUsage({ system, all: true, by: "session", session }))).groups;

  it("counts telemetry once: compactions and subagents too, and a fork's copies on their origin", async () => {
    const world = inMemory();
    const path = addFixture(world, "qwen/edits");
    addFixture(world, "qwen/subagent");
    addFixture(world, "qwen/edits", (text) =>
      text.replaceAll(ID, "fork").replaceAll('"version":', `"forkedFrom":{"sessionId":"${ID}"},"version":`),
    );
    // In Gemini's protocol the reasoning is only in the total.
    const uiEvent = {
      "event.name": "qwen-code.api_response",
      subagent_id: "explore-c9",
      input_token_count: 100,
      output_token_count: 5,
      total_token_count: 112,
    };
    world.files.append(path, jsonl({ uuid: "t", type: "system", subtype: "ui_telemetry", systemPayload: { uiEvent } }));
    expect(await bySession(world)).toMatchObject([{ key: ID, requests: 4, input: 2200, output: 132, cacheRead: 600 }]);
    expect(await bySession(world, ID)).toMatchObject([{ requests: 4 }]);
    expect(await bySession(world, "explore-c9")).toMatchObject([{ requests: 1, input: 100, output: 12 }]);
  });

  it("counts replies where there is no telemetry, taken-back ones too", async () => {
    const world = inMemory();
    addFixture(world, "qwen/rewind");
    addFixture(world, "qwen/subagent");
    expect(await bySession(world)).toMatchObject([{ key: ID, requests: 4, input: 2800, output: 160 }]);
  });
});

it("resolves a relative edit against the folder of its line, not the one moved to", async () => {
  const world = inMemory();
  const edit = { id: "c", name: "edit", input: { file_path: "a.ts" } };
  const steps = [{ user: "edit it" }, { call: [edit] }, { result: "c", output: "ok" }];
  const { id, path, text } = world.session("qwen", { steps });
  world.files.remove(path);
  const move = { uuid: "z", parentUuid: `${id}-3`, type: "system", subtype: "slash_command", cwd: "/srv/api" };
  world.files.addFile(`.qwen/projects/-srv-api/chats/${id}.jsonl`, text + jsonl(move));
  expect(await wholeRead(id, { system: world.system })).toMatchObject([{}, { edited: [`${world.app}/a.ts`] }]);
});
