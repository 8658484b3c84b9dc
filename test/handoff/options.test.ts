import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "neverthrow";
import { describe, expect, test } from "vitest";
import * as handoff from "../../src/handoff";
import { run } from "../support/command";
import { ENVELOPES, jsonLines } from "./support/envelopes";
import { REPOSITORY, Sandbox } from "./support/sandbox";
import { installCodex, replaying, withPrompt } from "./support/stand-ins";

type Outcome = Result<unknown, handoff.Failure<string>>;
type Call = (...args: unknown[]) => Outcome | PromiseLike<Outcome>;

const ID = "20270101T000000000Z-00000000";
const { renderTemplate, skillSection, ...others } = handoff;
const CALLS = Object.entries(others) as [string, Call][];
const FIRST: Readonly<Record<string, string>> = {
  detectHost: "pi",
  resolveSkill: "care",
  readInbox: ID,
  forgetInbox: ID,
  readLog: ID,
  forgetLog: ID,
};
const unreadable = new Proxy({}, { get: fail, ownKeys: fail });
const ODD_VALUES = [null, 7, 7n, Symbol("odd"), [], Object.create(null), unreadable];

function fail(): never {
  throw new Error("no access");
}

/** One object that suits every call. */
function everyOption(box: Sandbox): handoff.LaunchOptions & handoff.HandlerOptions & Record<string, unknown> {
  installCodex(box, "");
  const runner = replaying({ stdout: jsonLines(ENVELOPES.codex.good) });
  return { ...withPrompt(box), host: "codex", runner, task: "t", body: "b", olderThanSeconds: 0, token: "t", limit: 1 };
}

describe.each(CALLS)("%s", (name, call) => {
  const callWith = async (options: unknown): Promise<handoff.Failure<string> | null> => {
    const outcome = await (name in FIRST ? call(FIRST[name], options) : call(options));
    return outcome.isErr() ? outcome.error : null;
  };

  test("takes the options of its siblings", async () => {
    expect((await callWith(everyOption(new Sandbox())))?.reason).toBe(FIRST[name] === ID ? "not-found" : undefined);
  });

  test.each<[string, unknown]>([
    ["state_dir", "/elsewhere"],
    ["stateDir", new URL("file:///elsewhere")],
    ["stateDir", ""],
    ["env", { HOME: 1 }],
    ["env", new Map()],
    ["skillsRoots", "one"],
    ["limit", -1],
    ["limit", 1.5],
    ["maxDrives", Number.NaN],
    ["allowTools", "false"],
    ["signal", new AbortController()],
    ["timeoutSeconds", null],
    ["resume", "--yolo"],
    ["allowedHosts", "example.test"],
  ])("names %s: %o, and does nothing", async (key, value) => {
    const box = new Sandbox();
    expect(await callWith({ ...everyOption(box), [key]: value })).toMatchObject({
      reason: "invalid-options",
      message: expect.stringContaining(key),
    });
    expect(existsSync(box.state)).toBe(false);
  });

  test("refuses what is no argument of its own", async () => {
    const { options } = new Sandbox();
    for (const value of [null, 7, "text", [], unreadable])
      expect((await callWith(value))?.reason).toBe("invalid-options");
    for (const value of name in FIRST ? [undefined, ...ODD_VALUES] : []) {
      expect((await call(value, options))._unsafeUnwrapErr().reason).toMatch(/^invalid-(id|options)$/);
    }
  });
});

test.each(CALLS.filter(([name]) => /^(drive|launch|write|prune|render|inspect)/.test(name)))(
  "%s needs its options",
  async (_, call) => {
    expect((await call())._unsafeUnwrapErr().reason).toBe("invalid-options");
    expect((await call(new Sandbox().options))._unsafeUnwrapErr().reason).toMatch(/^invalid-(id|options)$/);
  },
);

test("a fault in a prompt's names, its inputs or the token keeps its own reason", async () => {
  const options = everyOption(new Sandbox());
  const role = { ...options, role: 7 } as never;
  const inputs = { ...options, inputs: new Map() } as never;
  expect((await handoff.inspectPrompt(role))._unsafeUnwrapErr().reason).toBe("invalid-id");
  expect((await handoff.renderPrompt(inputs))._unsafeUnwrapErr().reason).toBe("bad-inputs");
  expect(handoff.createHandler({ token: 7 } as never)._unsafeUnwrapErr().reason).toBe("invalid-token");
  expect((await handoff.launch(inputs))._unsafeUnwrapErr().launch).toMatchObject({
    id: null,
    host: "codex",
    cli_present: true,
    error_kind: "render-error",
    reason: "bad-inputs",
  });
});

test("the calls without options take any value without throwing", () => {
  for (const value of [undefined, ...ODD_VALUES]) {
    expect(renderTemplate(value)._unsafeUnwrapErr().reason).toBe("invalid-options");
    expect(skillSection(value)).toMatch(/^> Skill context: not a result/);
  }
  expect(renderTemplate("text", unreadable)._unsafeUnwrapErr().reason).toBe("bad-inputs");
});

test("a handler keeps the options of one launch from its requests", async () => {
  const box = new Sandbox();
  const handler = handoff.createHandler(everyOption(box))._unsafeUnwrap();
  const init = { method: "POST", headers: { authorization: "Bearer t" }, body: '{"role":"dev","prompt":"ask"}' };
  const response = await handler(new Request("http://localhost/api/v1/workspace/render", init));
  expect(await response.json()).toMatchObject({ reason: "missing-input" });
  expect((await handler(undefined as never)).status).toBe(500);
});

test("a working folder that is gone is a system-error", async () => {
  const box = new Sandbox();
  const script = `const { launch } = require(${JSON.stringify(join(REPOSITORY, "dist/handoff.js"))});
    fs.mkdirSync("gone"); process.chdir("gone"); fs.rmdirSync("../gone");
    launch({ host: "cursor", role: "developer", prompt: "explain-error", inputs: { error: "e" } })
      .then(({ error }) => console.log(error.reason, error.launch.host));`;
  const ran = await run(process.execPath, ["-e", script], { cwd: box.project, env: box.env });
  expect(ran).toMatchObject({ code: 0, stdout: "system-error cursor\n" });
});
