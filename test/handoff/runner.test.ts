import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type DriveOptions, drive } from "../../src/handoff";
import { MIB } from "../../src/system/limits";
import { ANSWER, ENVELOPES, jsonLines } from "./support/envelopes";
import { REPOSITORY, Sandbox } from "./support/sandbox";
import { ANSWERING, expectStubbornGone, installCodex, STUBBORN, untilStubbornRuns } from "./support/stand-ins";

function run(box: Sandbox, script: string, more: Partial<DriveOptions> = {}): ReturnType<typeof drive> {
  installCodex(box, script);
  return drive({ host: "codex", prompt: "Why?", env: box.env, cwd: box.project, ...more });
}

test("a large prompt arrives whole, in the folder that was asked for", async () => {
  const [box, prompt] = [new Sandbox(), "语😀".repeat(MIB)];
  const turn = await run(box, `fs = require("fs"); fs.writeFileSync("heard", fs.readFileSync(0)); ${ANSWERING}`, {
    prompt,
  });
  expect([turn._unsafeUnwrap().text, box.read("project/heard") === prompt]).toEqual([ANSWER, true]);
});

test("a host that exits without reading its input is reported by its own words", async () => {
  const turn = await run(new Sandbox(), 'console.error("Log in first"); process.exit(3)', { prompt: "x".repeat(MIB) });
  expect(turn._unsafeUnwrapErr().message).toBe("codex exited with 3: Log in first");
});

test("a command that is absent, or cannot start, is named as such", async () => {
  const box = new Sandbox();
  const attempt = async (): Promise<string> =>
    (await drive({ host: "pi", prompt: "?", env: box.env }))._unsafeUnwrapErr().reason;
  expect(await attempt()).toBe("cli-missing");
  box.write("bin/pi", "#!/no/such/interpreter", 0o755);
  expect(await attempt()).toBe("spawn-failed");
});

test("a timeout ends the whole group", async () => {
  const box = new Sandbox();
  const turn = await run(box, `console.error("Retrying"); ${STUBBORN}`, { timeoutSeconds: 3 });
  expect(turn._unsafeUnwrapErr()).toMatchObject({
    error_kind: "timeout",
    message: "codex timed out after 3 s: Retrying",
  });
  await expectStubbornGone(box);
});

test("an abort ends the whole group", async () => {
  const [box, controller] = [new Sandbox(), new AbortController()];
  const turn = run(box, STUBBORN, { signal: controller.signal });
  await untilStubbornRuns(box);
  controller.abort();
  expect((await turn)._unsafeUnwrapErr().reason).toBe("aborted");
  await expectStubbornGone(box);
});

test("a child that a finished host leaves on its pipes neither holds up the answer nor survives", async () => {
  const box = new Sandbox();
  const turn = await run(box, `${STUBBORN} globalThis.then = () => { ${ANSWERING} process.exit(0) }`);
  expect(turn._unsafeUnwrap().text).toBe(ANSWER);
  await expectStubbornGone(box);
});

test("a host that prints its result and stays has answered, and is ended long before the limit", async () => {
  const box = new Sandbox();
  const turn = await run(box, `${STUBBORN} globalThis.then = () => { ${ANSWERING} }`, { timeoutSeconds: 86_400 });
  expect(turn._unsafeUnwrap().text).toBe(ANSWER);
  await expectStubbornGone(box);
});

test.each(["SIGINT", "SIGKILL"] as const)("%s to a program that has no handler still ends its host", async (signal) => {
  const box = new Sandbox();
  installCodex(box, STUBBORN);
  const library = JSON.stringify(join(REPOSITORY, "dist/handoff.js"));
  const embedder = spawn(process.execPath, ["-e", `require(${library}).drive({ host: "codex", prompt: "?" })`], {
    env: box.env,
  });
  await untilStubbornRuns(box);
  embedder.kill(signal);
  expect(await once(embedder, "exit")).toEqual([null, signal]);
  await expectStubbornGone(box);
});

test("output of 64 MiB is read, and one byte more ends the turn", async () => {
  const room = 64 * MIB - jsonLines(ENVELOPES.codex.good).length;
  const padded = (bytes: number): string => `${ANSWERING} process.stdout.write("x".repeat(${bytes}));`;
  expect((await run(new Sandbox(), padded(room)))._unsafeUnwrap().text).toBe(ANSWER);
  const endless = `${padded(room + 1)} setInterval(() => {}, 1000)`;
  expect((await run(new Sandbox(), endless))._unsafeUnwrapErr().reason).toBe("output-too-large");
});
