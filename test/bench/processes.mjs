// What process evidence adds to a command, on a machine with many processes.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { EVERY_BACKEND } from "./home.mjs";
import { inTurn, node, run, table } from "./measure.mjs";

const PROCESSES = 500;

export function processes({ newHome }) {
  const home = newHome().fill(50, EVERY_BACKEND);
  const sleep = (argv0) => spawn("/bin/sleep", ["3600"], { argv0, cwd: home.path, env: {}, stdio: "ignore" });
  const count = () => readdirSync("/proc").filter(Number).length;
  const children = ["pi", "codex", "gemini"].map(sleep);
  try {
    while (count() < PROCESSES) children.push(sleep("sleep"));
    const row = table(`Process evidence among ${count()} processes`, ["Command", "Files alone, ms", "With it, ms"]);
    const commands = { peek: ["peek", home.sessions[0].id], map: ["map", "-a", "--since", "86400"] };
    for (const [name, args] of Object.entries(commands)) {
      const sitrep = (...flags) => run(node("../../bin/sitrep.js", ...args, "--json", ...flags), home.path);
      assert.match(sitrep().stdout, /"untied-process"|"sandbox"/);
      const [without, withIt] = inTurn([() => sitrep("--no-processes").ms, () => sitrep().ms], 41);
      row(name, without.ms, withIt.ms);
    }
  } finally {
    for (const child of children) child.kill();
  }
}
