import { expect, test } from "vitest";
import glama from "../../glama.json";
import manifest from "../../package.json";
import server from "../../server.json";

test("server.json has the package's names and version", () => {
  expect(server).toMatchObject({
    name: manifest.mcpName,
    version: manifest.version,
    packages: [{ identifier: manifest.name, version: manifest.version }],
  });
  expect(server.name).toMatch(/^[a-zA-Z0-9.-]+\/[a-zA-Z0-9._-]+$/);
  expect(server.description).toMatch(/^.{1,100}$/);
});

// The package has two commands, so npx must be told which one to run.
test("the arguments around the package's name make npx start the MCP server", () => {
  const commands = server.packages.map(({ runtimeHint, runtimeArguments, identifier, packageArguments }) =>
    [
      runtimeHint,
      ...runtimeArguments.map(({ value }) => value),
      identifier,
      ...packageArguments.map(({ value }) => value),
    ].join(" "),
  );
  expect(commands).toEqual([`npx --yes --package ${manifest.name} sitrep-handoff mcp`]);
  expect(manifest.bin).toHaveProperty("sitrep-handoff");
});

test("both registries name the same owner", () => {
  expect(glama.maintainers.map((owner) => `io.github.${owner}/${manifest.name}`)).toEqual([server.name]);
});
