import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect, it } from "vitest";
import { BIN, run } from "../support/command";

const isBuiltHere = readdirSync("dist").includes(`sitrep.js.v8-${process.versions.v8}`);

it.runIf(isBuiltHere).each(["sitrep", "sitrep-handoff"])(
  "V8 takes the bytecode that the build kept of %s",
  async (name) => {
    const script = `const { loadCommand, compiledFiles } = require(${JSON.stringify(resolve("dist/load.js"))});
    loadCommand("${name}");
    console.log([...compiledFiles.values()].map((script) => script.cachedDataRejected).join());`;
    expect((await run(process.execPath, ["-e", script], { env: {} })).stdout).toMatch(/^false(?:,false)*\n$/);
  },
);

it("runs all the same where V8 refuses the bytecode", async () => {
  const ran = await run(process.execPath, ["--no-lazy", BIN, "--version"], { env: {} });
  expect(ran).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});
