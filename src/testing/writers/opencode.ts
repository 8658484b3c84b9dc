// OpenCode and Kilo keep rows, so their file is SQL, one statement to a line. A later step rewrites an earlier row.
import type { BuiltFile } from "../script";
import { DEFAULT_TOKENS, type FullScript, play, textBlocks, type Writer } from "./writer";

type Value = string | number | object | null;
type Call = { readonly id: string; readonly name: string; readonly input: object; output?: string };

/** A row to write. One with the same `id` is changed in place. */
interface Write {
  readonly table: string;
  readonly row: Readonly<Record<string, Value>>;
}

/** A response, as it stands. */
interface Reply {
  readonly id: string;
  readonly blocks: readonly object[];
  readonly calls: readonly Call[];
  readonly tokens: number;
  readonly finish?: string | undefined;
  readonly error?: { readonly isAbort: boolean; readonly message: string };
}

/** The rows of one version. */
interface Version {
  readonly sessions: string;
  readonly schema: readonly string[];
  user(id: string, text: string): Write[];
  reply(reply: Reply): Write[];
  idle(id: string, outcome: string, message?: string): Write[];
}

const TIMES = "time_created integer, time_updated integer";
const SESSION = `id text PRIMARY KEY, parent_id text, directory text, title text, revert text, ${TIMES}`;
const MESSAGE = `id text PRIMARY KEY, session_id text, ${TIMES}, data text`;

/** Version 2 of OpenCode. */
export const writeOpenCode: Writer = (script) => [database("opencode", script, version2(script))];

/** Kilo has the rows of OpenCode's version 1. */
export const writeKilo: Writer = (script) => [database("kilo", script, version1(script))];

function database(name: string, { id, cwd, title, steps, at }: FullScript, version: Version): BuiltFile {
  let count = 0;
  const nextId = (): string => `msg_${id}_${String(++count).padStart(6, "0")}`;
  const empty = (): Reply => ({ id: nextId(), blocks: [], calls: [], tokens: 0 });
  /** The response whose calls still run. */
  let open: Reply | null = null;
  const write = (reply: Reply): Write[] => {
    open = reply.finish || reply.error ? null : reply;
    return version.reply(reply);
  };
  const stop = (outcome: string, message: string): Write[] => [
    ...write({ ...(open ?? empty()), error: { isAbort: outcome === "interrupted", message } }),
    ...version.idle(nextId(), outcome, message),
  ];
  const writes = play(steps, {
    user(text) {
      open = null;
      return version.user(nextId(), text);
    },
    reply(text, thinking, tokens) {
      const blocks = [...(thinking ? [{ type: "reasoning", text: thinking }] : []), ...textBlocks(text)];
      return [...write({ ...empty(), blocks, tokens, finish: "stop" }), ...version.idle(nextId(), "succeeded")];
    },
    call: (calls) => write({ ...empty(), calls, tokens: DEFAULT_TOKENS }),
    result(callId, _name, output) {
      if (!open) return [];
      const calls = open.calls.map((call) => (call.id === callId ? { ...call, output } : call));
      const isDone = calls.every((call) => call.output !== undefined);
      return write({ ...open, calls, finish: isDone ? "tool-calls" : undefined });
    },
    interrupted: () => stop("interrupted", "Aborted"),
    failed: (error) => stop("failed", error),
  }) as Write[];
  const session: Write = { table: version.sessions, row: { id, directory: cwd, title: title ?? null } };
  const times = { time_created: Date.parse(at), time_updated: Date.parse(at) };
  const lines = [
    ...version.schema.map((table) => `CREATE TABLE IF NOT EXISTS ${table};`),
    ...[session, ...writes].map(({ table, row }) => upsert(table, { ...row, ...times })),
  ];
  return { path: `.local/share/${name}/${name}.db`, text: `${lines.join("\n")}\n` };
}

function version1(script: FullScript): Version {
  const created = Date.parse(script.at);
  const message = (id: string, data: object, parts: readonly object[]): Write[] => [
    { table: "message", row: { id, session_id: script.id, data } },
    ...parts.map((part, n) => ({
      table: "part",
      row: { id: `${id}_${String(n).padStart(4, "0")}`, session_id: script.id, message_id: id, data: part },
    })),
  ];
  return {
    sessions: "session",
    schema: [`session (${SESSION})`, `message (${MESSAGE})`, `part (${MESSAGE}, message_id text)`],
    user: (id, text) => message(id, { role: "user", time: { created } }, textBlocks(text)),
    reply(reply) {
      const name = reply.error?.isAbort ? "MessageAbortedError" : "APIError";
      const error = reply.error && { name, data: { message: reply.error.message } };
      const tools = reply.calls.map(({ id, name: tool, input, output }) => ({
        ...{ type: "tool", tool, callID: id },
        state: { status: statusOf(output), input, output, metadata: {} },
      }));
      const data = { role: "assistant", modelID: script.model, providerID: "acme", ...common(reply, created), error };
      return message(reply.id, data, [...reply.blocks, ...tools]);
    },
    idle: () => [],
  };
}

function version2(script: FullScript): Version {
  const created = Date.parse(script.at);
  const message = (id: string, type: string, data: object): Write[] => [
    {
      table: "session_message",
      row: { id, session_id: script.id, type, seq: Number(id.slice(-6)), data: { time: { created }, ...data } },
    },
  ];
  return {
    sessions: "session_v2",
    schema: [
      `session_v2 (${SESSION}, fork_session_id text, time_suspended integer)`,
      `session_message (${MESSAGE}, type text, seq integer)`,
    ],
    user: (id, text) => message(id, "user", { text }),
    reply(reply) {
      const type = reply.error?.isAbort ? "aborted" : "provider.internal";
      const tools = reply.calls.map(({ id, name, input, output }) => ({
        ...{ type: "tool", name, id },
        state: { status: statusOf(output), input, content: output === undefined ? undefined : textBlocks(output) },
      }));
      return message(reply.id, "assistant", {
        ...common(reply, created),
        model: { id: script.model, providerID: "acme" },
        content: [...reply.blocks, ...tools],
        error: reply.error && { type, message: reply.error.message },
      });
    },
    idle: (id, outcome, text) => message(id, "idle", { outcome, error: text && { message: text } }),
  };
}

function common({ finish, error, tokens }: Reply, created: number): object {
  return {
    time: { created, completed: finish || error ? created : undefined },
    finish,
    tokens: { input: tokens, output: 0, reasoning: 0, cache: { read: 0, write: 0 } },
  };
}

function statusOf(output: string | undefined): string {
  return output === undefined ? "running" : "completed";
}

function upsert(table: string, row: Write["row"]): string {
  const columns = Object.keys(row);
  const changes = columns.map((column) => `${column} = excluded.${column}`).join(", ");
  const values = Object.values(row).map(literal).join(", ");
  return `INSERT INTO ${table} (${columns.join(", ")}) VALUES (${values}) ON CONFLICT (id) DO UPDATE SET ${changes};`;
}

function literal(value: Value): string {
  if (value === null || typeof value === "number") return String(value);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return `'${text.replaceAll("'", "''").replace(/[\0\n]/g, (control) => `' || char(${control.charCodeAt(0)}) || '`)}'`;
}
