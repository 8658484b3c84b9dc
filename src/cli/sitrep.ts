import * as map from "./commands/map";
import * as peek from "./commands/peek";
import * as situation from "./commands/situation";
import { type Command, runProgram } from "./program";
import { BACKEND_FLAG, listFlags, mapFlags, READ_FLAGS, ROOT_FLAG, ROW_FLAGS, scopeFlags } from "./selection";

// The commands imported above share nearly all their code, which loads faster as one file than as a dozen parts. Every
// other command is loaded when it is called.
const COMMANDS: readonly Command[] = [
  {
    name: "",
    summary: "the last day's sessions, whoever waits for you first",
    flags: mapFlags("1d", "every row, however few fit the window"),
    examples: ["sitrep"],
    run: map.runOverview,
  },
  {
    name: "map",
    summary: "recent sessions of every harness, found from their files",
    flags: mapFlags("1h", "also finished sessions, quiet for 5 minutes"),
    examples: ["sitrep map -a --since 7d -p billing", "sitrep map --state blocked,stopped --json"],
    run: map.run,
  },
  {
    name: "situation",
    summary: "entwurf's citizens, with the verbs that are open",
    flags: listFlags("1d", "ignore --since", "24"),
    examples: ["sitrep situation --since 2h", "sitrep situation -a -p entwurf --self-id 20260807T081850-678fc0"],
    run: situation.run,
  },
  {
    name: "peek",
    summary: "one session: how it stands, and what it last said",
    operands: ["SELECTOR"],
    flags: {
      messages: { short: "m", value: "N", help: "the last N messages (4)" },
      tools: { short: "t", value: "N", help: "the last N tool calls (5)" },
      chars: { short: "c", value: "N", help: "at most N characters of each (200)" },
      thinking: { help: "also the last thinking block" },
      answer: { help: "only the whole final reply; exit 1 if there is none" },
      ...ROW_FLAGS,
    },
    examples: ["sitrep peek b0ae2b", "sitrep peek b0ae2b --answer", "sitrep peek 019fd93b-050c -m 10 -c 1000"],
    run: peek.run,
  },
  {
    name: "show",
    summary: "a session's whole conversation, as Markdown",
    operands: ["SELECTOR"],
    flags: {
      after: { value: "CURSOR", help: "only what follows this page" },
      limit: { value: "N", help: "at most N items, but a response is never split" },
      last: { value: "N", help: "start at the last N items" },
      thinking: { help: "also the thinking blocks" },
      ...READ_FLAGS,
    },
    examples: ["sitrep show b0ae2b --last 20", "sitrep show b0ae2b > session.md"],
    run: async (args) => (await import("./commands/show")).run(args),
  },
  {
    name: "trace",
    summary: "the sessions that a session started",
    operands: ["SELECTOR"],
    flags: { heuristic: { help: "also guess by folder and time" }, ...ROW_FLAGS },
    examples: ["sitrep trace b0ae2b"],
    run: async (args) => (await import("./commands/trace")).run(args),
  },
  {
    name: "search",
    summary: "the sessions that said something, or edited a file",
    operands: ["[PHRASE...]"],
    flags: {
      edited: { value: "PATH", help: "only sessions whose edit tools changed this file" },
      "in-tools": { help: "also search the inputs and outputs of tools" },
      limit: { value: "N", help: "at most N rows (10)" },
      ...scopeFlags("written within", "all time"),
      ...BACKEND_FLAG,
      ...ROW_FLAGS,
    },
    examples: ['sitrep search "rate limit" retry', "sitrep search --edited src/app.ts --since 7d"],
    run: async (args) => (await import("./commands/search")).run(args),
  },
  {
    name: "usage",
    summary: "tokens and estimated cost, of all sessions or of one",
    operands: ["[SELECTOR]"],
    flags: {
      by: { value: "GROUP", help: "day, session, project, model or backend (day)" },
      ...scopeFlags("requests within", "7d"),
      all: { short: "a", help: "ignore --since" },
      ...BACKEND_FLAG,
      ...ROOT_FLAG,
    },
    examples: ["sitrep usage --by project --since 30d", "sitrep usage b0ae2b --by model"],
    run: async (args) => (await import("./commands/usage")).run(args),
  },
  {
    name: "certify",
    summary: "check entwurf's record store; exit 1 on a defect",
    examples: ["sitrep certify --json"],
    run: async (args) => (await import("./commands/certify")).run(args),
  },
  {
    name: "precheck",
    summary: "whether entwurf would resume a citizen; exit 1 if not",
    operands: ["SELECTOR"],
    examples: ["sitrep precheck b0ae2b"],
    run: async (args) => (await import("./commands/precheck")).run(args),
  },
];

/** Runs `sitrep`, and gives its exit code. */
export function main(argv: readonly string[]): Promise<number> {
  const summary = "Which coding agents are here, what each is doing, and who waits for you.";
  const flags = { json: { help: "print the library's value as JSON" }, plain: { help: "no colour, and ASCII marks" } };
  return runProgram({ name: "sitrep", summary, flags, commands: COMMANDS }, argv);
}
