import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { listLogs } from "../../../src/handoff";
import { Sandbox } from "../../handoff/support/sandbox";
import {
  ANSWERING,
  expectStubbornGone,
  installCodex,
  STUBBORN,
  untilStubbornRuns,
  withPrompt,
} from "../../handoff/support/stand-ins";

const LAUNCH = JSON.stringify({ role: "dev", prompt: "ask", inputs: { topic: "ports" }, host: "codex" });

interface Served {
  readonly child: ChildProcess;
  readonly url: string;
  launch(more?: RequestInit): Promise<Response>;
}

async function serve(box: Sandbox): Promise<Served> {
  withPrompt(box);
  const child = box.start(["serve", "--port", "0"]);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const url: string = (await lines.next()).value;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const headers = { authorization: (await lines.next()).value.replace("Bearer token:", "Bearer") };
  return {
    child,
    url,
    launch: (more) => fetch(`${url}/api/v1/workspace/launch`, { method: "POST", headers, body: LAUNCH, ...more }),
  };
}

test("the guards are on, over a real socket", async () => {
  const { url, launch } = await serve(new Sandbox());
  expect((await launch()).status).toBe(200);
  expect((await launch({ headers: {} })).status).toBe(401);
  expect((await launch({ body: LAUNCH.padEnd(5_000_000) })).status).toBe(413);
  const [response] = (await once(get(url, { headers: { host: "rebound.example" } }), "response")) as IncomingMessage[];
  expect(response?.resume().statusCode).toBe(403);
});

test("an empty token, or a port that is taken, stops it with one line", async () => {
  const box = new Sandbox();
  const { url } = await serve(box);
  expect(await box.run(["serve", "--port", new URL(url).port])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/in use.*\n$/),
  });
  box.env.SITREP_TOKEN = "";
  expect(await box.run(["serve", "--port", "0"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is empty\n$/),
  });
});

test("a turn outlives a client that hangs up, and is logged", async () => {
  const [box, hangUp] = [new Sandbox(), new AbortController()];
  const waitForGo = `const fs = require("fs"); fs.writeFileSync("started", "");
    const timer = setInterval(() => { if (fs.existsSync("go")) { clearInterval(timer); ${ANSWERING} } }, 20);`;
  installCodex(box, waitForGo);
  const response = (await serve(box)).launch({ signal: hangUp.signal });
  await expect.poll(() => existsSync(box.path("project/started")), { timeout: 30_000 }).toBe(true);
  hangUp.abort();
  await expect(response).rejects.toThrow("aborted");
  box.write("project/go", "");
  await expect
    .poll(() => listLogs(box).unwrapOr(null), { timeout: 30_000 })
    .toMatchObject({ items: [{ last: "host.turn" }] });
});

test("shutdown ends a running turn, puts its task in the inbox, and tells the client", async () => {
  const box = new Sandbox();
  installCodex(box, STUBBORN);
  const { child, launch } = await serve(box);
  const [response, exit] = [launch(), once(child, "exit")];
  await untilStubbornRuns(box);
  child.kill("SIGTERM");
  expect(await (await response).json()).toMatchObject({ reason: "aborted", handoff: expect.any(String) });
  expect(await exit).toEqual([0, null]);
  await expectStubbornGone(box);
});
