// Whole processes: `sitrep` beside the bare I/O and the Python original, and `sitrep-handoff` beside bare Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { EVERY_BACKEND, MB } from "./home.mjs";
import { figure, inTurn, node, readsAs, run, table, withPeak } from "./measure.mjs";

const sitrep = (...args) => node("../../bin/sitrep.js", ...args);
const hasStates = (sessions) => (json) => {
  const found = new Map((json.rows ?? [json.parent ?? json]).map((row) => [row.nativeId, row.state]));
  assert.equal(found.size, sessions.length);
  for (const { id, state } of sessions) assert.ok(readsAs(found.get(id), state), id);
};

function python() {
  if (!process.env.PEER_PEEK) return null;
  // A version manager's shim would add its own start-up to the peer's.
  return [
    execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim(),
    process.env.PEER_PEEK,
  ];
}

export function commands({ sizes, newHome }) {
  const peer = python();
  const row = table("`sitrep`, whole process", [
    "Sessions",
    "Job",
    "ms",
    "MB",
    "Original: ms",
    "MB",
    "Our lead",
    "Times the bare I/O",
  ]);
  for (const size of sizes) {
    const store = newHome();
    const big = store.add("pi", 30 * MB, { hasRecord: true });
    const { sessions } = store.fill(size, ["pi", "claude-code"], { hasRecord: true });
    const recent = sessions.filter(({ isRecent }) => isRecent);
    const mixed = newHome().fill(size, EVERY_BACKEND);
    const jobs = [
      {
        name: "`situation`",
        args: ["situation"],
        check: hasStates(recent.slice(0, 24)),
        hasPeer: true,
        hasFloor: true,
      },
      {
        name: "`situation`, every row",
        args: ["situation", "-a", "--limit", `${size}`, "--json"],
        check: hasStates(sessions),
        hasPeer: true,
      },
      { name: "`peek`, 30 MB", args: ["peek", big.gardenId], check: hasStates([big]), hasPeer: true },
      { name: "`map`", args: ["map", "-a", "--since", "86400"], check: hasStates(recent), hasPeer: true },
      { name: "`trace`, 30 MB", args: ["trace", big.gardenId], check: hasStates([big]), hasPeer: true },
      { name: "`precheck`, 30 MB", args: ["precheck", big.gardenId], check: ({ ready }) => assert.ok(ready) },
      { name: "`certify`", args: ["certify"], check: ({ citizens }) => assert.equal(citizens.length, size) },
      {
        name: "bare, seven harnesses",
        args: [],
        home: mixed,
        check: hasStates(mixed.sessions.filter(({ isRecent }) => isRecent)),
      },
      {
        name: "`peek` by native id, the same",
        args: ["peek", mixed.sessions[2].id],
        home: mixed,
        check: hasStates([mixed.sessions[2]]),
      },
    ];
    for (const { name, args, check, hasPeer, hasFloor, home: { path } = store } of jobs) {
      check(JSON.parse(run(sitrep(...args, "--json"), path).stdout));
      const original = hasPeer && peer && [...peer, ...args];
      const programs = [sitrep(...args), original, hasFloor && node("floor.cjs")];
      const [ours, theirs, floor] = inTurn(
        programs.map((argv) => () => (argv ? run(argv, path).ms : 0)),
        args.length > 4 ? 5 : 15,
      );
      const peak = (argv) => run(withPeak(argv), path).peakMb;
      const versus = original ? [theirs.ms, peak(original), `${figure(theirs.ratio)}x`] : ["", "", ""];
      row(
        size.toLocaleString("en"),
        name,
        ours.ms,
        peak(programs[0]),
        ...versus,
        hasFloor ? `${(1 / floor.ratio).toFixed(2)}x` : "",
      );
    }
  }
}

/** A host that answers at once, so that only our own time is measured. */
export const ANSWER = [
  { type: "thread.started", thread_id: "t" },
  { type: "item.completed", item: { type: "agent_message", text: "ANSWER" } },
  { type: "turn.completed" },
]
  .map((event) => JSON.stringify(event))
  .join("\n");

export function handoffCommands({ newHome }) {
  const home = newHome();
  chmodSync(home.write({ path: "bin/codex", text: `#!/bin/sh\n/bin/cat >/dev/null\necho '${ANSWER}'\n` }), 0o755);
  const handoff = (...args) => node("../../bin/sitrep-handoff.js", ...args);
  const prompt = ["--role", "developer", "--prompt", "explain-error"];
  const filled = [...prompt, "--inputs-json", home.write({ path: "inputs.json", text: '{"error":"FILLED"}' })];
  const { id } = JSON.parse(run(handoff("launch", "--host", "cursor", ...filled, "--json"), home.path).stdout);
  const write = ["inbox", "write", "--role", "r", "--task", "t", "--body-file", "-"];
  const hello = {
    jsonrpc: "2.0",
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
  };
  const jobs = [
    ["render", ["render", ...filled], /FILLED/],
    ["inspect", ["inspect", ...prompt], /"inputs"/],
    ["skill", ["skill", "evidence-first"], /## Skill context/],
    ["hosts", ["hosts"], /codex +1/],
    ["drive", ["drive", "--host", "codex", "--prompt-file", "-"], /ANSWER/],
    ["launch", ["launch", "--host", "codex", ...filled], /ANSWER/],
    ["inbox write", write, /"path"/],
    ["inbox list", ["inbox", "list"], new RegExp(id)],
    ["inbox read", ["inbox", "read", id], /FILLED/],
    [
      "inbox forget",
      () => ["inbox", "forget", JSON.parse(run(handoff(...write), home.path, "x").stdout).id],
      /Removed/,
    ],
    ["inbox prune", ["inbox", "prune", "--older-than", "1d"], /Removed 0/],
    ["log list", ["log", "list"], new RegExp(id)],
    ["log read", ["log", "read", id], /launcher.input/],
    ["log prune", ["log", "prune", "--older-than", "1d"], /Removed 0/],
    ["mcp", ["mcp"], /"capabilities"/],
  ];
  const row = table("`sitrep-handoff`, whole process", ["Command", "ms", "MB", "Times bare Node"]);
  for (const [name, args, expected] of jobs) {
    const once = (wrap = (argv) => argv) => {
      const ran = run(
        wrap(handoff(...(typeof args === "function" ? args() : args))),
        home.path,
        `${JSON.stringify(hello)}\n`,
      );
      assert.match(ran.stdout, expected);
      return ran;
    };
    const [, ours] = inTurn([() => run([process.execPath, "/dev/null"], home.path).ms, () => once().ms], 9);
    row(`\`${name}\``, ours.ms, once(withPeak).peakMb, `${figure(ours.ratio)}x`);
  }
  const firstLine = [
    "/bin/bash",
    "-c",
    'exec 4< <("$@"); read url <&4; kill $!; echo "$url"',
    "sh",
    ...handoff("serve", "--port", "0"),
  ];
  const serve = () => {
    const ran = run(firstLine, home.path);
    assert.match(ran.stdout, /^http:/);
    return ran.ms;
  };
  const [, served] = inTurn([() => run([process.execPath, "/dev/null"], home.path).ms, serve], 9);
  row("`serve`, start and stop", served.ms, "", `${figure(served.ratio)}x`);
}
