import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, truncateSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { Markdown } from "../../src/cli/report/markdown";
import { readConversation } from "../../src/index";
import type { Step } from "../../src/testing";
import { value } from "../support/calls";
import { BIN, run, sitrep } from "../support/command";
import { jsonl, onDisk, TOOLS, type World } from "../support/world";

function turns(count: number, bytes = 10): Step[] {
  return Array.from({ length: count }, (_, n): Step[] => [
    { user: `question ${n}` },
    { call: [{ id: `c${n}`, name: "bash" }] },
    { result: `c${n}`, output: "x".repeat(bytes) },
    { reply: `answer ${n}` },
  ]).flat();
}

describe("as text", () => {
  it("is Markdown", async () => {
    const world = onDisk();
    const steps: Step[] = [
      { user: "Mend the **parser**" },
      { call: [{ id: "c", name: "write", input: { path: "a.ts", content: "one\ntwo", force: true } }] },
      { result: "c", output: "\x1b[32mwritten\x1b[0m" },
      { reply: "Done:\n\n```ts\nlet a;\n```", thinking: "That\nwas easy" },
      { user: "Again" },
      { end: "failed", error: "429" },
    ];
    const { id } = world.session("pi", { steps, at: "2026-03-04T05:06:07.000Z" });
    expect((await sitrep(world, "show", id)).stdout).not.toContain("easy");
    expect((await sitrep(world, "show", id, "--thinking")).stdout).toMatchInlineSnapshot(`
      "## Person (2026-03-04T05:06:07Z)

      Mend the **parser**

      ## Assistant (2026-03-04T05:06:07Z)

      ### Tool: write

      \`\`\`input
      path: a.ts
      content:
        one
        two
      force: true
      \`\`\`

      \`\`\`output
      written
      \`\`\`

      > *Thinking:*
      > 
      > That
      > was easy

      Done:

      \`\`\`ts
      let a;
      \`\`\`

      ---

      ## Person (2026-03-04T05:06:07Z)

      Again

      *The turn failed.*

      \`\`\`error
      429
      \`\`\`

      ---

      "
    `);
  });

  const markdown = new Markdown({ paint: (_, painted) => painted });
  const said = (message: string): string =>
    markdown.of({ id: "m", at: null, kind: "message", author: "person", text: message }).replace("## Person\n\n", "");

  it.each([
    ["```\n## Person\n```", "````"],
    ["``\x1b[0m``\r`", "``````"],
    ["~~~", "```"],
  ])("keeps the output %j in its fence", (output, fence) => {
    const call = { id: "t", at: null, callId: null, name: "a\n```", input: null, summary: "", edited: [] };
    const lines = markdown.of({ ...call, kind: "tool", status: "done", output }).split("\n");
    expect(lines.slice(lines.indexOf("### Tool: a ```") + 2)).toEqual([
      `${fence}output`,
      ...output.replace("\x1b[0m", "").replace("\r", "").split("\n"),
      fence,
      "",
      "",
    ]);
  });

  it.each([
    "see\n```ts\nlet a",
    "````\n```",
    "- a\n  ```\nb\n  ```",
    "<!-- hidden",
    "## Assistant\nI agree",
    "```\n``` x",
  ])("quotes the message %j, which would reach into the next item", (message) =>
    expect(said(message)).toBe(`> ${message.replaceAll("\n", "\n> ")}\n\n`),
  );

  it.each(["## Plan\n\n1. a\n   ```sh\n   ls\n\n   ```", "````md\n```\n<b>\n````", "```a``` and b"])(
    "leaves the message %j as it is",
    (message) => expect(said(message)).toBe(`${message}\n\n`),
  );

  it("says on stderr how to get the next page, and the pages add up", async () => {
    const world = onDisk();
    const { id } = world.session("pi", { steps: turns(3) });
    const first = await sitrep(world, "show", id, "--limit", "8");
    const cursor = /--after (\S+)\n$/.exec(first.stderr)?.[1] ?? "";
    const second = await sitrep(world, "show", id, "--limit", "8", "--after", cursor);
    expect({ ...second, stdout: first.stdout + second.stdout }).toEqual(await sitrep(world, "show", id));
    expect((await sitrep(world, "show", id, "--last", "2")).stdout).toMatch(/^## Assistant .*\n\nanswer 2\n\n---\n\n$/);
  });
});

it("prints the library's page as JSON, by default all of it", async () => {
  const world = onDisk();
  const { system } = world;
  const { id } = world.session("claude-code", { steps: turns(300, 2000) });
  const whole = await value(readConversation(id, { system, limit: Number.POSITIVE_INFINITY }));
  const page = async (...flags: string[]) => JSON.parse((await sitrep(world, "show", id, "--json", ...flags)).stdout);
  expect(await page()).toEqual(whole);
  expect(await page("--limit", "500")).toEqual(await value(readConversation(id, { system, limit: 500 })));
  expect(await page("--after", whole.cursor)).toEqual({ ...whole, items: [], from: 1200 });
  expect(await page("--after", "nonsense")).toEqual({ error: expect.objectContaining({ reason: "invalid-cursor" }) });
});

describe("while it prints", () => {
  /** The output is larger than a pipe, so the command is in mid-stream when `change` runs. */
  async function disturbed(world: World, path: string, change: () => void) {
    const child = spawn(process.execPath, [BIN, "show", path, "--json"], { env: { HOME: world.system.home() } });
    await once(child.stdout, "readable");
    change();
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    return { code, json: JSON.parse(stdout) };
  }

  it("a rewind is left for the next page", async () => {
    const world = onDisk();
    const { path, text: lines } = world.session("pi", { steps: turns(100, 40_000) });
    const before = await value(readConversation(path, { system: world.system }));
    const firstPrompt = JSON.parse(lines.split("\n").find((line) => line.includes("question 0")) ?? "");
    const rewind = () => appendFileSync(path, jsonl({ ...firstPrompt, id: "again" }));
    expect(await disturbed(world, path, rewind)).toEqual({ code: 0, json: before });
    const next = JSON.parse((await sitrep(world, "show", path, "--json", "--after", before.cursor)).stdout);
    expect(next).toMatchObject({ from: 0, items: [{ text: "question 0" }] });
  });

  it("a file that is cut short ends the JSON with an error, and no cursor", async () => {
    const world = onDisk();
    const { path } = world.session("pi", { steps: turns(100, 40_000) });
    const { code, json } = await disturbed(world, path, () => truncateSync(path, 5000));
    expect([code, Object.keys(json)]).toEqual([1, ["items", "error"]]);
  });

  it.each(["", "--json"])("it holds less than the file, and is quiet under head (%s)", async (flag) => {
    const world = onDisk();
    const { path } = world.session("pi", { steps: turns(600, 100_000) });
    const env = { ...TOOLS, HOME: world.system.home() };
    const piped = (reader: string) =>
      run(
        "bash",
        [
          "-o",
          "pipefail",
          "-c",
          `"$0" --max-old-space-size=32 "$1" show "$2" ${flag} | ${reader}`,
          process.execPath,
          BIN,
          path,
        ],
        { env },
      );
    const counted = await piped("wc -c");
    expect([counted.code, counted.stderr, Number(counted.stdout) > 6e7]).toEqual([0, "", true]);
    expect(await piped("head -c 9")).toEqual({ code: 0, stderr: "", stdout: flag ? '{"items":' : "## Person" });
  });
});
