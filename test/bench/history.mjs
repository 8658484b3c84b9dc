// Search and usage over months of history, beside `grep` and, if $CCUSAGE names it, ccusage.
import assert from "node:assert/strict";
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { MB } from "./home.mjs";
import { inTurn, node, run, table, withPeak } from "./measure.mjs";

const DAY = 86_400_000;
const PLANTED = "zebrafish";
const ABSENT = "middleware";
const SESSIONS = [200, 2000];

/** Each takes a session and a request, and gives its lines in the order of keys that the program writes. */
const FORMATS = {
  "claude-code": {
    path: ({ id }) => `.claude/projects/-app/${id}.jsonl`,
    header: () => [],
    lines({ id: sessionId, cwd }, { id, timestamp, prompt, text, output, tokens }) {
      const line = (name, type, message) => {
        return {
          parentUuid: null,
          isSidechain: false,
          message,
          type,
          uuid: name + id,
          timestamp,
          cwd,
          sessionId,
          version: "2.1.358",
        };
      };
      const block = (name, content, output_tokens) => {
        const usage = {
          input_tokens: 9,
          cache_creation_input_tokens: 900,
          cache_read_input_tokens: 9e4,
          output_tokens,
        };
        return line(name, "assistant", {
          id,
          type: "message",
          role: "assistant",
          model: "claude-opus-4-5",
          content: [content],
          usage,
        });
      };
      return [
        line("p", "user", { role: "user", content: prompt }),
        block("t", { type: "text", text }, 1),
        block("c", { type: "tool_use", id, name: "Bash", input: { command: "npm test" } }, tokens),
        line("r", "user", { role: "user", content: [{ tool_use_id: id, type: "tool_result", content: output }] }),
      ];
    },
  },
  codex: {
    path: ({ id }) => `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`,
    header: ({ id, cwd, timestamp }) => [
      { timestamp, type: "session_meta", payload: { id, timestamp, cwd, cli_version: "0.118.0" } },
      { timestamp, type: "turn_context", payload: { cwd, model: "gpt-5.4" } },
    ],
    lines(_, { id: call_id, index, timestamp, prompt, text, output, tokens }) {
      const usage = (requests) => ({
        input_tokens: 9e4 * requests,
        cached_input_tokens: 8e4 * requests,
        output_tokens: tokens,
        total_tokens: 9e4 * requests + tokens,
      });
      const event = (payload) => ({ timestamp, type: "event_msg", payload });
      const item = (payload) => ({ timestamp, type: "response_item", payload });
      return [
        event({ type: "task_started" }),
        event({ type: "user_message", message: prompt }),
        event({ type: "agent_message", message: text }),
        item({ type: "function_call", name: "exec_command", arguments: '{"cmd":"npm test"}', call_id }),
        item({ type: "function_call_output", call_id, output }),
        event({ type: "token_count", info: { total_token_usage: usage(index + 1), last_token_usage: usage(1) } }),
      ];
    },
  },
  pi: {
    path: ({ id }) => `.pi/agent/sessions/--app--/2026-01-01T00-00-00-000Z_${id}.jsonl`,
    header: ({ id, cwd, timestamp }) => [{ type: "session", version: 3, id, timestamp, cwd }],
    lines(_, { id: toolCallId, index, timestamp, prompt, text, output, tokens }) {
      const usage = {
        input: 9,
        output: tokens,
        cacheRead: 9e4,
        cacheWrite: 900,
        totalTokens: 90_909 + tokens,
        cost: { total: 0.05 },
      };
      const content = [
        { type: "text", text },
        { type: "toolCall", id: toolCallId, name: "bash", arguments: {} },
      ];
      const messages = [
        { role: "user", content: prompt },
        {
          role: "assistant",
          content,
          api: "anthropic-messages",
          provider: "anthropic",
          model: "claude-opus-4-5",
          usage,
        },
        { role: "toolResult", toolCallId, content: [{ type: "text", text: output }] },
      ];
      return messages.map((message, offset) => {
        const number = index * messages.length + offset;
        return { type: "message", id: `e${number}`, parentId: number ? `e${number - 1}` : null, timestamp, message };
      });
    },
  },
};

/** Writes sessions over half a year, half of them Claude Code's, and gives what a reader must find. */
function fill(home, sessions) {
  const truth = { bytes: 0, output: 0, weekOutput: 0, planted: 0 };
  for (let serial = 0; serial < sessions; serial++) {
    const format = FORMATS[["claude-code", "codex", "claude-code", "pi"][serial % 4]];
    const daysAgo = serial % 20 < 1 ? 1 + home.random() * 5 : 8 + home.random() * 170;
    const time = new Date(Date.now() - daysAgo * DAY);
    const id = `${home.hex(8)}-${home.hex(4)}-4${home.hex(3)}-8${home.hex(3)}-${home.hex(12)}`;
    const session = { id, cwd: home.path, timestamp: time.toISOString() };
    const isPlanted = serial % 97 === 0;
    const requests = Array.from({ length: home.skewed(36) }, (_, index) => ({
      ...{ id: `msg_${serial}_${index}`, index, timestamp: session.timestamp, tokens: home.skewed(400) },
      ...{ prompt: isPlanted ? PLANTED : home.prose(80), text: home.prose(400), output: home.prose(3200) },
    }));
    const lines = [...format.header(session), ...requests.flatMap((request) => format.lines(session, request))];
    const path = home.write({
      path: format.path(session),
      text: lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
    });
    utimesSync(path, time, time);
    const output = requests.reduce((sum, { tokens }) => sum + tokens, 0);
    truth.bytes += statSync(path).size;
    truth.output += output;
    if (daysAgo < 7) truth.weekOutput += output;
    if (isPlanted) truth.planted += 1;
  }
  return truth;
}

export function history({ newHome }) {
  for (const sessions of SESSIONS) {
    const home = newHome();
    const truth = fill(home, sessions);
    const sitrep = (...args) => node("../../bin/sitrep.js", ...args, "--json");
    const answer = (argv) => JSON.parse(run(argv, home.path).stdout);
    const folders = [".claude", ".codex", ".pi"].map((name) => join(home.path, name));
    // It exits with 1 when it finds nothing.
    const grep = (word) => ["/bin/sh", "-c", '/usr/bin/grep -ril "$@"; [ $? = 1 ]', "sh", word, ...folders];
    const ccusage = (...args) => process.env.CCUSAGE && [process.env.CCUSAGE, "daily", "--json", "--offline", ...args];

    assert.equal(answer(sitrep("usage", "-a")).total.output, truth.output);
    assert.equal(answer(sitrep("usage")).total.output, truth.weekOutput);
    assert.equal(answer(sitrep("search", PLANTED, "--limit", "999")).rows.length, truth.planted);
    assert.equal(answer(sitrep("search", ABSENT, "--in-tools")).rows.length, 0);
    assert.equal(answer(sitrep("search", "retry_count")).rows.length, 10);

    const title = `History: ${sessions} sessions, ${Math.round(truth.bytes / MB)} MB`;
    const row = table(title, ["Command", "ms", "Peak MB", "Peer", "Its ms", "Times as fast"]);
    const cases = [
      [["usage", "-a"], "ccusage", ccusage()],
      [["usage"], "ccusage", ccusage("--last", "7")],
      [["search", ABSENT, "--in-tools"], "grep -ril", grep(ABSENT)],
      [["search", "kiwi", "--in-tools"], "grep -ril", grep("kiwi")],
      [["search", "retry_count"], "grep -ril, all files", grep(ABSENT)],
    ];
    for (const [args, peerName, peer] of cases) {
      const programs = [sitrep(...args), ...(peer ? [peer] : [])];
      const [ours, theirs] = inTurn(
        programs.map((argv) => () => run(argv, home.path).ms),
        7,
      );
      const { peakMb } = run(withPeak(sitrep(...args)), home.path);
      row(`\`${args.join(" ")}\``, ours.ms, peakMb, peerName, theirs?.ms ?? "-", theirs?.ratio ?? "-");
    }
  }
}
