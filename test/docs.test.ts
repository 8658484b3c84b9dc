// Every `ts` block of the manual is compiled and run, and every `sh` block is run, on the sample home.
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { envOf, type Ran, run } from "./support/command";
import { compile } from "./support/typescript";
import { onDisk, TOOLS, type World } from "./support/world";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

function blocks(language: string): { page: string; code: string }[] {
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms");
  return PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(fence)].map(([, code = ""]) => ({ page, code })),
  );
}

async function sampleHome(): Promise<World> {
  const world = onDisk();
  const { makeSampleHome } = await import(resolve("fixtures/sample-home.mjs"));
  onTestFinished(await makeSampleHome(world.system.home()));
  return world;
}

it("compiles and runs every TypeScript example", async () => {
  const world = await sampleHome();
  world.files.addLink("app/node_modules/agent-sitrep", resolve("."));
  world.files.addLink("app/node_modules/fast-check", resolve("node_modules/fast-check"));
  const examples = blocks("ts");
  for (const [n, { code }] of examples.entries()) world.files.addFile(`app/example${n}.mts`, code);
  expect(await compile(world.app, "node16")).toMatchObject({ code: 0, stdout: "" });
  for (const [n, { page, code }] of examples.entries()) {
    const ran = await run(process.execPath, [`example${n}.mjs`], {
      cwd: world.app,
      env: envOf(world),
    });
    // A comment at the end of the last line is what it prints.
    const promised = /; \/\/ (.+)\n$/.exec(code)?.[1] ?? "\n";
    expect({ page, ...ran }).toEqual({ page, code: 0, stderr: "", stdout: expect.stringContaining(promised) });
  }
});

/** Runs a script that finds the built commands on its PATH. */
function shell(world: World, code: string): Promise<Ran> {
  const commands = {
    sitrep: `exec "${process.execPath}" "${resolve("bin/sitrep.js")}" "$@"`,
    "sitrep-handoff": `exec "${process.execPath}" "${resolve("bin/sitrep-handoff.js")}" "$@"`,
    npx: 'exec "$@"',
    ssh: 'shift; exec "$@"',
  };
  for (const [name, script] of Object.entries(commands))
    chmodSync(world.files.addFile(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  const env = { ...envOf(world), PATH: `${world.path("bin")}:${TOOLS.PATH}` };
  return run("bash", ["-eo", "pipefail", "-c", code], { cwd: world.app, env });
}

const hasJq = TOOLS.PATH.split(":").some((folder) => existsSync(join(folder, "jq")));

// Commands that start with `npm` work on the checkout, and are tried by `npm run check:package`.
it.each(blocks("sh").filter(({ code }) => !/\bnpm /.test(code) && (hasJq || !code.includes("jq "))))(
  "runs $page: $code",
  async ({ code }) => {
    expect(await shell(await sampleHome(), code)).toEqual({ code: 0, stderr: "", stdout: expect.stringMatching(/\S/) });
  },
);

it.runIf(hasJq)("waits for an answer as the recipe says, and gives up at its deadline", async () => {
  const world = onDisk();
  const recipe = blocks("sh").find(({ code }) => code.includes("answer_of()"))?.code ?? "";
  const definition = recipe.slice(0, recipe.indexOf("\n}\n") + 3);
  const at = new Date().toISOString();
  const working = world.session("pi", { at, steps: [{ user: "go" }] });
  const call = (seconds: number) => shell(world, `${definition}answer_of ${working.id} ${seconds}`);
  expect(await call(0)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("the phase is working") });

  const waiting = call(20);
  await setTimeout(1000);
  world.session("pi", { id: working.id, at, steps: [{ user: "go" }, { reply: "All done." }] });
  expect(await waiting).toEqual({ code: 0, stdout: "All done.\n", stderr: "" });
});

it("links only to pages and headings that exist", () => {
  const anchors = (page: string) =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.+)/gm)].map(([, title = ""]) =>
      title.toLowerCase().replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https:)([^)#]+)(?:#([^)]+))?\)/g)]
      .filter(
        ([, file = "", anchor]) =>
          !existsSync(join(dirname(page), file)) || (anchor && !anchors(join(dirname(page), file)).includes(anchor)),
      )
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});

it("gives every public symbol a doc comment", () => {
  const reports = readdirSync("etc").map((name) => readFileSync(join("etc", name), "utf8"));
  expect(reports.flatMap((report) => report.match(/^\/\/ .*\(undocumented\)\n.*/gm) ?? [])).toEqual([]);
});

it("explains every reason of the reading side", () => {
  const manual = ["fields", "api", "entwurf", "search-and-usage"]
    .map((name) => readFileSync(`docs/${name}.md`, "utf8"))
    .join();
  const words =
    readFileSync("etc/agent-sitrep.api.md", "utf8").match(
      /(?<=(?:Reason =|Failure<|reason:|unknownBecause:)[^;]*")[a-z-]+(?=")/g,
    ) ?? [];
  expect(words.length).toBeGreaterThan(40);
  expect(words.filter((word) => !manual.includes(`\`${word}\``))).toEqual([]);
});
