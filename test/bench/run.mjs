// `npm run bench -- [PART…] [--sizes 50,1000] [--seed N]`. Every answer is checked before its time counts.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { commands, handoffCommands } from "./commands.mjs";
import { database } from "./database.mjs";
import { handoffFunctions } from "./handoff.mjs";
import { history } from "./history.mjs";
import { Home } from "./home.mjs";
import { functions, growth, peers } from "./library.mjs";
import { processes } from "./processes.mjs";

const PARTS = { commands, database, peers, functions, growth, processes, history, handoffCommands, handoffFunctions };
const options = { sizes: { type: "string", default: "50,1000,10000" }, seed: { type: "string", default: "1" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.some((name) => !(name in PARTS))) throw new Error(`choose from ${Object.keys(PARTS).join(", ")}`);

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, seed ${values.seed}`);
for (const name of positionals.length ? positionals : Object.keys(PARTS)) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
  const newHome = () => new Home(mkdtempSync(join(root, "h")), Number(values.seed));
  try {
    await PARTS[name]({ sizes: values.sizes.split(",").map(Number), newHome });
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
