import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { certifyStore } from "../../src/index";
import { buildRecord } from "../../src/testing";
import { abortAtFirstPause, built, reason, value } from "../support/calls";
import { altered, inMemory, WORLDS, type World } from "../support/world";

const ID = "20270101T120000-abcdef";
const STORE = ".pi/agent/meta-sessions";
const FILE = `${STORE}/${ID}.meta.json`;
const HEALTHY = JSON.parse(buildRecord({ gardenId: ID, nativeSessionId: "now" }).text);
const SHA = createHash("sha256").update("본문").digest("hex");
const chapter = { nativeSessionId: "before", transcriptPath: null, model: null, startedAt: "a", endedAt: "b" };
const outline = { body: "본문", sha: SHA, forNativeSessionId: "now", writtenAt: "a" };
const renewing = {
  from: "now",
  to: "next",
  token: "0".repeat(32),
  outlineSha: SHA,
  outline: "본문",
  owner: { pid: 2, startKey: "k" },
  startedAt: "a",
};
const RENEWED = { chapters: [chapter], outline, renewing };

const certify = ({ system }: World) => value(certifyStore({ system }));

async function faultOf(content: string | Uint8Array): Promise<string | undefined> {
  const world = inMemory();
  world.files.addFile(FILE, content);
  const certified = await certify(world);
  // The build checks records with generated code, which must agree with the schema.
  expect(await value(built.certifyStore({ system: world.system }))).toEqual(certified);
  const [defect] = certified.defects;
  return defect && `${defect.reason}: ${defect.message}`;
}

describe("a record", () => {
  it.each<[string, object]>([
    ...["claude-code", "antigravity", "codex", "copilot", "omp", "pi-durable", "openclaw"].map(
      (backend): [string, object] => [backend, { backend }],
    ),
    ["a relative cwd, a blank id and dates that are none", { cwd: "x", nativeSessionId: " ", createdAt: "?" }],
    ["a null incarnation", { attachIncarnation: null }],
    ["an incarnation", { attachIncarnation: "a".repeat(32) }],
    ["chapters with their outline", { chapters: [chapter], outline }],
    ["a renewal with no successor yet", { renewing: { ...renewing, to: null } }],
    ["all three renewal keys", RENEWED],
  ])("passes with %s", async (_, change) => {
    expect(await faultOf(JSON.stringify({ ...HEALTHY, ...change }))).toBeUndefined();
  });

  it.each<[object, string]>([
    [{ schemaVersion: "3" }, "schemaVersion must be 3"],
    [{ backend: "gemini" }, "backend must be claude-code or antigravity"],
    [{ gardenId: `${ID}\n` }, "gardenId is malformed"],
    [{ gardenId: `x${ID}` }, "gardenId is malformed"],
    [{ model: undefined }, "model must be of type string"],
    [{ transcriptPath: "" }, "transcriptPath is empty"],
    [{ cwd: { length: { toString: 1 } } }, "an object stands where a text or a list must be"],
    [{ extra: 1 }, "the record has the unknown key extra"],
    [{ attachIncarnation: "a".repeat(33) }, "attachIncarnation is malformed"],
    [{ chapters: [], outline }, "chapters is empty"],
    [{ chapters: [{ ...chapter, extra: 1 }], outline }, "chapters.0 has the unknown key extra"],
    [{ outline: null }, "outline must be of type object"],
    [{ chapters: [chapter] }, "chapters and outline must come together"],
    [{ outline }, "chapters and outline must come together"],
    [{ renewing, backend: "omp" }, "chapters, outline and renewing need backend pi"],
    [{ ...RENEWED, outline: { ...outline, body: "other" } }, "outline.sha does not match"],
    [{ ...RENEWED, outline: { ...outline, forNativeSessionId: "before" } }, "outline is for another session"],
    [{ renewing: { ...renewing, from: "before" } }, "renewing.from is another session"],
    [{ renewing: { ...renewing, outline: "other" } }, "renewing.outlineSha does not match"],
    [{ renewing: { ...renewing, owner: { pid: 1, startKey: "k" } } }, "renewing.owner.pid is empty or too small"],
    [{ ...RENEWED, renewing: { ...renewing, to: "before" } }, "a native id is claimed twice"],
  ])("is invalid with %j", async (change, message) => {
    expect(await faultOf(JSON.stringify({ ...HEALTHY, ...change }))).toContain(`invalid: ${message}`);
  });

  it("is read as its owner reads it: CRLF and bad bytes pass, a byte order mark and __proto__ do not", async () => {
    const text = JSON.stringify({ ...HEALTHY, cwd: "/@" }, null, 2);
    expect(await faultOf(text.replaceAll("\n", "\r\n"))).toBeUndefined();
    expect(await faultOf(Buffer.from(text.replace("@", "\xff"), "latin1"))).toBeUndefined();
    expect(await faultOf(`\uFEFF${text}`)).toBe("invalid: starts with a byte order mark");
    expect(await faultOf(text.replace("{", '{"__proto__":1,'))).toMatch(/^invalid/);
    expect(await faultOf("")).toBe("invalid: not JSON");
  });

  it("has a long unknown key quoted only in part", async () => {
    expect(await faultOf(JSON.stringify({ ...HEALTHY, ["k".repeat(9999)]: 1 }))).toMatch(/ k{80}$/);
  });
});

describe.each(WORLDS)("the store %s", (_, makeWorld) => {
  it("names each defect by the first rule it breaks, and ignores other names", async () => {
    const world = makeWorld();
    const { files } = world;
    const healthy = world.record();
    files.addLink(`${STORE}/a.meta.json`, `${healthy}.meta.json`);
    files.addFifo(`${STORE}/b.meta.json`);
    files.addFolder(`${STORE}/c.meta.json`);
    files.addFile(`${STORE}/d.meta.json`, "{}");
    files.addFile(`${STORE}/e.meta.json`, JSON.stringify(HEALTHY));
    files.addFile(`${FILE}.tmp-1-2`, "{");
    const { citizens, defects, store } = await certify(world);
    expect([citizens.map(({ gardenId }) => gardenId), store]).toEqual([[healthy], world.path(STORE)]);
    expect(defects).toEqual([
      { file: "a.meta.json", reason: "not-regular", message: "not a regular file (symlink)" },
      { file: "b.meta.json", reason: "not-regular", message: "not a regular file (other)" },
      { file: "c.meta.json", reason: "not-regular", message: "not a regular file (directory)" },
      {
        file: "d.meta.json",
        reason: "invalid",
        message: expect.stringMatching(/^schemaVersion must be 3; gardenId [^;]+; backend [^;]+$/),
      },
      { file: "e.meta.json", reason: "misnamed", message: `holds the record of ${ID}` },
    ]);
  });

  it.each(["before", "next", "now"])(
    "drops both holders of the claimed id %s, across backends",
    async (nativeSessionId) => {
      const world = makeWorld();
      world.record({ nativeSessionId: "now", ...RENEWED });
      world.record({ nativeSessionId, backend: "codex" });
      const { citizens, defects } = await certify(world);
      expect(citizens).toEqual([]);
      expect(defects).toMatchObject(
        Array(2).fill({ reason: "duplicate", message: expect.stringContaining(nativeSessionId) }),
      );
    },
  );

  it("is empty when missing, and an error when it cannot be listed", async () => {
    const world = makeWorld();
    expect(await certify(world)).toEqual({ citizens: [], defects: [], store: world.path(STORE) });
    const path = world.files.addFile(STORE, "");
    expect(await certifyStore({ system: world.system })).toMatchObject({
      error: { reason: "store-unreadable", path, message: expect.stringContaining("ENOTDIR") },
    });
  });

  it.each<[Record<string, string>, string]>([
    [{ PI_CODING_AGENT_DIR: "", ENTWURF_META_SESSIONS_DIR: "" }, STORE],
    [{ PI_CODING_AGENT_DIR: "~/pi" }, "pi/meta-sessions"],
    [{ PI_CODING_AGENT_DIR: "~/pi", ENTWURF_META_SESSIONS_DIR: "~bob/x" }, "~bob/x"],
    [{ PI_CODING_AGENT_DIR: "~/.omp/profiles/work/agent" }, STORE],
  ])("is found with %j", async (env, folder) => {
    const world = makeWorld();
    Object.assign(world.env, env);
    expect((await certify(world)).store).toBe(world.path(folder));
  });

  it.each(["link", "fifo"])("never reads a record that became a %s after the listing", async (kind) => {
    const world = makeWorld();
    world.record({ gardenId: ID });
    const list = (folder: string) => {
      const entries = world.system.list(folder);
      if (kind === "link") world.files.addLink(FILE, world.files.addFile("elsewhere", JSON.stringify(HEALTHY)));
      else world.files.addFifo(FILE);
      return entries;
    };
    expect(await value(certifyStore({ system: altered(world.system, { list }) }))).toMatchObject({
      citizens: [],
      defects: [{ reason: "unreadable" }],
    });
  });
});

it("refuses a store with records where links cannot be refused", async () => {
  const world = inMemory();
  const system = altered(world.system, { canRefuseLinks: false });
  world.files.addFolder(STORE);
  expect(await reason(certifyStore({ system }))).toBeNull();
  world.record();
  expect(await certifyStore({ system })).toMatchObject({
    error: { reason: "platform-unsupported", message: expect.stringContaining("O_NOFOLLOW") },
  });
});

it("shares the event loop, and stops at the next pause once aborted", async () => {
  const world = inMemory();
  for (let n = 0; n < 5; n++) world.record();
  expect(await reason(certifyStore({ system: world.system, signal: abortAtFirstPause() }))).toBe("aborted");
  expect(world.system.openFiles).toBe(0);
});
