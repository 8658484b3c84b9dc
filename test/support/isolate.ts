// Every test file runs with an empty HOME and a cleared environment, so none can reach a real agent or its files.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = realpathSync(mkdtempSync(join(tmpdir(), "sitrep-home-")));
for (const name of Object.keys(process.env)) {
  if (!/^(VITEST|NODE_ENV$|TMPDIR$|FUZZ_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, { HOME: home, PATH: join(home, "bin"), LANG: "C.UTF-8" });

afterAll(() => rmSync(home, { recursive: true, force: true }));
