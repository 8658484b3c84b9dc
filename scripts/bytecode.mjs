// Writes V8's bytecode beside the files of the commands, for src/cli/load.ts. V8 compiles a function when it is first
// called, so the usual commands are run first, on a made-up home. Bytecode of everything would be slower to load.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bytecodePath, compiledFiles, loadCommand } from "../dist/load.js";
import { buildGardenId, buildRecord, buildSession } from "../dist/testing.js";

const CITIZENS = ["pi", "omp", "claude-code", "codex", "copilot", "antigravity"];
const BACKENDS = [...CITIZENS, "gemini", "qwen", "kimi", "cline"];
const GARDEN_ID = buildGardenId(0);
const RUNS = {
  sitrep: [
    [],
    ["--json"],
    ["situation"],
    ["peek", GARDEN_ID],
    ["peek", "1a2b0002"],
    ["show", GARDEN_ID],
    ["search", "mend"],
    ["usage", "-a"],
  ],
  "sitrep-handoff": [["hosts"], ["inbox", "list"], ["inspect", "--role", "developer", "--prompt", "explain-error"]],
};
const STEPS = [
  { user: "Mend the test; token=made-up-1234" },
  { call: [{ id: "1", name: "bash", input: { command: "npm test" } }] },
  { result: "1", output: "ok" },
  { reply: "Done." },
];

function fill(home) {
  const write = ({ path, text }) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    appendFileSync(join(home, path), text);
    return join(home, path);
  };
  for (const [serial, backend] of BACKENDS.entries()) {
    const id = `1a2b000${serial}-0000-4000-8000-000000000000`;
    const steps = serial % 2 ? STEPS.slice(0, 2) : STEPS;
    const [transcriptPath] = buildSession(backend, { id, cwd: home, steps }).map(write);
    const record = { gardenId: buildGardenId(serial), backend, nativeSessionId: id, transcriptPath };
    if (CITIZENS.includes(backend)) write(buildRecord(record));
  }
  const sqlite = process.getBuiltinModule?.("node:sqlite");
  for (const backend of sqlite ? ["opencode", "kilo"] : []) {
    const [{ path, text }] = buildSession(backend, {
      id: "ses_1",
      cwd: home,
      steps: STEPS,
      at: new Date().toISOString(),
    });
    const database = new sqlite.DatabaseSync(write({ path, text: "" }));
    database.exec(text);
    database.close();
  }
}

if (process.argv[2] === "--inside") {
  for (const [name, runs] of Object.entries(RUNS)) for (const argv of runs) await loadCommand(name).main(argv);
  // The layout of a terminal.
  process.env.COLUMNS = "100";
  await loadCommand("sitrep").main([]);
  for (const [file, script] of compiledFiles) {
    // The price list is data. Its bytecode would add 0.7 MB to the install.
    if (!file.endsWith("list-price.js")) writeFileSync(bytecodePath(file), script.createCachedData());
  }
} else {
  const home = mkdtempSync(join(tmpdir(), "sitrep-build-"));
  try {
    fill(home);
    const env = { HOME: home, USERPROFILE: home, PATH: home };
    execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--inside"], {
      env,
      stdio: ["ignore", "ignore", 2],
    });
  } finally {
    rmSync(home, { recursive: true });
  }
}
