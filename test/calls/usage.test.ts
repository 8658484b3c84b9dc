import { expect, it } from "vitest";
import { type Harness, type Progress, sumUsage, type UsageOptions } from "../../src/index";
import { buildSession } from "../../src/testing";
import { abortAtFirstPause, reason, value } from "../support/calls";
import { metered } from "../support/world";
import { claude, Home, NOW, pi, uuid } from "../usage/lines";

const [ONE, TWO] = [uuid(1), uuid(2)];
const DAY_MINUTES = 1440;

async function outputs({ system }: Home, options: UsageOptions) {
  return (await value(sumUsage({ system, ...options }))).groups.map(({ key, output }) => [key, output]);
}

it("cuts a week out of a session by each request's time, and opens no older file", async () => {
  const home = new Home();
  home.claude(ONE, [
    claude.reply("a", 1, { minutes: 8 * DAY_MINUTES }),
    claude.reply("b", 2, { minutes: 6 * DAY_MINUTES }),
  ]);
  const old = home.claude(TWO, [claude.reply("c", 4, { minutes: 9 * DAY_MINUTES })], {
    modifiedMs: NOW - 9 * 86_400_000,
  });
  const { system, opened } = metered(home.system);
  expect(await value(sumUsage({ system }))).toMatchObject({ total: { output: 2 }, since: "2026-12-26T12:00:00.000Z" });
  expect(opened).not.toContain(old);
  expect(await value(sumUsage({ system, all: true }))).toMatchObject({ total: { output: 7 }, since: null });
  expect(await outputs(home, { session: ONE, by: "session" })).toEqual([[ONE, 3]]);
  expect(await outputs(home, { session: ONE, by: "session", sinceSeconds: 60 })).toEqual([]);
});

it("orders days by date in the zone asked for, and other groups by cost", async () => {
  const home = new Home();
  home.claude(ONE, [claude.reply("a", 1, { minutes: 13 * 60 }), claude.reply("b", 2)]);
  home.pi(TWO, {}, [pi.reply("c", 4, 5, 7)]);
  expect(await outputs(home, { timeZone: "UTC" })).toEqual([
    ["2027-01-01", 1],
    ["2027-01-02", 6],
  ]);
  expect(await outputs(home, { timeZone: "Asia/Seoul" })).toEqual([["2027-01-02", 7]]);
  expect(await outputs(home, { by: "backend" })).toEqual([
    ["pi", 4],
    ["claude-code", 3],
  ]);
  expect(await outputs(home, { by: "backend", backends: ["pi"] })).toEqual([["pi", 4]]);
});

it("counts a subagent in the project of a parent that has long been quiet, or is gone", async () => {
  const home = new Home();
  home.claude(ONE, [claude.reply("a", 1)], { agentId: "x", cwd: "/worktree" });
  home.claude(TWO, [claude.reply("b", 2)], { agentId: "y", cwd: "/orphan" });
  home.claude(ONE, [], { modifiedMs: NOW - 30 * 86_400_000 });
  expect(await outputs(home, { by: "project" })).toEqual([
    ["/orphan", 2],
    ["/app", 1],
  ]);
  expect(await outputs(home, { by: "session", project: "APP" })).toEqual([[ONE, 1]]);
  expect(await outputs(home, { by: "session", project: "worktree" })).toEqual([]);
});

it("leaves an unknown model unpriced, unless the caller has a price", async () => {
  const home = new Home();
  const { system } = home;
  home.claude(ONE, [claude.reply("a", 8, { model: "house-model" }), claude.reply("b", 2)]);
  home.pi(TWO, {}, [pi.reply("c", 4, 5, 7)]);
  expect((await value(sumUsage({ system }))).total).toMatchObject({ requests: 3, unpriced: 1 });
  const price: UsageOptions["price"] = ({ model, output }) => (model === "house-model" ? output / 4 : Number.NaN);
  expect((await value(sumUsage({ system, price }))).total).toMatchObject({ costUsd: 9, unpriced: 1 });
  const failing = (): never => {
    throw new Error("no table");
  };
  expect(await sumUsage({ system, price: failing })).toMatchObject({
    error: { reason: "system-error", message: "no table" },
  });
});

it("names a harness that records no tokens, and counts a custom one that does", async () => {
  const home = new Home();
  const { system } = home;
  for (const { path, text } of buildSession("antigravity", { id: ONE, cwd: "/app", steps: [{ user: "go" }] }))
    system.addFile(path, text);
  const path = home.add("mine/s.jsonl", [
    { id: "a", tokens: 1 },
    { id: "a", tokens: 2 },
    { id: "b", tokens: 4 },
  ]);
  const mine: Harness = {
    backend: "mine",
    homes: () => ["/home/dev/mine"],
    find: () => [path],
    open: () => ({ nativeId: "s", cwd: null, startedAt: null, decode: () => [] }),
  };
  expect(await value(sumUsage({ system, harnesses: [mine] }))).toMatchObject({
    groups: [],
    uncounted: ["antigravity", "mine"],
  });
  const requests: Harness["requests"] = ({ id, tokens }) => [
    { id: String(id), atMs: null, model: null, input: 0, output: Number(tokens), cacheRead: 0, cacheWrite: 0 },
  ];
  expect(await outputs(home, { harnesses: [{ ...mine, requests }], by: "project" })).toEqual([[null, 6]]);
});

it("loses only its own requests to a bad file, and only itself to a bad line", async () => {
  const home = new Home();
  const { system } = home;
  const torn = home.claude(ONE, [claude.reply("a", 1)]);
  system.append(torn, `${JSON.stringify(claude.reply("b", 2)).slice(0, -9)}\n`);
  const denied = home.pi(TWO, {}, [pi.reply("c", 4)]);
  system.deny(denied);
  const { total, diagnostics } = await value(sumUsage({ system }));
  expect(total.output).toBe(1);
  expect(diagnostics.map(({ reason, path }) => [reason, path]).sort()).toEqual([
    ["malformed-line", torn],
    ["unreadable", denied],
  ]);
});

it("reports progress, honours the signal, and names what is wrong with a request for a sum", async () => {
  const home = new Home();
  const { system } = home;
  for (const id of [ONE, TWO]) home.claude(id, [claude.reply(id, 1)]);
  const steps: Progress[] = [];
  await value(sumUsage({ system, onProgress: (progress) => steps.push(progress) }));
  expect(steps).toEqual([
    { done: 1, total: 2 },
    { done: 2, total: 2 },
  ]);
  expect(await reason(sumUsage({ system, session: "9999" }))).toBe("not-found");
  expect(await reason(sumUsage({ system, signal: abortAtFirstPause() }))).toBe("aborted");
  expect(system.openFiles).toBe(0);
});
