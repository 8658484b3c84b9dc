import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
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
  readonly authorization: string;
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
    ...headers,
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

const LARGE = 5_000_000;

test.each([
  [`content-length: ${LARGE}`, "", ""],
  ["transfer-encoding: chunked", `${LARGE.toString(16)}\r\n`, "\r\n0\r\n\r\n"],
])("the connection serves the next request after a slow body with %s is refused", async (framing, before, after) => {
  const { url, authorization } = await serve(new Sandbox());
  const head = (route: string, last: string): string =>
    `${route.replace(" ", " /api/v1/workspace/")} HTTP/1.1\r\nhost: localhost\r\nauthorization: ${authorization}\r\n${last}\r\n\r\n`;
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  const replies = text(socket);
  socket.write(head("POST render", framing) + before + " ".repeat(LARGE - 1));
  await sleep(800);
  socket.write(` ${after}${head("GET hosts", "connection: close")}`);
  expect((await replies).match(/HTTP\/1.1 \d+/g)).toEqual(["HTTP/1.1 413", "HTTP/1.1 200"]);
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
    .poll(() => listLogs(box.options).unwrapOr(null), { timeout: 30_000 })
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
