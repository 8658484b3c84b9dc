// The official client, over real stdio.
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { REPOSITORY, Sandbox } from "../../handoff/support/sandbox";
import { SKILL, withPrompt } from "../../handoff/support/stand-ins";

const OWN_SKILLS = ["--skills-root", ".agents/skills"];

async function connect(box: Sandbox, ...flags: string[]): Promise<Client & { stderr: string }> {
  const args = [join(REPOSITORY, "bin/sitrep-handoff.js"), "mcp", ...flags];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    env: box.env,
    cwd: box.project,
    stderr: "pipe",
  });
  const client = Object.assign(new Client({ name: "test", version: "1" }), { stderr: "" });
  transport.stderr?.on("data", (chunk) => (client.stderr += chunk));
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

const promptNames = async (client: Client): Promise<string[]> =>
  (await client.listPrompts()).prompts.map(({ name }) => name);

test("with no flags it serves the samples, has no tools, and writes nothing", async () => {
  const box = new Sandbox();
  const client = await connect(box);
  expect(Object.keys(client.getServerCapabilities() ?? {}).sort()).toEqual(["prompts", "resources"]);
  expect(await promptNames(client)).toEqual(
    expect.arrayContaining(["role.reviewer.review-diff", "skill.evidence-first"]),
  );
  expect(readdirSync(box.home, { recursive: true })).toEqual(["project"]);
});

test("a role prompt takes its inputs as arguments, and brings its skill once", async () => {
  const box = new Sandbox();
  withPrompt(box);
  const client = await connect(box, ...OWN_SKILLS);
  expect((await client.listPrompts()).prompts).toMatchObject([
    {
      name: "role.dev.ask",
      arguments: [
        { name: "topic", required: true },
        { name: "extra", required: false },
      ],
    },
    { name: "skill.care", description: "Go slowly" },
  ]);
  const skill = { text: expect.stringMatching(/^## Skill context: Care\n.*THE SKILL'S BODY$/s) };
  expect((await client.getPrompt({ name: "role.dev.ask", arguments: { topic: "ports" } })).messages).toMatchObject([
    { role: "user", content: { text: "About ports.\nExtra: \n" } },
    { role: "user", content: skill },
  ]);
  expect((await client.readResource({ uri: "skill://care" })).contents).toMatchObject([
    { ...skill, mimeType: "text/markdown" },
  ]);
  await expect(client.getPrompt({ name: "role.dev.ask" })).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining("topic"),
  });
  await expect(client.getPrompt({ name: "constructor" })).rejects.toMatchObject({ code: -32602 });
  await expect(client.readResource({ uri: "skill://../skills/care" })).rejects.toThrow("no such resource");
});

test("lists are sorted, in pages of fifty, and follow the folders", async () => {
  const box = new Sandbox();
  const ids = Array.from({ length: 101 }, (_, n) => `s${n}`);
  const add = (id: string): string => box.write(`project/.agents/skills/${id}/SKILL.md`, SKILL);
  ids.slice(1).forEach(add);
  const client = await connect(box, ...OWN_SKILLS);
  const pages = async (cursor?: string): Promise<string[][]> => {
    const { resources, nextCursor } = await client.request({ method: "resources/list", params: { cursor } });
    return [resources.map(({ uri }) => uri), ...(nextCursor ? await pages(nextCursor) : [])];
  };
  expect((await pages()).map((page) => page.length)).toEqual([50, 50]);
  add("s0");
  expect((await client.getPrompt({ name: "skill.s0" })).messages).toHaveLength(1);
  expect((await pages()).flat()).toEqual(ids.map((id) => `skill://${id}`).sort());
});

test("a content root gives commands as prompts, and rules and guidelines as resources", async () => {
  const box = new Sandbox();
  box.write("content/commands/fix.md", "\uFEFF---\r\nname: git:fix\r\ndescription: Fix it\r\n---\r\nThe command.\r\n");
  box.write("content/commands/pr/open.md", "Open it.");
  box.write("content/rules/no secrets.md", "The rule.");
  box.write("content/rules/notes.txt", "Not Markdown.");
  box.write("content/guidelines/php/style.md", "---\ndescription: a: b\n---\nThe guideline.");
  symlinkSync(box.write("diary.md", "PRIVATE"), box.place("content/rules/linked.md"));
  const client = await connect(box, "--root", ".", "--skills-root", ".", "--content-root", box.path("content"));
  expect(await promptNames(client)).toEqual(["command.git.fix", "command.pr.open"]);
  expect((await client.getPrompt({ name: "command.git.fix" })).messages).toMatchObject([
    { content: { text: "The command." } },
  ]);
  const uris = (await client.listResources()).resources.map(({ uri }) => uri);
  expect(uris).toEqual(["guideline://php/style", "rule://no%20secrets"]);
  const contents = await Promise.all(uris.map(async (uri) => (await client.readResource({ uri })).contents));
  expect(contents.flat()).toMatchObject([{ text: "The guideline." }, { text: "The rule." }]);
  await expect(client.readResource({ uri: "rule://linked" })).rejects.toThrow("no such resource");
});

test("a file that cannot be read costs only itself, and is named on stderr", async () => {
  const box = new Sandbox();
  withPrompt(box);
  box.write("project/agents/roles/dev/prompts/broken.md", "---\na: b: c\n---\n");
  box.place("project/.agents/skills/odd/SKILL.md/a-folder");
  const client = await connect(box, ...OWN_SKILLS);
  expect(await promptNames(client)).toEqual(["role.dev.ask", "skill.care"]);
  await expect.poll(() => client.stderr).toMatch(/`odd` unreadable.*broken\.md, line 2/s);
});

test("a bad cursor, an unknown resource and a broken file have the specification's codes", async () => {
  const box = new Sandbox();
  withPrompt(box);
  const client = await connect(box, ...OWN_SKILLS);
  for (const method of ["prompts/list", "resources/list"] as const) {
    await expect(client.request({ method, params: { cursor: "zzz" } })).rejects.toMatchObject({ code: -32602 });
  }
  const uri = "skill://absent";
  await expect(client.readResource({ uri })).rejects.toMatchObject({ code: -32602, data: { uri } });
  box.write("project/agents/roles/dev/prompts/ask.md", "---\na: b: c\n---\n");
  await expect(client.getPrompt({ name: "role.dev.ask" })).rejects.toMatchObject({ code: -32603 });
});

test("a request past 10 MiB gets an error, and the next one its answer", async () => {
  const box = new Sandbox();
  withPrompt(box);
  const client = await connect(box, ...OWN_SKILLS);
  const ask = (mib: number): Promise<unknown> =>
    client.getPrompt({ name: "role.dev.ask", arguments: { topic: "x".repeat(mib * 2 ** 20) } });
  await expect(ask(11)).rejects.toMatchObject({ code: -32600, message: expect.stringContaining("10 MiB") });
  expect(await ask(9)).toHaveProperty("messages.length", 2);
});

test("that error has the request's own id, wherever it stands", async () => {
  const server = new Sandbox().start(["mcp"]);
  const params = { arguments: { id: "inner", text: "x".repeat(11 * 2 ** 20) }, id: "inner" };
  const common = { jsonrpc: "2.0", method: "prompts/get" };
  const requests = [
    { id: 'a"b', ...common, params },
    { params, id: 7, ...common },
    { ...common, params },
  ];
  server.stdin.end(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  const ids: unknown[] = [];
  for await (const line of createInterface(server.stdout)) ids.push(JSON.parse(line).id);
  expect(ids).toEqual(['a"b', 7, undefined]);
});

test("it names a folder that is not there, and ends when its stdin does", async () => {
  const stderr = "sitrep-handoff: left out: typo does not exist\n";
  expect(await new Sandbox().run(["mcp", "--content-root", "typo"])).toMatchObject({ code: 0, stdout: "", stderr });
});
