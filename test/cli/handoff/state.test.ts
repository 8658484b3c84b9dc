import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { launch } from "../../../src/handoff";
import { Sandbox } from "../../handoff/support/sandbox";
import { withPrompt } from "../../handoff/support/stand-ins";

async function launched(box: Sandbox): Promise<string> {
  return (await launch({ ...withPrompt(box), host: "cursor" }))._unsafeUnwrap().id ?? "";
}

test.each([
  ["inbox", "log", "jsonl"],
  ["log", "inbox", "md"],
])("%s forget names the copy in the %s, and both together leave nothing", async (first, second, extension) => {
  const box = new Sandbox();
  const id = await launched(box);
  box.write(`${box.state}/${second}/${id}.${extension}.0a1b2c3d.tmp`, "a killed writer's draft");
  const { stdout } = await box.run([first, "forget", id]);
  expect(stdout).toContain(`still in the ${second}: ${box.state}/${second}/${id}.${extension}\n`);
  expect(stdout).toContain(`sitrep-handoff ${second} forget ${id}`);
  expect((await box.run([second, "forget", id, "--json"])).json()).toEqual({ forgotten: id, copy: null });
  expect(readdirSync(box.state, { recursive: true }).sort()).toEqual(["inbox", "log"]);
});

test("log list shows a log that it cannot open, in its place", async () => {
  const box = new Sandbox();
  box.env.SITREP_LOG_KEY = "one key";
  const locked = await launched(box);
  box.env.SITREP_LOG_KEY = "another";
  expect((await box.run(["log", "list"])).stdout).toMatch(new RegExp(`\n${locked} +\\(wrong-key\\)\n$`));
  const open = await launched(box);
  expect((await box.run(["log", "list", "--json"])).json()).toEqual([
    expect.objectContaining({ id: open, host: "cursor" }),
    { id: locked, error: expect.stringContaining("another key"), reason: "wrong-key" },
  ]);
  expect((await box.run(["log", "forget", locked])).code).toBe(0);
});
