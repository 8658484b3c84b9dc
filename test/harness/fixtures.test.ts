// Literal transcripts, which no writer of ours has made, against what they must show.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { peekSession, readConversation, searchSessions } from "../../src/index";
import { hasSqlite } from "../../src/system/node-sqlite";
import { MemorySystem } from "../../src/testing";
import { value } from "../support/calls";
import { Follower, wholeRead } from "../support/follower";

interface Expected {
  readonly path: string;
  readonly sideFiles?: Record<string, string>;
  readonly peek: { readonly nativeId?: string };
  readonly items: object[];
}

const SUFFIX = ".expected.json";
const NAMES = readdirSync("fixtures", { recursive: true, encoding: "utf8" });
const FIXTURES = NAMES.filter((name) => name.endsWith(SUFFIX)).flatMap((name) => {
  const stem = name.slice(0, -SUFFIX.length);
  const file = NAMES.find((each) => ["jsonl", "json", "sql"].some((extension) => each === `${stem}.${extension}`));
  const read = (each: string): string => readFileSync(join("fixtures", each), "utf8");
  return file ? [{ name: stem, text: read(file), ...(JSON.parse(read(name)) as Expected) }] : [];
});

describe.each(FIXTURES)("$name", ({ text, path, sideFiles = {}, peek, items }) => {
  // A database is SQL text here, with a statement on each line, and holds many sessions.
  const isDatabase = path.endsWith(".db");
  if (isDatabase) beforeEach(({ skip }) => skip(!hasSqlite(), "needs node:sqlite"));

  function layOut(content: string | Uint8Array) {
    const system = new MemorySystem();
    for (const [side, sideText] of Object.entries(sideFiles)) system.addFile(side, sideText, system.now() - 1000);
    const added = system.addFile(path, content);
    const file = (isDatabase && peek.nativeId) || added;
    return { system, file, options: { system, thinking: true, processes: false } };
  }

  it("shows its row and its items", async () => {
    const { system, file, options } = layOut(text);
    expect(await value(peekSession(file, { ...options, answer: true }))).toMatchObject(peek);
    const read = await wholeRead(file, options);
    expect(read).toMatchObject(items);
    expect(new Set(read.map(({ id }) => id)).size).toBe(read.length);
    expect(system.openFiles).toBe(0);
  });

  it("shows the same with a byte order mark, CRLF and blank lines", async () => {
    const { file, options } = layOut(`\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`);
    expect(await value(peekSession(file, options))).toMatchObject({
      state: (await value(peekSession(file, layOut(text).options))).state,
    });
    expect(await wholeRead(file, options)).toMatchObject(items);
  });

  it("gives the same items backwards and in pages", async () => {
    const { file, options } = layOut(text);
    const whole = await wholeRead(file, options);
    for (let last = 1; last <= whole.length + 1; last++) {
      expect((await value(readConversation(file, { ...options, last }))).items).toEqual(whole.slice(-last));
    }
    const follower = new Follower(file, { ...options, limit: 1 });
    await follower.catchUp();
    expect(follower.items).toEqual(whole);
  });

  // Fails for a word that the decoder adds or joins, which the search's sieve must then be told about.
  it("is found by a search for all that it says", async () => {
    const { file, options } = layOut(text);
    const { nativeId, title } = await value(peekSession(file, options));
    const items = await wholeRead(file, options);
    const wordsOf = (texts: (string | null)[]) => texts.flatMap((each) => each?.split(/[\s…]+/) ?? []).filter(Boolean);
    const tools = items.filter((item) => item.kind === "tool");
    const said = wordsOf([title, ...items.map((item) => (item.kind === "message" ? item.text : null))]);
    const searches = [
      ...[...new Set(said)].map((word) => ({ phrases: [word] })),
      ...tools
        .map(({ output }) => ({ phrases: wordsOf([output]), inTools: true }))
        .filter(({ phrases }) => phrases.length),
      ...tools.flatMap((tool) => tool.edited.map((edited) => ({ phrases: [], edited }))),
    ];
    for (const { phrases, ...wanted } of searches) {
      const { rows } = await value(searchSessions(phrases, { ...options, ...wanted }));
      expect(
        rows.map((row) => row.nativeId),
        String(phrases),
      ).toContain(nativeId);
    }
  });

  it.runIf(path.endsWith(".jsonl") || isDatabase)("obeys the law at the middle and the end of every line", async () => {
    const { system, file, options } = layOut("");
    const follower = new Follower(file, options);
    for (const line of text.split(/(?<=\n)/)) {
      const middle = line.indexOf('"', line.length / 2);
      for (const part of [line.slice(0, middle), line.slice(middle)]) {
        system.append(path, part);
        // Until the header is whole there is no session.
        const whole = await readConversation(file, options);
        if (whole.isErr()) continue;
        await follower.catchUp();
        expect(follower.items).toEqual(whole.value.items);
      }
    }
    expect(follower.items).toMatchObject(items);
  });
});
