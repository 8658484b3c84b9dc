import { Hono } from "hono";
import { ok } from "neverthrow";
import { expect, test } from "vitest";
import { createHandler, type HandlerOptions, type Launch, type Runner } from "../../src/handoff";
import { MIB } from "../../src/system/limits";
import { ANSWER, ENVELOPES, jsonLines } from "./support/envelopes";
import { Sandbox } from "./support/sandbox";
import { installCodex, replaying, withPrompt } from "./support/stand-ins";

const ASK = { role: "dev", prompt: "ask", inputs: { topic: "ports" } };
const LAUNCH = { ...ASK, host: "codex" };
const GOOD = { exit: 0, stdout: jsonLines(ENVELOPES.codex.good), stderr: "" };

type Call = (
  route: string,
  body?: unknown,
  headers?: Record<string, string>,
) => Promise<[status: number, body: Launch]>;

function serve(more: HandlerOptions = {}, box = new Sandbox()): Call {
  installCodex(box, "");
  const { root, cwd, env } = withPrompt(box);
  const handler = createHandler({ root, cwd, env, token: "secret", ...more })._unsafeUnwrap();
  return async (route, body, headers) => {
    const request = new Request(`http://127.0.0.1:7423/api/v1/workspace/${route}`, {
      headers: { authorization: "Bearer secret", ...headers },
      ...(body !== undefined && { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) }),
    });
    const response = await handler(request);
    return [response.status, (await response.json()) as Launch];
  };
}

test.each([undefined, "", "  ", "two words"])("the token %j is refused", (token) => {
  expect(createHandler({ token })._unsafeUnwrapErr().reason).toBe("invalid-token");
});

test.each<[Record<string, string>, number]>([
  [{ authorization: "" }, 401],
  [{ authorization: "Bearer secret2" }, 401],
  [{ authorization: "secret" }, 401],
  [{ authorization: "bearer secret" }, 200],
  [{ host: "rebound.example:7423" }, 403],
  [{ host: "127.0.0.1.rebound.example" }, 403],
  [{ host: "localhost:7423" }, 200],
  [{ host: "Desk.Internal" }, 200],
  [{ origin: "https://other.example" }, 403],
  [{ origin: "http://127.0.0.1:3000" }, 403],
  [{ origin: "null" }, 403],
  [{ origin: "http://127.0.0.1:7423" }, 200],
  [{ origin: "https://app.example" }, 200],
])("the headers %o get %i, whatever the URL holds", async (headers, status) => {
  const call = serve({ allowedHosts: ["desk.internal"], allowedOrigins: ["https://app.example"] });
  expect((await call("hosts?token=secret", undefined, headers))[0]).toBe(status);
});

test.each<[string, unknown, number, string]>([
  ["render", "{not json", 400, "bad-body"],
  ["render", { ...ASK, inputs: [] }, 400, "bad-body"],
  ["render", { ...ASK, inputs: {} }, 400, "missing-input"],
  ["render", { ...ASK, role: "../dev" }, 400, "invalid-id"],
  ["render", { ...ASK, prompt: "absent" }, 400, "not-found"],
  ["inbox", { role: "r", task: "t", prompt: " " }, 400, "empty-prompt"],
  ["launch", ASK, 400, "bad-body"],
  ["launch", { ...ASK, host: { length: { toString: 1 } } }, 400, "bad-body"],
  ["launch", { ...LAUNCH, inputs: {} }, 400, "missing-input"],
  ["inbox/..%2Fnotes", undefined, 400, "invalid-id"],
  ["log/20270101T000000000Z-00000000", undefined, 404, "not-found"],
  ["elsewhere", undefined, 404, "no-route"],
])("%s with %j is %i %s", async (route, body, status, reason) => {
  expect(await serve()(route, body)).toMatchObject([status, { reason, error: expect.any(String) }]);
});

test("a body of 4 MiB is taken, and one byte more gets 413", async () => {
  const [call, body] = [serve(), JSON.stringify(ASK)];
  expect(await call("render", body.padEnd(4 * MIB))).toEqual([
    200,
    { rendered: "About ports.\nExtra: \n", skill_hint: "care" },
  ]);
  expect((await call("render", body.padEnd(4 * MIB + 1)))[0]).toBe(413);
});

test("an inbox item and a log can be read back", async () => {
  const call = serve({ runner: replaying(GOOD) });
  const [, item] = await call("inbox", { role: "r", task: "t", prompt: "p", skill_hint: "care" });
  expect(await call(`inbox/${item.id}`)).toMatchObject([
    200,
    { task: "t", body: expect.stringContaining("THE SKILL'S BODY") },
  ]);
  const [status, { id, turn }] = await call("launch", LAUNCH);
  expect([status, turn?.text]).toEqual([200, ANSWER]);
  expect(await call(`log/${id}`)).toMatchObject([
    200,
    { entries: [{ kind: "launcher.input" }, { kind: "host.turn" }] },
  ]);
});

test("a request cannot set the folder, the tools or the roots", async () => {
  const [box, runner] = [new Sandbox(), replaying(GOOD)];
  const wishes = { cwd: box.home, allowTools: true, allow_tools: true, root: "/", env: {}, resume: "x", stateDir: "/" };
  expect((await serve({ runner }, box)("launch", { ...LAUNCH, ...wishes }))[0]).toBe(200);
  expect(runner.requests).toMatchObject([{ cwd: box.project, args: expect.arrayContaining(["read-only"]) }]);
});

test("a turn that timed out is 202, one that failed 200, and a failed write 500", async () => {
  const hanging: Runner = ({ signal }) =>
    new Promise((done) => signal.addEventListener("abort", () => done(ok({ ...GOOD, stdout: "" }))));
  const inInbox = { driven: false, handoff: expect.any(String) };
  expect(await serve({ runner: hanging, timeoutSeconds: 0.01 })("launch", LAUNCH)).toMatchObject([202, inInbox]);
  expect(await serve({ runner: replaying({ exit: 1 }) })("launch", LAUNCH)).toMatchObject([200, inInbox]);
  const stateDir = new Sandbox().write("a-file", "");
  expect(await serve({ stateDir })("launch", LAUNCH)).toMatchObject([500, { reason: "write-failed" }]);
});

test("a fifth turn at once gets 429, while a hand-off still passes", async () => {
  const waiting: (() => void)[] = [];
  const call = serve({ runner: () => new Promise((done) => waiting.push(() => done(ok(GOOD)))) });
  for (const _round of [1, 2]) {
    const running = Array.from({ length: 4 }, () => call("launch", LAUNCH));
    await expect.poll(() => waiting.length, { timeout: 30_000 }).toBe(4);
    expect(await call("launch", LAUNCH)).toMatchObject([429, { reason: "busy" }]);
    expect((await call("launch", { ...LAUNCH, host: "cursor" }))[0]).toBe(200);
    for (const release of waiting.splice(0)) release();
    expect((await Promise.all(running)).map(([status]) => status)).toEqual([200, 200, 200, 200]);
  }
});

test("the handler can be mounted in another app, guards and all", async () => {
  const app = new Hono().mount("/agents", createHandler({ token: "secret" })._unsafeUnwrap());
  const get = async (authorization: string): Promise<Response> =>
    app.request("/agents/api/v1/workspace/hosts", { headers: { authorization } });
  expect([(await get("Bearer secret")).status, (await get("")).status]).toEqual([200, 401]);
});
