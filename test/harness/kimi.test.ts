import { describe, expect, it } from "vitest";
import { searchSessions, sumUsage, traceChildren } from "../../src/index";
import { mapRows, peek, value } from "../support/calls";
import { machine, secondsAgo, verdict } from "../support/evidence";
import { addFixture } from "../support/fixtures";
import { inMemory, jsonl, type Made, RUNNING, type World } from "../support/world";

const ID = "session_3e8b1d52-9c47-4a0f-b6d3-71f05a2e8c94";

function mark(world: World, { path }: Made, pid: number): string {
  const marker = JSON.stringify({ version: 1, pid, hostname: world.system.hostname() });
  return world.files.addFile(`${path}/../../../presence/${pid}-a.json`, marker, secondsAgo(world, 50));
}

describe("process evidence", () => {
  it("ties a session to its marker, which a kill leaves and an exit removes", async () => {
    const world = machine();
    const made = world.session("kimi", { steps: RUNNING });
    const marker = mark(world, made, 40);
    world.system.addProcess(40, { name: "kimi-code", epochMs: secondsAgo(world, 60) });
    expect(await verdict(world, made.id)).toBe("running pid-file tool-running working target-live");
    world.system.endProcess(40);
    expect(await verdict(world, made.id)).toBe("gone pid-file interrupted stopped resume");
    world.files.remove(marker);
    expect(await verdict(world, made.id)).toBe("gone no-marker interrupted stopped resume");
  });

  it("takes no process that started after the marker for its holder", async () => {
    const world = machine();
    const made = world.session("kimi", { steps: RUNNING });
    mark(world, made, 40);
    world.system.addProcess(40, { name: "editor", epochMs: secondsAgo(world, 5) });
    expect(await verdict(world, made.id)).toBe("gone pid-file interrupted stopped resume");
  });

  it("is blind to another host", async () => {
    const world = machine();
    const made = world.session("kimi", { steps: RUNNING });
    world.files.addFile(mark(world, made, 40), JSON.stringify({ pid: 40, hostname: "elsewhere" }));
    expect(await peek(world, made.id)).toMatchObject({
      process: { status: "unknown" },
      state: "tool-running",
      resumeCommand: null,
    });
  });

  it("runs on in a second process that has it open, when the first is killed", async () => {
    const world = machine();
    const made = world.session("kimi", { steps: RUNNING });
    for (const pid of [40, 41, 42]) mark(world, made, pid);
    world.system.addProcess(41, { name: "kimi-code", epochMs: secondsAgo(world, 60) });
    expect((await peek(world, made.id)).process).toMatchObject({ status: "running", pid: 41 });
  });

  it("names a marker that is torn", async () => {
    const world = machine();
    const made = world.session("kimi", { steps: RUNNING });
    const path = world.files.addFile(mark(world, made, 40), "{");
    expect((await peek(world, made.id)).diagnostics).toMatchObject([{ reason: "unrecognised", path }]);
  });

  it("lists an old session that another program holds open, and is blocked by its subagent", async () => {
    const world = machine();
    const made = world.session("kimi", { age: 90_000 });
    mark(world, made, 40);
    world.system.addProcess(40, { name: "editor", ticks: "7", epochMs: secondsAgo(world, 60) });
    const asks = {
      type: "interaction.request",
      id: "a",
      kind: "approval",
      request: { display: { plan: "Split it." } },
    };
    world.files.addFile(
      made.path.replace("/main/", "/agent-0/"),
      made.text + jsonl({ type: "turn.prompt", time: world.system.now() }, asks),
    );
    expect(await mapRows(world)).toMatchObject([{ phase: "blocked", question: "Split it.", subagents: 1 }]);
  });
});

it("selects a subagent by its id, though every session has one of that name", async () => {
  const world = inMemory();
  const { system } = world;
  const sessions = ["tax", "stock"].map((topic) => {
    const made = world.session("kimi");
    world.files.addFile(made.path.replace("/main/", "/agent-0/"), made.text.replace("parser", topic));
    return made.id;
  });
  const { children } = await value(traceChildren(sessions[1] ?? "", { system }));
  const id = `agent-0@${sessions[1]}`;
  expect(children).toMatchObject([{ nativeId: id, evidence: "subagent" }]);
  expect(await peek(world, id)).toMatchObject({ task: "fix the stock", resumeBlockedBy: "not-resumable" });
  expect((await value(searchSessions(["the stock"], { system }))).rows).toMatchObject([{ nativeId: id }]);
});

it("searches the title, which only state.json has, and not a skill's body", async () => {
  const world = inMemory();
  addFixture(world, "kimi/edits");
  const count = async (phrase: string) => (await value(searchSessions([phrase], { system: world.system }))).rows.length;
  expect([await count("cart totals"), await count("body of the skill")]).toEqual([1, 0]);
});

it("does not wait for a question that was asked in the background", async () => {
  const world = inMemory();
  const call = { id: "q", name: "AskUserQuestion", input: { background: true } };
  const { id } = world.session("kimi", { steps: [{ user: "go" }, { call: [call] }] });
  expect((await peek(world, id)).state).toBe("tool-running");
});

it("names a moved home in the command where the environment does not", async () => {
  const world = inMemory();
  world.files.addFolder("shop");
  const path = addFixture(world, "kimi/edits", (text) => text.replace(".kimi-code", "moved"));
  const argv = ["kimi", "-r", ID];
  expect((await peek(world, path)).resumeCommand?.argv).toEqual([
    "env",
    `KIMI_CODE_HOME=${world.path("moved")}`,
    ...argv,
  ]);
  world.env.KIMI_CODE_HOME = world.path("moved");
  expect(await mapRows(world)).toMatchObject([{ resumeCommand: { argv } }]);
});

it("counts each request once: compactions and subagents too, and a fork's copies on their origin", async () => {
  const world = inMemory();
  const asFork = (text: string): string =>
    text.replaceAll(ID, "fork").replace(/"createdAt":\d+/, `"createdAt":1798795000000,"forkedFrom":"${ID}"`);
  for (const name of ["kimi/edits", "kimi/subagent"]) {
    addFixture(world, name, (text) => text.replace('"agent-0"', '"main"'));
    addFixture(world, name, (text) => asFork(text).replace('"agent-0"', '"main"'));
  }
  const fork = (await peek(world, "fork")).transcriptPath ?? "";
  world.files.append(
    fork,
    jsonl({ type: "usage.record", model: "fast", usage: { inputOther: 9 }, time: 1798795001000 }),
  );
  const groups = async (by: "session" | "model") =>
    (await value(sumUsage({ system: world.system, all: true, by }))).groups;
  expect((await groups("session")).toSorted((a, b) => a.requests - b.requests)).toMatchObject([
    { key: "fork", requests: 1, input: 9 },
    { key: ID, requests: 4, input: 2800, output: 160, cacheRead: 800, cacheWrite: 200 },
  ]);
  expect(Object.fromEntries((await groups("model")).map(({ key, requests }) => [key, requests]))).toEqual({
    "kimi-k2": 2,
    fast: 3,
  });
});
