// Every hand-off function, in process, beside an inbox and a log of each size.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { ok } from "neverthrow";
import * as handoff from "../../dist/handoff.mjs";
import { ANSWER } from "./commands.mjs";
import { median, table } from "./measure.mjs";

const PROMPT = { role: "developer", prompt: "explain-error", inputs: { error: "FILLED" } };
const TEMPLATE = "---\ninputs:\n  - name: a\n---\n{{a}}";

async function callsFor(size, home) {
  const world = { env: { HOME: home, PATH: "" }, stateDir: `${home}/state`, cwd: home };
  const { id, handoff: path } = (await handoff.launch({ ...world, ...PROMPT, host: "cursor" }))._unsafeUnwrap();
  for (let n = 1; n < size; n++) {
    const other = id.replace(/.{8}$/, String(n).padStart(8, "0"));
    copyFileSync(path, path.replace(id, other));
    copyFileSync(`${home}/state/log/${id}.jsonl`, `${home}/state/log/${other}.jsonl`);
  }
  const skill = await handoff.resolveSkill("evidence-first", world);
  const handler = handoff.createHandler({ ...world, token: "t" })._unsafeUnwrap();
  const request = () =>
    new Request("http://localhost/api/v1/workspace/render", {
      method: "POST",
      headers: { authorization: "Bearer t" },
      body: JSON.stringify(PROMPT),
    });
  const runner = async () => ok({ exit: 0, stdout: ANSWER, stderr: "" });
  const write = () => handoff.writeInbox({ ...world, role: "r", task: "t", body: "b" });
  const aDay = { ...world, olderThanSeconds: 86_400 };
  return {
    renderTemplate: [() => handoff.renderTemplate(TEMPLATE, { a: "b" }), ({ rendered }) => rendered === "b"],
    renderPrompt: [() => handoff.renderPrompt(PROMPT), ({ rendered }) => rendered.includes("FILLED")],
    inspectPrompt: [() => handoff.inspectPrompt(PROMPT), ({ inputs }) => inputs.length > 0],
    resolveSkill: [() => handoff.resolveSkill("evidence-first", world), ({ body }) => body],
    skillSection: [() => ok(handoff.skillSection(skill)), (text) => text.startsWith("## Skill")],
    detectHost: [() => handoff.detectHost("codex", world), ({ known }) => known],
    listHosts: [() => handoff.listHosts(world), (hosts) => hosts.length === 9],
    drive: [() => handoff.drive({ ...world, host: "codex", prompt: "p", runner }), ({ text }) => text === "ANSWER"],
    createHandler: [async () => ok(await (await handler(request())).text()), (body) => body.includes("FILLED")],
    readInbox: [() => handoff.readInbox(id, world), ({ body }) => body.includes("FILLED")],
    readLog: [() => handoff.readLog(id, world), ({ entries }) => entries.length === 2],
    listInbox: [() => handoff.listInbox(world), ({ items }) => items.length === size],
    listLogs: [() => handoff.listLogs(world), ({ items }) => items.length === size],
    pruneInbox: [() => handoff.pruneInbox(aDay), ({ pruned }) => pruned === 0],
    pruneLogs: [() => handoff.pruneLogs(aDay), ({ pruned }) => pruned === 0],
    "writeInbox`, then `forgetInbox": [
      () => write().andThen((item) => handoff.forgetInbox(item.id, world)),
      ({ copy }) => copy === null,
    ],
    launch: [() => handoff.launch({ ...world, ...PROMPT, host: "cursor" }), (record) => record.handoff],
  };
}

export async function handoffFunctions({ sizes, newHome }) {
  const row = table("Hand-off in process, by the number of stored launches", [
    "Call",
    ...sizes.map((size) => `${size.toLocaleString("en")}: ms`),
  ]);
  const columns = [];
  for (const size of sizes) columns.push(await callsFor(size, newHome().path));
  for (const name of Object.keys(columns[0])) {
    const times = columns.map(() => []);
    for (let round = 0; round < 5; round++) {
      for (const [at, calls] of columns.entries()) {
        const [call, isRight] = calls[name];
        const started = performance.now();
        const result = await call();
        times[at].push(performance.now() - started);
        assert.ok(isRight(result._unsafeUnwrap()), name);
      }
    }
    row(`\`${name}\``, ...times.map(median));
  }
}
