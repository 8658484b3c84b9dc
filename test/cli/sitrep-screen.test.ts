import { describe, expect, it } from "vitest";
import { size } from "../../src/cli/report/cells";
import { shortIds } from "../../src/cli/report/short-ids";
import type { Step } from "../../src/testing";
import { onTerminal, sitrep } from "../support/command";
import { onDisk, RUNNING, type World } from "../support/world";

const TITLE = "Move the invoices to the new schema, then backfill every old row";
const ASKING: Step[] = [
  { user: TITLE },
  {
    call: [
      {
        id: "q",
        name: "AskUserQuestion",
        input: { questions: [{ question: "Which one?", options: [{ label: "A" }] }] },
      },
    ],
  },
];

/** Seventy sessions, of which the urgent ones are the oldest. Gives the ids of those, and of the open one. */
function seventy(working = 3): { world: World; current: string[] } {
  const world = onDisk();
  const add = (steps: readonly Step[], age: number): string => world.session("claude-code", { steps, age }).id;
  const current = [add(ASKING, 99), ...Array.from({ length: working }, () => add(RUNNING, 90))];
  const open = add([{ user: TITLE }, { reply: "done" }], 95);
  world.pidFile(process.pid, open, { status: "idle" });
  for (let n = current.length + 1; n < 70; n++) add([{ user: TITLE }, { reply: "done" }], n);
  return { world, current: [...current, open].map((id) => id.slice(0, 8)) };
}

describe.runIf(process.platform === "linux")("bare sitrep on a terminal", () => {
  it.each([
    [80, 24],
    [140, 40],
    [50, 12],
  ])("fits %i by %i, with every blocked, working and open session", async (columns, rows) => {
    const { world, current } = seventy();
    const lines = await onTerminal(world, columns, rows);
    expect(lines.length).toBeLessThan(rows);
    expect(Math.max(...lines.map(size))).toBeLessThanOrEqual(columns);
    const shown = lines.flatMap((line) => /1a2b\w+/.exec(line) ?? []);
    expect(shown[0]).toBe(current[0]);
    expect(shown.slice(0, current.length).toSorted()).toEqual(current.toSorted());
    expect(lines).toContain("    └ Which one? [A]");
    expect(lines).toContain(`${70 - shown.length} more: ${70 - shown.length} finished; -a shows them`);
  });

  it("counts by phase, and gives a title half of 80 columns", async () => {
    const lines = await onTerminal(seventy().world, 80, 24);
    expect(lines[0]).toBe("70 sessions: ! 1 blocked  » 3 working  ✓ 66 finished");
    expect(lines[1]).toContain(TITLE.slice(0, 39));
  });

  it.each([
    ["too many are at work", 30, "", 32],
    ["all are asked for", 3, "-a", 70],
  ])("ends with the most urgent rows when %s", async (_, working, flags, count) => {
    const { world, current } = seventy(working);
    const lines = await onTerminal(world, 80, 24, flags);
    const shown = lines.filter((line) => line.includes("1a2b"));
    expect(shown).toHaveLength(count);
    expect(shown.at(-1)).toContain(current[0]);
    expect(lines.slice(-3).join("\n")).toMatch(/Which one.*\n70 sessions/);
  });

  it("folds nothing that fits, and shows the branch where there is room", async () => {
    const world = onDisk();
    const { path, text } = world.session("claude-code", { steps: [{ user: TITLE }, { reply: "done" }] });
    world.files.addFile(path, text.replaceAll('"cwd":', '"gitBranch":"fix-refunds","cwd":'));
    const [narrow, wide] = [await onTerminal(world, 80, 24), await onTerminal(world, 140, 24)];
    expect(narrow.join("\n")).not.toMatch(/more|fix-refunds/);
    expect(wide[1]).toMatch(new RegExp(`finished .* app +fix-refunds +model-1 +${TITLE}$`));
  });

  it("counts faults in one line where their text would not fit", async () => {
    const { world } = seventy();
    for (let n = 0; n < 9; n++) world.files.addFile(`.pi/agent/meta-sessions/${n}.meta.json`, "{");
    const lines = await onTerminal(world, 80, 24);
    expect([lines.length, lines.at(-1)]).toEqual([22, "9 store defects; -a names them"]);
  });
});

it("keeps the urgent rows first under watch, and folds nothing in a plain pipe", async () => {
  const { world, current } = seventy(30);
  expect((await sitrep(world)).stdout.match(/1a2b/g)).toHaveLength(70);
  Object.assign(world.env, { COLUMNS: "80", LINES: "24" });
  expect((await sitrep(world)).stdout.split("\n")[1]).toContain(current[0]);
});

it("takes the headline and the mark from the phase, not the state", async () => {
  const world = onDisk();
  world.session("claude-code", { steps: ASKING, age: 7200 });
  const { stdout } = await sitrep(world, "--no-processes");
  expect(stdout).toMatch(/^1 session: 1 unknown\n {2}\w+ claude-code unknown needs-input 2h/);
});

describe("filters", () => {
  async function mixed(): Promise<World> {
    const world = onDisk();
    world.pidFile(process.pid, world.session("claude-code", { steps: ASKING, title: "asking" }).id, {
      status: "waiting",
    });
    world.session("codex", { steps: RUNNING, title: "busy", cwd: world.files.addFolder("other") });
    await world.files.addSocket(world.socketPath(world.citizen({ title: "reachable" }).gardenId));
    world.citizen({ title: "asleep", age: 10 });
    world.citizen({ title: "older", age: 20 });
    return world;
  }

  it("accept the words that the screen prints", async () => {
    const world = await mixed();
    const wanted = {
      "--state blocked,working": "asking busy",
      "--state tool-running": "busy",
      "--state open": "asking reachable",
      "--state running --backend claude": "asking",
      "--state alive,working": "reachable busy",
      "--state dormant": "asleep older",
      "--state closed --limit 1": "asleep",
      "--live --backend claude": "asking",
      "-p ~/other": "busy",
      "-p othe…": "busy",
      [`-p ${world.path("other")}/`]: "busy",
    };
    for (const [flags, titles] of Object.entries(wanted)) {
      const { rows } = JSON.parse((await sitrep(world, "--json", ...flags.split(" "))).stdout);
      expect([flags, rows.map(({ title }: { title: string }) => title).join(" ")]).toEqual([flags, titles]);
    }
  });

  it.each([
    ["--backend gemini -p app", "No sessions: --backend gemini leaves none of 2 sessions within --since 1d."],
    ["--backend pi -p nowhere --state finished", "No sessions: -p nowhere leaves none of 1 session within --since 1d."],
    ["-p app --state blocked", "No sessions: --state blocked leaves none of 2 sessions within --since 1d."],
    ["--live", "No sessions: --live leaves none of 2 sessions within --since 1d."],
    ["--since 5m -p app", "No sessions within --since 5m."],
    [
      "map",
      "No sessions: hiding the quiet, finished ones (-a shows them) leaves none of 2 sessions within --since 1h.",
    ],
    ["situation -a -p nowhere", "No sessions: -p nowhere leaves none of 1 session."],
    ["situation --since 1m", "No sessions within --since 1m."],
  ])("%s names what emptied the answer, and where it looked", async (flags, cause) => {
    const world = onDisk();
    world.citizen({ age: 600 });
    world.session("codex", { age: 600 });
    const { code, stdout } = await sitrep(world, ...flags.split(" "), "--no-processes");
    expect([code, ...stdout.split("\n")]).toEqual([0, cause, expect.stringMatching(/^Looked in ~\/\.\w/), ""]);
  });
});

describe("a short id", () => {
  const named = (nativeId: string, gardenId: string | null = null) => ({ nativeId, gardenId });

  it.each([
    ["964a0000-83a7-4b1a-95fb-e4bf9026da41", "964a0000"],
    ["019fd93b-050c-7a80-b1c2-6d4e5f708192", "019fd93b-050c"],
    ["ses_d11c3d18fffeAbCdEfGhIjKlMn", "ses_d11c3d18f"],
    ["session_6d750000-b601-4d6a-a3a1-5af3525e63f7", "session_6d7500"],
    ["1798800000041_abcde", "1798800000041"],
    ["abc", "abc"],
  ])("of %s reaches past what its harness's ids share", (id, short) => {
    expect(shortIds([named(id)], [named(id)], false)).toEqual([short]);
  });

  it("grows until no other session starts with it, in any letter case, shown or not", () => {
    const all = [
      named("ses_d11c3d18fffeAbC"),
      named("ses_d11c3d18fffeabX"),
      named("a", "20270101T120000-abcdef"),
      named("b", "20270102T120000-abcdef"),
    ];
    expect(shortIds(all.slice(1, 3), all, false)).toEqual(["ses_d11c3d18fffeabX", "20270101T120000-abcdef"]);
  });

  it("selects its session", async () => {
    const world = onDisk();
    const ids = ["1", "2"].map((n) => world.session("pi", { id: `019fd93b-050c-7a8${n}-b1c2-6d4e5f708192` }).id);
    const shown = (await sitrep(world)).stdout.match(/019f\S+/g) ?? [];
    const peeks = await Promise.all(shown.map((id) => sitrep(world, "peek", id, "--json")));
    expect(peeks.map(({ stdout }) => JSON.parse(stdout).nativeId).toSorted()).toEqual(ids);
  });
});
