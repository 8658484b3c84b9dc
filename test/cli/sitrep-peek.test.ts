import { describe, expect, it } from "vitest";
import { sitrep } from "../support/command";
import { jsonl, onDisk, RUNNING } from "../support/world";

it("shows the phase, each question with its options, the process, the branch and the start", async () => {
  const world = onDisk();
  const questions = [
    { question: "Which database?", options: [{ label: "Postgres" }, { label: "SQLite" }] },
    { question: "Keep the old one?", options: [{ label: "Yes" }, { label: "No" }] },
  ];
  const steps = [{ user: "migrate" }, { call: [{ id: "q", name: "AskUserQuestion", input: { questions } }] }];
  const { id, path, text } = world.session("claude-code", { steps, at: "2026-03-04T05:06:07.000Z" });
  world.files.addFile(path, text.replaceAll('"cwd":', '"gitBranch":"new-schema","cwd":'));
  world.pidFile(process.pid, id, { status: "waiting" });
  world.env.COLUMNS = "80";
  expect((await sitrep(world, "peek", id)).stdout.split("\n")).toEqual(
    expect.arrayContaining([
      "phase     blocked",
      "asks      Which database? [Postgres / SQLite]",
      "          Keep the old one? [Yes / No]",
      `process   running, pid ${process.pid}, by pid-file`,
      "branch    new-schema",
      expect.stringMatching(/^started {3}2026-03-04T05:06:07Z, \w+ ago$/),
    ]),
  );
});

it("tells an agent's message from a person's", async () => {
  const world = onDisk();
  const { id, path, text } = world.session("pi");
  const last = JSON.parse(text.trimEnd().split("\n").at(-1) ?? "");
  const message = { type: "custom_message", customType: "entwurf-message", content: "please review", display: true };
  world.files.append(path, jsonl({ ...message, id: "sibling", parentId: last.id, timestamp: last.timestamp }));
  expect((await sitrep(world, "peek", id)).stdout).toContain(
    "person: fix the parser\nassistant: done\nagent: please review\n",
  );
  expect((await sitrep(world, "show", id)).stdout).toMatch(/^## Agent .*\n\nplease review$/m);
});

describe("--answer", () => {
  const answering = (reply: string, ...flags: string[]) => {
    const world = onDisk();
    return sitrep(world, "peek", world.session("pi", { steps: [{ user: "go" }, { reply }] }).id, "--answer", ...flags);
  };

  it("prints the whole answer alone, without escapes", async () => {
    const lines = "- a line\n\twith a tab\n".repeat(500);
    expect(await answering(`${lines}\x1b[2Jend`)).toEqual({ code: 0, stdout: `${lines}end\n`, stderr: "" });
  });

  it("names --no-mask when masking changed it", async () => {
    const reply = "DB_PASSWORD=correcthorse";
    expect(await answering(reply)).toEqual({
      code: 0,
      stdout: "DB_PASSWORD=[masked]\n",
      stderr: expect.stringContaining("--no-mask"),
    });
    expect(await answering(reply, "--no-mask")).toEqual({ code: 0, stdout: `${reply}\n`, stderr: "" });
  });

  it("fails with the phase when there is none, but not as JSON", async () => {
    const world = onDisk();
    const { id } = world.session("pi", { steps: RUNNING });
    const stderr = "sitrep: no-answer: the phase is working (tool-running)\n";
    expect(await sitrep(world, "peek", id, "--answer")).toEqual({ code: 1, stdout: "", stderr });
    const { code, stdout } = await sitrep(world, "peek", id, "--answer", "--json");
    expect([code, JSON.parse(stdout).answer]).toEqual([0, null]);
  });
});
