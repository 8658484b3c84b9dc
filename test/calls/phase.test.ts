import { describe, expect, it } from "vitest";
import { traceChildren } from "../../src/index";
import { buildSession, type MemorySystem, type Step } from "../../src/testing";
import { peek, value } from "../support/calls";
import { claudeSession, machine, secondsAgo, verdict } from "../support/evidence";
import { FINISHED, inMemory, RUNNING, type World } from "../support/world";

const ASKING: readonly Step[] = [
  { user: "look" },
  { call: [{ id: "q", name: "AskUserQuestion", input: { questions: [{ question: "Which port?", options: [] }] } }] },
];
const TOUCHING: readonly Step[] = [
  { user: "look" },
  { call: [{ id: "t", name: "Bash", input: { command: "touch a" } }] },
];

/** A finished Claude Code session with one subagent; gives the parent's id. */
function family(world: World<MemorySystem>, steps: readonly Step[], age = 0): string {
  const { id, path } = claudeSession(world, { age });
  const at = new Date(secondsAgo(world, age)).toISOString();
  const [{ text }] = buildSession("claude-code", { id, cwd: world.app, steps, at });
  const child = text.replaceAll('"isSidechain":false', '"isSidechain":true,"agentId":"a1"');
  world.files.addFile(path.replace(".jsonl", "/subagents/agent-a1.jsonl"), child, secondsAgo(world, age));
  return id;
}

describe("a finished parent", () => {
  it.each<[string, readonly Step[], number, string]>([
    ["works", RUNNING, 0, "working target-indeterminate"],
    ["asks", ASKING, 0, "blocked target-indeterminate"],
    ["has finished", FINISHED, 0, "finished resume"],
    ["went stale", RUNNING, 3600, "finished resume"],
  ])("with no evidence, whose subagent %s", async (_, steps, age, expected) => {
    const world = inMemory();
    expect(await verdict(world, family(world, steps, age))).toBe(
      `unknown no-process-list waiting-for-user ${expected}`,
    );
  });

  it("is finished once it is gone, whatever its subagent was doing", async () => {
    const world = machine();
    expect(await verdict(world, family(world, ASKING))).toBe("gone no-marker waiting-for-user finished resume");
  });

  it("agrees with its subagent's row when the process is idle", async () => {
    const world = machine();
    const id = family(world, RUNNING);
    world.system.addProcess(41);
    world.pidFile(41, id, { status: "idle" });
    const { parent, children } = await value(traceChildren(id, { system: world.system }));
    expect([parent.phase, ...children.map(({ state }) => state)]).toEqual(["finished", "interrupted"]);
  });

  it("names the command for which its subagent needs permission", async () => {
    const world = machine();
    const id = family(world, TOUCHING);
    world.system.addProcess(41);
    world.pidFile(41, id, { status: "waiting", waitingFor: "permission prompt" });
    expect(await peek(world, id)).toMatchObject({ phase: "blocked", question: "Bash: touch a" });
  });
});

describe("a citizen's socket", () => {
  it.each([
    ["listening", "running socket tool-running working target-live"],
    ["silent", "unknown socket tool-running unknown target-indeterminate"],
    ["stale", "gone no-process interrupted stopped null"],
  ] as const)("that is %s, with no pi in sight", async (behaviour, expected) => {
    const world = machine();
    const { gardenId } = world.citizen({ steps: RUNNING, age: 7200 });
    world.system.addSocket(world.socketPath(gardenId), behaviour);
    expect(await verdict(world, gardenId)).toBe(expected);
  });

  it("alone decides the verbs, although a pi is in the folder", async () => {
    const world = machine();
    const { gardenId } = world.citizen({ steps: RUNNING });
    world.system.addProcess(41, { name: "pi", cwd: world.app });
    expect(await peek(world, gardenId)).toMatchObject({ verbs: ["resume", "fresh"], resumeBlockedBy: null });
  });
});
