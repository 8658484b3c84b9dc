// An editor extension bundles its dependencies into CommonJS, and ships without node_modules.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, it } from "vitest";
import webpack from "webpack";
import { ANSWER } from "../handoff/support/envelopes";
import { REPOSITORY, Sandbox } from "../handoff/support/sandbox";
import { ANSWERING, installCodex, withPrompt } from "../handoff/support/stand-ins";
import { run } from "../support/command";

// Each call needs a part that is loaded on demand.
const USE = `(async () => {
  const launched = await handoff.launch({ host: "codex", role: "dev", prompt: "ask", inputs: { topic: "ports" } });
  const response = await handoff.createHandler({ token: "t" }).value(new Request("http://localhost/"));
  const refused = await root.mapSessions({ limit: -1 });
  console.log(launched.value.turn.text, response.status, refused.error.reason);
})();`;
const SOURCES = {
  "extension.mjs": `import * as root from "agent-sitrep"; import * as handoff from "agent-sitrep/handoff"; ${USE}`,
  "extension.cjs": `const root = require("agent-sitrep"), handoff = require("agent-sitrep/handoff"); ${USE}`,
};

const BUNDLERS: Record<string, (entry: string, folder: string) => Promise<void>> = {
  async esbuild(entry, folder) {
    await build({
      entryPoints: [entry],
      bundle: true,
      platform: "node",
      format: "cjs",
      outfile: join(folder, "main.js"),
      logLevel: "error",
    });
  },
  async webpack(entry, path) {
    const compiler = webpack({ entry, mode: "none", target: "node", output: { path, library: { type: "commonjs2" } } });
    const stats = await promisify(compiler.run.bind(compiler))();
    expect(stats?.toJson("errors-warnings")).toMatchObject({ errors: [], warnings: [] });
  },
};

const CASES = Object.entries(BUNDLERS).flatMap(([name, bundle]) =>
  Object.entries(SOURCES).map(([file, source]) => ({ name, bundle, file, source })),
);

it.each(CASES)("runs once $name has bundled $file to CommonJS", async ({ bundle, file, source }) => {
  const box = new Sandbox();
  withPrompt(box);
  installCodex(box, ANSWERING);
  symlinkSync(REPOSITORY, box.place("source/node_modules/agent-sitrep"));
  await bundle(box.write(`source/${file}`, source), box.path("out"));
  rmSync(box.path("source"), { recursive: true });
  const ran = await run(process.execPath, [box.path("out/main.js")], { cwd: box.project, env: box.env });
  expect(ran).toEqual({ code: 0, stdout: `${ANSWER} 401 invalid-options\n`, stderr: "" });
});
