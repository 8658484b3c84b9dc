import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { version } from "../../package.json";
import { size } from "../../src/cli/report/cells";
import { buildSituation } from "../../src/index";
import { value } from "../support/calls";
import { BIN, envOf, run, sitrep } from "../support/command";
import { onDisk, RUNNING, TOOLS, type World } from "../support/world";
import { zstdFrame } from "../support/zstd";

const LONG = "오류 메시지를 修复终端宽度 👨‍👩‍👧 e\u0301 and more words ".repeat(20);

function crowded(): { world: World; gardenId: string } {
  const world = onDisk();
  const calls = Array.from({ length: 6 }, (_, n) => ({ id: `c${n}`, name: "bash", input: { command: LONG } }));
  const steps = [{ user: LONG }, { reply: LONG }, { user: LONG }, { reply: LONG }, { user: LONG }, { call: calls }];
  const ids = Array.from({ length: 24 }, (_, n) => {
    return world.citizen({
      steps,
      title: LONG,
      model: "claude-sonnet-4-5-20250929",
      cwd: `/srv/개인/${"deep/".repeat(n)}project-${n}`,
    }).gardenId;
  });
  return { world, gardenId: ids[0] ?? "" };
}

describe("the report", () => {
  it("groups by folder, marks who is blocked, me and a blocked resume, and ends with defects", async () => {
    const world = onDisk();
    const asking = world.citizen({
      age: 120,
      steps: [
        { user: "pick one" },
        { call: [{ id: "q", name: "question", input: { question: "Which?", options: ["a", "b"] } }] },
      ],
    });
    world.citizen({ age: 7200, cwd: "/deleted", title: "Old work" });
    const me = world.record({ model: "stale", recordUpdatedAt: new Date(Date.now() - 1e7).toISOString() });
    await world.files.addSocket(world.socketPath(asking.gardenId));
    world.files.addFile(".pi/agent/meta-sessions/bad.meta.json", "{");
    world.env.COLUMNS = "80";
    expect((await sitrep(world, "situation", "--self-id", me, "--no-processes")).stdout).toMatchInlineSnapshot(`
      "3 sessions: ! 1 blocked  ✓ 1 finished  · 1 unknown
      ~/app
      ! ● a0b002 pi blocked   2m send         pick one
          └ Which? [a / b]
      · ○ a0b007 pi unknown    - ← me fresh (no-transcript)
      /deleted
      ✓ ○ a0b005 pi finished  2h fresh (cwd-missing) Old work
      ● open, ○ closed
      1 store defect
        invalid bad.meta.json: not JSON
      "
    `);
  });

  it.each([40, 80, 140])("fits %i columns, whatever the script", async (columns) => {
    const { world, gardenId } = crowded();
    world.env.COLUMNS = String(columns);
    for (const args of [[], ["situation"], ["peek", gardenId], ["trace", gardenId]]) {
      const widths = (await sitrep(world, ...args)).stdout.split("\n").map(size);
      expect(Math.max(...widths)).toBeLessThanOrEqual(columns);
      expect(Math.max(...widths)).toBeGreaterThan(columns - 10);
    }
  });

  it("costs a pipe under 4 KB for 24 rows and under 2 KB for a peek, unless more is asked for", async () => {
    const { world, gardenId } = crowded();
    const bytes = async (...args: string[]) => Buffer.byteLength((await sitrep(world, ...args)).stdout);
    for (const args of [[], ["map"], ["situation"]]) expect(await bytes(...args)).toBeLessThan(4096);
    expect(await bytes("peek", gardenId)).toBeLessThan(2048);
    expect(await bytes("peek", gardenId, "-c", "500")).toBeGreaterThan(8000);
  });

  it("keeps to those sizes when every session asks at length", async () => {
    const world = onDisk();
    const asking = { call: [{ id: "q", name: "question", input: { question: LONG.repeat(3) } }] };
    const steps = [{ user: LONG }, { reply: LONG }, { user: LONG }, asking];
    const ids = Array.from({ length: 24 }, () => world.citizen({ steps, title: LONG }).gardenId);
    for (const [args, most] of [
      [[], 4096],
      [["situation"], 4096],
      [["peek", ids[0] ?? ""], 2048],
    ] as const) {
      const { stdout } = await sitrep(world, ...args, "--no-processes");
      expect(stdout).toContain("asks: 오류 메시지를");
      expect(Buffer.byteLength(stdout)).toBeLessThan(most);
    }
  });

  it("takes two spellings of a Windows or macOS folder for one", async () => {
    const world = onDisk();
    for (const cwd of ["c:\\x", "C:\\x", "/Users/d/Code", "/Users/d/code", "/srv/A", "/srv/a"])
      world.session("pi", { cwd });
    expect((await sitrep(world, "map")).stdout.match(/^(?:c:|\/)/gim)).toHaveLength(4);
  });

  it("draws a trace as a tree", async () => {
    const world = onDisk();
    const child = world.citizen({ steps: RUNNING }).gardenId;
    const { id } = world.session("pi", {
      steps: [{ call: [{ id: "c", name: "entwurf" }] }, { result: "c", output: `Session ID: ${child}` }],
    });
    expect((await sitrep(world, "trace", id, "--plain")).stdout).toMatch(
      new RegExp(`^\`- +${child} pi dormant working tool-running .* legacy-id`, "m"),
    );
  });

  it("lets no text drive the terminal", async () => {
    const world = onDisk();
    const evil = "seen\x1b[2J\x1b]0;title\x07\r\x9b31m\u202e";
    const steps = [{ user: evil }, { call: [{ id: "c", name: evil }] }];
    const { path } = world.session("pi", {
      id: evil,
      cwd: world.files.addFolder(evil),
      model: evil,
      title: evil,
      steps,
    });
    world.files.addFile(`.pi/agent/meta-sessions/${evil}.meta.json`, "{");
    for (const args of [
      [],
      ["--json"],
      ["peek", path],
      ["peek", `x${evil}`],
      ["show", path],
      ["-p", evil.repeat(2)],
      ["trace", path],
      ["certify"],
      [`--${evil}`],
    ]) {
      const { stdout, stderr } = await sitrep(world, ...args);
      expect(stdout + stderr).toContain("seen");
      expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });

  it.each(["it's  $(a) `b`", "two\nlines\x1b[2J"])("prints a resume command that a shell runs in %j", async (name) => {
    const world = onDisk();
    const cwd = world.files.addFolder(name);
    const { id } = world.session("claude-code", { cwd });
    const command = /^resume: (.*)$/m.exec((await sitrep(world, "peek", id)).stdout)?.[1];
    const { stdout } = await run("bash", ["-c", `claude() { echo "$PWD|$*"; }; ${command}`], { env: TOOLS });
    expect(stdout).toBe(`${cwd}|--resume ${id}\n`);
  });
});

it.runIf(process.platform === "linux").each<[Record<string, string>, string, boolean]>([
  [{}, "", true],
  [{ NO_COLOR: "1" }, "", false],
  [{}, "--plain", false],
  [{}, "| cat", false],
])("on a terminal with %j and %j, colour is %s", async (env, suffix, hasColour) => {
  const world = onDisk();
  world.session("pi");
  const { stdout } = await run("script", ["-qec", `"${process.execPath}" "${BIN}" ${suffix}`, "/dev/null"], {
    env: { ...TOOLS, ...env, ...envOf(world) },
  });
  expect([stdout.includes("finished"), stdout.includes("\x1b[")]).toEqual([true, hasColour]);
});

it("prints the library's value as JSON, with the flag before or after the command", async () => {
  const world = onDisk();
  world.citizen({ age: 5000 });
  const expected = await value(buildSituation({ system: world.system, processes: false }));
  expect(JSON.parse((await sitrep(world, "--json", "situation", "--since", "1.5h", "--no-processes")).stdout)).toEqual(
    expected,
  );
  expect(JSON.parse((await sitrep(world, "situation", "--since=80m", "--json")).stdout).rows).toEqual([]);
});

it("loads its on-demand bundles, and prints many rows as one JSON value", async () => {
  const world = onDisk();
  world.session("copilot", { title: "From YAML" });
  const { path, text: lines } = world.session("codex", { title: "From Zstandard" });
  world.files.remove(path);
  world.files.addFile(`${path}.zst`, zstdFrame(lines));
  world.files.addFile(".codex/sessions/rollout-bomb.jsonl.zst", zstdFrame("", 0, 30));
  for (let n = 0; n < 500; n++) world.record();
  expect((await sitrep(world)).stdout).toMatch(/^(?=.*From YAML)(?=.*From Zstandard)(?=.*too-large)/s);
  expect(JSON.parse((await sitrep(world, "situation", "--limit", "120", "--json")).stdout)).toMatchObject({
    rows: { length: 120 },
    omitted: 380,
  });
  expect((await sitrep(world, "certify")).stdout).toMatch(/^500 citizens/);
});

it("loads no other command, and no harness that it does not meet", async () => {
  const world = onDisk();
  const { gardenId } = world.citizen();
  const loaded = `[...require(${JSON.stringify(resolve("dist/load.js"))}).compiledFiles.keys()]`;
  const preload = world.files.addFile("preload.cjs", `process.on("exit", () => console.error(${loaded}.join("\\n")))`);
  for (const args of [[], ["situation"], ["peek", gardenId]]) {
    const { stdout, stderr } = await run(process.execPath, ["-r", preload, BIN, ...args], {
      env: envOf(world),
    });
    expect(stdout).toContain(gardenId);
    expect(stderr.match(/(?<=parts.sitrep.)(?!chunk).+/g)).toEqual(["pi.js"]);
  }
});

it("exits 1 on a named failure or a defect", async () => {
  const world = onDisk();
  const { gardenId } = world.citizen();
  expect(await sitrep(world, "precheck", gardenId)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("ready to resume"),
  });
  expect(await sitrep(world, "peek", "ffffff")).toEqual({
    code: 1,
    stdout: "",
    stderr: 'sitrep: not-found: no session matches "ffffff"\n',
  });
  expect(await sitrep(world, "peek", "ffffff", "--json")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^\{"error":\{"reason":"not-found"/),
    stderr: "",
  });
  expect((await sitrep(world, "certify")).code).toBe(0);
  world.record({ cwd: "" });
  expect((await sitrep(world, "certify")).code).toBe(1);
});

it.each([
  "--nope",
  "situation --since soon",
  "situation --limit -1",
  "situation --limit",
  "situation -m 2",
  "peek",
  "peek a b",
  "dance",
  "map --state busy",
  "map --backend nobody",
  "map --root x",
])("answers %j with one line and exit 2", async (line) => {
  expect(await sitrep(onDisk(), ...line.split(" "))).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/^sitrep: .+\n$/),
  });
});

it("has help with examples that fits 80 columns, and a version", async () => {
  const world = onDisk();
  for (const args of [[], ["map"], ["situation"], ["peek"], ["show"], ["trace"], ["certify"], ["precheck"]]) {
    const { stdout } = await sitrep(world, ...args, "--help");
    expect(stdout).toContain("Examples:\n  sitrep");
    expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
  }
  expect((await sitrep(world, "--version")).stdout).toBe(`${version}\n`);
});

it("ends quietly when its reader has gone, and loses nothing to a slow one", async () => {
  const world = onDisk();
  const { path } = world.session("pi", { steps: [{ user: "x ".repeat(400_000) }] });
  const args = [BIN, "peek", path, "-c", "999999", "--json"];
  const env = envOf(world);
  const child = spawn(process.execPath, args, { env });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
  // Touching `process.stdout` makes the pipe non-blocking, as a Node parent such as npm does.
  const preload = world.files.addFile("preload.cjs", "process.stdout");
  const { stdout } = await run(
    "sh",
    ["-c", '"$@" | (sleep 0.5; cat)', "sh", process.execPath, "-r", preload, ...args],
    { env: { ...env, ...TOOLS } },
  );
  expect(JSON.parse(stdout).task).toHaveLength(799_999);
});

it.runIf(process.platform === "linux")("sees no other process in these tests, so no agent beside them", async () => {
  const script = 'require("agent-sitrep").nodeSystem().listProcesses().then(console.log)';
  expect((await run(process.execPath, ["-e", script], { env: envOf(onDisk()) })).stdout).toBe("[]\n");
});

it("writes nothing", async () => {
  const world = onDisk();
  const { gardenId } = world.citizen();
  const snapshot = () =>
    readdirSync(world.system.home(), { recursive: true, encoding: "utf8" }).map((name) => [
      name,
      lstatSync(world.path(name)).ctimeMs,
    ]);
  const before = snapshot();
  for (const args of [
    [],
    ["situation"],
    ["certify"],
    ...["peek", "show", "trace", "precheck"].map((command) => [command, gardenId]),
  ]) {
    expect((await sitrep(world, ...args)).code).toBe(0);
  }
  expect(snapshot()).toEqual(before);
});
