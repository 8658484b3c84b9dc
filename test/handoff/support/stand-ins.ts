import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { ok } from "neverthrow";
import { expect } from "vitest";
import type { LaunchOptions, Runner, RunOutput, RunRequest } from "../../../src/handoff";
import { ENVELOPES, jsonLines } from "./envelopes";
import type { Sandbox } from "./sandbox";

export const TEMPLATE = `---
skill_hint: care
inputs:
  - name: topic
    required: true
  - name: extra
---
About {{topic}}.
Extra: {{extra}}
`;
export const SKILL = "---\nname: Care\ndescription: Go slowly\n---\nTHE SKILL'S BODY\n";

/** Writes the prompt `dev/ask` and its skill where the project's defaults find them. */
export function withPrompt(box: Sandbox): Omit<LaunchOptions, "host"> {
  box.write("project/agents/roles/dev/prompts/ask.md", TEMPLATE);
  box.write("project/.agents/skills/care/SKILL.md", SKILL);
  const root = box.path("project/agents/roles");
  return { role: "dev", prompt: "ask", inputs: { topic: "ports" }, root, cwd: box.project, env: box.env };
}

/** A runner that gives one output, and keeps the requests. */
export function replaying(output: Partial<RunOutput>): Runner & { readonly requests: RunRequest[] } {
  const requests: RunRequest[] = [];
  const runner: Runner = async (request) => {
    requests.push(request);
    return ok({ exit: 0, stdout: "", stderr: "", ...output });
  };
  return Object.assign(runner, { requests });
}

export const ANSWERING = `process.stdout.write(${JSON.stringify(jsonLines(ENVELOPES.codex.good))});`;

/** Never answers and ignores SIGTERM, as does the child that it starts. Both pids go to ~/pids. */
export const STUBBORN = `
process.on("SIGTERM", () => {});
setInterval(() => {}, 1000);
const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); process.send(1)';
const child = require("child_process").spawn(process.execPath, ["-e", script], { stdio: [0, 1, 2, "ipc"] });
child.on("message", () => {
  const fs = require("fs"), path = process.env.HOME + "/pids";
  fs.writeFileSync(path + ".new", process.pid + "," + child.pid);
  fs.renameSync(path + ".new", path);
  globalThis.then?.();
});
`;

/** Puts a Node script on the sandbox's PATH as `codex`. */
export function installCodex(box: Sandbox, script: string): void {
  box.write("bin/codex", `#!${process.execPath}\n${script}`, 0o755);
}

export async function untilStubbornRuns(box: Sandbox): Promise<void> {
  await expect.poll(() => existsSync(box.path("pids")), { timeout: 30_000 }).toBe(true);
}

export async function expectStubbornGone(box: Sandbox): Promise<void> {
  // An orphan that was killed stays a zombie where process 1 reaps nothing.
  const states = (): string =>
    execFileSync("/bin/sh", ["-c", `/bin/ps -o stat= -p ${box.read("pids")} || :`]).toString();
  await expect.poll(states, { timeout: 10_000 }).toMatch(/^(\s*Z\S*)*\s*$/);
}
