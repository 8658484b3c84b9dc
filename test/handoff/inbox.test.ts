import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  forgetInbox,
  type InboxOptions,
  type InboxReceipt,
  listInbox,
  pruneInbox,
  readInbox,
  writeInbox,
} from "../../src/handoff";
import { MAX_TEXT_BYTES } from "../../src/handoff/input/text";
import { Sandbox } from "./support/sandbox";
import { withPrompt } from "./support/stand-ins";

async function write(box: Sandbox, more: Partial<InboxOptions> = {}): Promise<InboxReceipt> {
  // Ids count in milliseconds, and the tests rely on their order.
  await sleep(2);
  return (await writeInbox({ role: "dev", task: "task", body: "body", env: box.env, ...more }))._unsafeUnwrap();
}

test("any text survives the header and the body, and the header is YAML", async () => {
  const box = new Sandbox();
  const text = '\n---\nid: forged\r\n"quoted": #1 \\ \u2028\u0085\x1b[31m 😀 token: abcdefghijklmnop\n\n';
  const { id, path } = await write(box, { role: text, task: text, body: text });
  expect((await readInbox(id, box.options))._unsafeUnwrap()).toMatchObject({
    id,
    path,
    role: text,
    task: text,
    body: text,
  });
  expect(parse(box.read(path).split(/^---$/m)[1] ?? "")).toMatchObject({ format: 1, id, task: text });
});

test("the file and each folder made for it are private", async () => {
  const { path } = await write(new Sandbox());
  expect([path, dirname(path), dirname(dirname(path))].map((each) => statSync(each).mode & 0o777)).toEqual([
    0o600, 0o700, 0o700,
  ]);
});

test.each([
  [{ SITREP_STATE_DIR: "own", XDG_STATE_HOME: "xdg" }, "own/inbox"],
  [{ XDG_STATE_HOME: "xdg" }, "xdg/agent-sitrep/inbox"],
  [{}, ".local/state/agent-sitrep/inbox"],
])("with %o the inbox is %s", async (variables, folder) => {
  const box = new Sandbox();
  for (const [name, value] of Object.entries<string>(variables)) box.env[name] = box.path(value);
  expect(dirname((await write(box)).path)).toBe(box.path(folder));
});

test("the skill is attached once", async () => {
  const box = new Sandbox();
  const { id } = await write(box, { cwd: withPrompt(box).cwd, skillHint: "care" });
  expect((await readInbox(id, box.options))._unsafeUnwrap().body).toMatch(
    /^body\n\n## Skill context: Care\n[^#]*THE SKILL'S BODY\n$/,
  );
});

test("a body of 16 MiB is stored; an empty or larger one is refused", async () => {
  const box = new Sandbox();
  const { id } = await write(box, { body: "x".repeat(MAX_TEXT_BYTES) });
  expect((await readInbox(id, box.options))._unsafeUnwrap().body).toHaveLength(MAX_TEXT_BYTES);
  const refusal = async (body: string): Promise<string> =>
    (await writeInbox({ role: "", task: "", body, env: box.env }))._unsafeUnwrapErr().reason;
  expect([await refusal(" "), await refusal("x".repeat(MAX_TEXT_BYTES + 1))]).toEqual(["empty-prompt", "too-large"]);
});

test("the list is newest first, and a bad file costs only its own row", async () => {
  const box = new Sandbox();
  const [first, damaged, later, last] = [await write(box), await write(box), await write(box), await write(box)];
  box.write(damaged.path, "no header");
  box.write(later.path, "---\nformat: 2\n---\n");
  box.write(last.path, `\uFEFF${box.read(last.path).replaceAll("\n", "\r\n")}`);
  const { items, diagnostics } = (await listInbox(box.options))._unsafeUnwrap();
  expect(items).toMatchObject([last, first]);
  expect(diagnostics).toMatchObject([
    { id: later.id, reason: "newer-format" },
    { id: damaged.id, reason: "damaged" },
  ]);
  expect((await listInbox({ env: box.env, limit: 1 }))._unsafeUnwrap().items).toMatchObject([last]);
});

test("forget deletes one item, and never follows a path", async () => {
  const box = new Sandbox();
  const { id } = await write(box);
  const bystander = box.write(`${box.state}/notes.md`, "mine");
  expect((await forgetInbox("../notes", box.options))._unsafeUnwrapErr().reason).toBe("invalid-id");
  expect((await readInbox("../notes", box.options))._unsafeUnwrapErr().reason).toBe("invalid-id");
  expect([(await forgetInbox(id, box.options)).isOk(), existsSync(bystander)]).toEqual([true, true]);
  expect((await forgetInbox(id, box.options))._unsafeUnwrapErr().reason).toBe("not-found");
  expect((await readInbox(id, box.options))._unsafeUnwrapErr().reason).toBe("not-found");
});

test("prune deletes old items and old drafts, and nothing else", async () => {
  const box = new Sandbox();
  const [old, recent] = [await write(box), await write(box)];
  const aged = [old.path, box.write(`${old.path}.0a0b0c0d.tmp`, ""), box.write(`${box.state}/inbox/notes.md`, "")];
  for (const path of aged) utimesSync(path, 1000, 1000);
  expect((await pruneInbox({ env: box.env, olderThanSeconds: Number.NaN }))._unsafeUnwrapErr().reason).toBe(
    "invalid-options",
  );
  expect((await pruneInbox({ env: box.env, olderThanSeconds: 3600 }))._unsafeUnwrap()).toEqual({ pruned: 1 });
  expect(readdirSync(dirname(old.path))).toEqual([`${recent.id}.md`, "notes.md"]);
});
