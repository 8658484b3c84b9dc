// What only a real machine shows: a full disk, a user who may not read, and a terminal.
import { spawn, spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWER } from "../../handoff/support/envelopes";
import { finish, type Ran, REPOSITORY, Sandbox } from "../../handoff/support/sandbox";
import { ANSWERING, installCodex, withPrompt } from "../../handoff/support/stand-ins";

const BIN = "bin/sitrep-handoff.js";
const UNSHARE = ["/usr/bin/unshare", "--map-root-user", "--mount"] as const;
const canMount = spawnSync(UNSHARE[0], [...UNSHARE.slice(1), "/bin/mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

test.skipIf(!canMount)("a full disk is a named error, and loses nothing that was there", async () => {
  const box = new Sandbox();
  withPrompt(box);
  box.write("project/small.json", '{"topic":"small"}');
  box.write("project/large.json", JSON.stringify({ topic: "x".repeat(300_000) }));
  box.place(`${box.state}/file`);
  const script = `
    /bin/mount -t tmpfs -o size=128k none "$STATE"
    run() { "$NODE" "$BIN" "$@" --json; }
    launch() { run launch --host cursor --role dev --prompt ask --inputs-json "$1"; }
    launch small.json; launch large.json
    run inbox write --role r --task t --body-file large.json
    run inbox list; run log list
    /usr/bin/find "$STATE" -type f | /usr/bin/wc -l`;
  const env = { ...box.env, STATE: box.state, NODE: process.execPath, BIN: join(REPOSITORY, BIN) };
  const ran = await finish(
    spawn(UNSHARE[0], [...UNSHARE.slice(1), "/bin/sh", "-c", script], { env, cwd: box.project }),
  );
  const [kept, launched, written, inbox, logs, files] = ran.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const full = expect.stringContaining("no space left");
  expect([launched, written]).toMatchObject([
    { reason: "write-failed", error: full },
    { error: { reason: "write-failed", message: full } },
  ]);
  expect([inbox, logs, files]).toMatchObject([[{ id: kept.id }], [{ id: kept.id, last: "inbox.handoff" }], 2]);
});

test("what a user may not read or write is named, and costs only itself", async () => {
  const box = new Sandbox();
  withPrompt(box);
  // Root may read anything, so it turns into nobody first, and runs a copy, as the checkout may be shut to that user.
  for (const part of ["bin", "dist"]) cpSync(join(REPOSITORY, part), box.path(`package/${part}`), { recursive: true });
  const demote = box.write("demote.js", "if (process.getuid() === 0) process.setuid(65534);");
  chmodSync(box.home, 0o777);
  const run = (...args: string[]): Promise<Ran> => {
    const argv = ["--require", demote, box.path(`package/${BIN}`), ...args];
    return finish(spawn(process.execPath, argv, { env: box.env, cwd: box.project }), "A task.");
  };
  const write = (): Promise<Ran> => run("inbox", "write", "--role", "r", "--task", "t", "--body-file", "-");
  const denied = expect.stringContaining("permission denied");

  const [shut, open] = [(await write()).json<{ path: string }>(), (await write()).json<{ path: string }>()];
  for (const path of [shut.path, "project/agents/roles/dev/prompts/ask.md", "project/.agents/skills/care/SKILL.md"]) {
    chmodSync(box.path(path), 0);
  }
  expect(await run("render", "--role", "dev", "--prompt", "ask")).toMatchObject({ code: 1, stderr: denied });
  expect(await run("skill", "care")).toMatchObject({ code: 0, stdout: denied });
  const listed = await run("inbox", "list", "--json");
  expect([listed.json(), listed.stderr]).toMatchObject([[open, { reason: "unreadable", error: denied }], denied]);

  chmodSync(`${box.state}/inbox`, 0);
  const [unlisted, unwritten] = [await run("inbox", "list"), await write()];
  chmodSync(`${box.state}/inbox`, 0o700);
  expect([unlisted, unwritten]).toMatchObject([
    { code: 1, stderr: denied },
    { code: 1, stderr: denied },
  ]);
});

test.skipIf(process.platform !== "linux" || !existsSync("/usr/bin/script"))(
  "a terminal shows that a turn is under way",
  async () => {
    const box = new Sandbox();
    installCodex(box, ANSWERING);
    box.write("project/prompt.md", "Why?");
    const command = '"$NODE" "$BIN" drive --host codex --prompt-file prompt.md';
    const env = { ...box.env, NODE: process.execPath, BIN: join(REPOSITORY, BIN) };
    const { stdout } = await finish(
      spawn("/usr/bin/script", ["-qec", command, "/dev/null"], { env, cwd: box.project }),
    );
    expect(stdout).toContain("Waiting for codex: 0 s (Ctrl-C stops it)");
    expect(stdout.split("\r\x1b[K").at(-1)).toMatch(new RegExp(`^${ANSWER}\r\nTo go on: `));
  },
);
