import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { detectHost, listHosts } from "../../src/handoff";
import { REPOSITORY, Sandbox } from "./support/sandbox";
import { installCodex } from "./support/stand-ins";

test("only an executable file on PATH makes tier 1, and it is not run", async () => {
  const box = new Sandbox();
  installCodex(box, `require("fs").writeFileSync(${JSON.stringify(box.path("ran"))}, "")`);
  box.write("bin/gemini", "not executable");
  box.place("bin/pi/a-folder");
  box.write("bin/cursor", "", 0o755);
  const hosts = (await listHosts({ env: box.env }))._unsafeUnwrap();
  expect(hosts.filter(({ effective_tier }) => effective_tier === 1)).toEqual([
    {
      host: "codex",
      known: true,
      inventory_tier: 1,
      effective_tier: 1,
      cli: "codex",
      cli_present: true,
      mode: "drive",
    },
  ]);
  expect(existsSync(box.path("ran"))).toBe(false);
});

test.each(["local", "constructor", "__proto__", ""])("the unknown id %j is handed off", async (host) => {
  expect((await detectHost(host))._unsafeUnwrap()).toMatchObject({
    known: false,
    inventory_tier: null,
    mode: "handoff",
  });
});

test("the manual's table of hosts is the code's", async () => {
  const manual = readFileSync(join(REPOSITORY, "docs/handoff.md"), "utf8");
  const rows = [...manual.matchAll(/^\| `([\w-]+)` +\| (\d) +\| (?:`(\w+)`|none) +\|/gm)];
  const documented = rows.map(([, host, tier, cli = null]) => [host, Number(tier), cli]).sort();
  const hosts = (await listHosts())._unsafeUnwrap();
  expect(documented).toEqual(hosts.map(({ host, inventory_tier, cli }) => [host, inventory_tier, cli]));
});
