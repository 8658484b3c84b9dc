import { expect, test } from "vitest";
import manifest from "../../package.json";
import server from "../../server.json";

test("server.json has the package's name and version", () => {
  expect(server).toMatchObject({
    version: manifest.version,
    packages: [{ identifier: manifest.name, version: manifest.version }],
  });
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

test("both files have the same server name, once the owner has added one", () => {
  expect(Reflect.get(server, "name")).toBe(Reflect.get(manifest, "mcpName"));
});
