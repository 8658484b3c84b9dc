import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { run } from "../support/command";
import { compile } from "../support/typescript";
import { onDisk, TOOLS, type World } from "../support/world";

const USE = `
const system = new testing.MemorySystem();
for (const { path, text } of testing.buildSession("pi", { id: "s", cwd: "/", steps: [{ user: "go" }] })) system.addFile(path, text);
root.mapSessions({ system }).map(({ rows }) => {
  const state: root.State | undefined = rows[0]?.state;
  console.log(state, handoff.renderTemplate("text").isOk());
});`;
const ENTRIES = Object.entries({
  root: "agent-sitrep",
  handoff: "agent-sitrep/handoff",
  testing: "agent-sitrep/testing",
});

async function succeed(
  command: string,
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<string> {
  const ran = await run(command, args, { cwd, env });
  expect(ran.code, ran.stderr).toBe(0);
  return ran.stdout;
}

const SOURCES: Record<string, (world: World) => Promise<string>> = {
  async "a tarball"(world) {
    const folder = world.files.addFolder("packed");
    await succeed("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], ".");
    return join(folder, readdirSync(folder)[0] ?? "");
  },
  "a git URL": async () => `git+${pathToFileURL(resolve("."))}`,
};

it.each(Object.entries(SOURCES))("works when installed from %s", async (_, source) => {
  const world = onDisk();
  const { app, files } = world;
  files.addFile("app/package.json", "{}");
  await succeed("npm", ["install", await source(world)], app);

  const { id } = world.session("claude-code");
  const node = (...args: string[]) => succeed(process.execPath, args, app, { HOME: world.system.home() });
  expect(await node("node_modules/.bin/sitrep")).toContain(id.slice(0, 8));
  expect(await node("node_modules/.bin/sitrep-handoff", "skill", "sitrep")).toContain("Look, peek, decide");

  files.addFile(
    "app/imports.mts",
    ENTRIES.map(([name, entry]) => `import * as ${name} from "${entry}";`).join("") + USE,
  );
  files.addFile(
    "app/requires.cts",
    ENTRIES.map(([name, entry]) => `import ${name} = require("${entry}");`).join("") + USE,
  );
  for (const resolution of ["bundler", "node16"] as const)
    expect(await compile(app, resolution)).toMatchObject({ code: 0, stdout: "" });
  for (const script of ["imports.mjs", "requires.cjs"]) expect(await node(script)).toBe("awaiting-assistant true\n");

  const installed = readdirSync(join(app, "node_modules"), { recursive: true, encoding: "utf8" });
  expect(installed.reduce((bytes, name) => bytes + lstatSync(join(app, "node_modules", name)).size, 0)).toBeLessThan(
    18e6,
  );
});

it("shows the sample with npm start on a bare clone", async () => {
  const world = onDisk();
  await succeed("git", ["clone", "--quiet", ".", world.app], ".");
  const userconfig = (await succeed("npm", ["config", "get", "userconfig"], ".")).trim();
  const settings = Object.entries(process.env).filter(
    ([name]) => /^(?:npm_config_|NODE_EXTRA_CA_CERTS$|\w+_proxy$)/i.test(name) && !/prefix/i.test(name),
  );
  const PATH = `${join(process.execPath, "..")}:${TOOLS.PATH}`;
  const env = { ...Object.fromEntries(settings), npm_config_userconfig: userconfig, HOME: world.system.home(), PATH };
  expect(await run("npm", ["start"], { cwd: world.app, env })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("made-up sample"),
    stdout: expect.stringMatching(/^(?=.*needs-input)(?=.*alive)(?=.*cwd-missing)(?=.*store defect)/s),
  });
  expect(await succeed("npm", ["start", "--", "peek", "b0ae2b"], world.app, env)).toContain("Trailing commas");
});
