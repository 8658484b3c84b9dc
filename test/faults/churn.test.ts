import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { buildSituation, mapSessions, peekSession, type Row } from "../../src/index";
import { value } from "../support/calls";
import { onDisk } from "../support/world";

// Appends, cuts, deletes and restores files, and moves one session's file over another's.
const WRITER = `
const fs = require("node:fs");
const files = JSON.parse(fs.readFileSync(process.argv[1], "utf8"));
const any = () => files[Math.floor(Math.random() * files.length)];
const acts = [
  ({ path, text }) => fs.appendFileSync(path, text.slice(text.lastIndexOf("\\n", text.length - 2) + 1)),
  ({ path, text }) => fs.truncateSync(path, Math.floor(Math.random() * text.length)),
  ({ path }) => fs.unlinkSync(path),
  ({ path }) => { fs.writeFileSync(path + "~", any().text); fs.renameSync(path + "~", path); },
  ...Array(6).fill(({ path, text }) => { fs.writeFileSync(path + "~", text); fs.renameSync(path + "~", path); }),
];
const inPlace = new Set(acts.slice(0, 2));
console.log("ready");
for (const end = Date.now() + 120000; Date.now() < end; ) {
  const [file, act] = [any(), acts[Math.floor(Math.random() * acts.length)]];
  try {
    // Only a session's own lines are appended to its file.
    if (inPlace.has(act)) acts.at(-1)(file);
    act(file);
  } catch {}
}`;

it("survives 1,000 reads of files that are changing, with no stranger's text and no open descriptor left", async () => {
  const world = onDisk();
  const sessions = (["pi", "pi", "omp", "claude-code", "claude-code", "codex"] as const).map((backend) => {
    const id = world.newId();
    const turn = [
      { user: `from ${id}` },
      { call: [{ id: "c", name: "bash" }] },
      { result: "c", output: "o".repeat(5000) },
      { reply: `from ${id}` },
    ];
    return world.session(backend, { id, title: `from ${id}`, steps: Array(6).fill(turn).flat(), record: {} });
  });
  const records = sessions.map(({ gardenId }) => world.path(`.pi/agent/meta-sessions/${gardenId}.meta.json`));
  const files = [...sessions, ...records.map((path) => ({ path, text: readFileSync(path, "utf8") }))];
  const writer = spawn(process.execPath, ["-e", WRITER, world.files.addFile("plan.json", JSON.stringify(files))], {
    env: {},
  });
  await once(writer.stdout, "data");
  const descriptors = readdirSync("/dev/fd").length;
  const { system } = world;
  const identities = new Set<string>();
  try {
    for (let n = 0; n < 1000; n++) {
      const selector = sessions[n % sessions.length]?.gardenId ?? "";
      const reads: (() => Promise<readonly Row[]>)[] = [
        async () => (await value(buildSituation({ system }))).rows,
        async () => (await value(mapSessions({ system }))).rows,
        async () =>
          (await peekSession(selector, { system })).match(
            (row) => [row],
            ({ reason }) => (reason === "system-error" ? expect.fail(reason) : []),
          ),
      ];
      for (const row of (await reads[(n % 5) % 3]?.()) ?? []) {
        identities.add(row.identity);
        const quoted = JSON.stringify(row).match(/(?<=from )[0-9a-f-]{36}/g) ?? [];
        expect(quoted.filter((id) => id !== row.nativeId)).toEqual([]);
      }
    }
    expect(readdirSync("/dev/fd").length).toBe(descriptors);
  } finally {
    writer.kill("SIGKILL");
    await once(writer, "close");
  }
  expect([...identities]).toEqual(expect.arrayContaining(["verified", "transcript-missing"]));
}, 120_000);
