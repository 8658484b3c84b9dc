// `npm start`: runs the real command on this machine's agents or, where there are none, on a sample home.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { certifyStore, mapSessions } from "../dist/index.mjs";
import { makeSampleHome } from "../fixtures/sample-home.mjs";

const BIN = fileURLToPath(new URL("../bin/sitrep.js", import.meta.url));
const { env } = process;

async function sitrep(childEnv) {
  const child = spawn(process.execPath, [BIN, ...process.argv.slice(2)], {
    env: childEnv,
    cwd: env.INIT_CWD,
    stdio: "inherit",
  });
  const [code] = await once(child, "close");
  process.exitCode = code ?? 1;
}

const everything = (await mapSessions({ all: true, sinceSeconds: Number.MAX_SAFE_INTEGER, limit: 1 })).unwrapOr(null);
const citizens = (await certifyStore()).map((store) => store.citizens.length + store.defects.length).unwrapOr(1);
if (everything?.rows.length !== 0 || citizens > 0) {
  await sitrep(env);
} else {
  console.error("No agent has run on this machine, so this is a made-up sample.\nTry: npm start -- peek b0ae2b\n");
  // macOS's own temporary folder is too long for a socket's path.
  const home = mkdtempSync("/tmp/sitrep-");
  const close = await makeSampleHome(home);
  await sitrep({ HOME: home, TERM: env.TERM, NO_COLOR: env.NO_COLOR, COLUMNS: env.COLUMNS });
  close();
  rmSync(home, { recursive: true });
}
