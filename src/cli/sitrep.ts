import {
  buildSituation,
  certifyStore,
  mapSessions,
  peekSession,
  precheckSession,
  readConversation,
  traceChildren,
} from "../index";
import { answer } from "./answer";
import { type Command, runProgram } from "./program";
import { listingReport, traceReport } from "./report/listing";
import { peekReport } from "./report/peek";
import { wrap } from "./report/screen";
import { faults, plural } from "./report/words";
import { listFlags, listOptions, mapFlags, mapOptions, ROW_FLAGS, rowOptions } from "./selection";

const COMMANDS: readonly Command[] = [
  {
    name: "",
    summary: "the last day's sessions, whoever waits for you first",
    flags: mapFlags("1d"),
    examples: ["sitrep"],
    run(args) {
      const options = mapOptions(args);
      return answer(
        args,
        mapSessions({ ...options, all: true, sinceSeconds: options.sinceSeconds ?? 86_400, order: "attention" }),
        listingReport,
      );
    },
  },
  {
    name: "map",
    summary: "recent sessions of every harness, found from their files",
    flags: mapFlags("1h"),
    examples: ["sitrep map -a --since 7d -p billing", "sitrep map --state needs-input,failed --json"],
    run: (args) => answer(args, mapSessions(mapOptions(args)), listingReport),
  },
  {
    name: "situation",
    summary: "entwurf's citizens, with the verbs that are open",
    flags: listFlags("1d", "ignore --since", "24"),
    examples: ["sitrep situation --since 2h", "sitrep situation -a -p entwurf --self-id 20260807T081850-678fc0"],
    run: (args) => answer(args, buildSituation(listOptions(args)), listingReport),
  },
  {
    name: "peek",
    summary: "one session, by id, prefix, garden suffix or path",
    operands: ["SELECTOR"],
    flags: {
      messages: { short: "m", value: "N", help: "the last N messages (4)" },
      tools: { short: "t", value: "N", help: "the last N tool calls (5)" },
      chars: { short: "c", value: "N", help: "at most N characters of each (200)" },
      thinking: { help: "also the last thinking block" },
      answer: { help: "the whole final reply" },
      ...ROW_FLAGS,
    },
    examples: ["sitrep peek b0ae2b --thinking", "sitrep peek 019fd93b-050c -m 10 -c 1000"],
    run(args) {
      const text = { messages: args.count("messages"), tools: args.count("tools"), chars: args.count("chars") };
      const peek = peekSession(args.operands[0] ?? "", {
        ...rowOptions(args),
        ...text,
        thinking: args.has("thinking"),
        answer: args.has("answer"),
      });
      const isBrief = Object.values(text).every((value) => value === undefined);
      return answer(args, peek, (value, screen) => peekReport(value, screen, isBrief));
    },
  },
  {
    name: "show",
    summary: "a session's whole conversation",
    operands: ["SELECTOR"],
    flags: {
      after: { value: "CURSOR", help: "only what follows this page" },
      limit: { value: "N", help: "at most N items" },
      last: { value: "N", help: "start at the last N items" },
      thinking: { help: "also the thinking blocks" },
      ...ROW_FLAGS,
    },
    examples: ["sitrep show b0ae2b --last 20"],
    run(args) {
      const page = readConversation(args.operands[0] ?? "", {
        ...rowOptions(args),
        after: args.text("after"),
        limit: args.count("limit") ?? Number.POSITIVE_INFINITY,
        last: args.count("last"),
        thinking: args.has("thinking"),
      });
      return answer(args, page, ({ items }, screen) =>
        items.map((item) => wrap(screen, "", "text" in item ? item.text : item.kind)).join("\n"),
      );
    },
  },
  {
    name: "trace",
    summary: "the sessions that a session started",
    operands: ["SELECTOR"],
    flags: { heuristic: { help: "also guess by folder and time" }, ...ROW_FLAGS },
    examples: ["sitrep trace b0ae2b"],
    run: (args) =>
      answer(
        args,
        traceChildren(args.operands[0] ?? "", { ...rowOptions(args), heuristic: args.has("heuristic") }),
        traceReport,
      ),
  },
  {
    name: "certify",
    summary: "check entwurf's record store; exit 1 on a defect",
    examples: ["sitrep certify --json"],
    async run(args) {
      const certified = await certifyStore();
      const code = await answer(args, certified, ({ citizens, defects, store }, screen) => {
        const count = wrap(screen, "", `${plural(citizens.length, "citizen")} in ${screen.path(store)}`);
        return [count, ...faults(screen, [], defects, defects.length)].join("\n");
      });
      return certified.isOk() && certified.value.defects.length > 0 ? 1 : code;
    },
  },
  {
    name: "precheck",
    summary: "whether entwurf would resume a citizen; exit 1 if not",
    operands: ["SELECTOR"],
    examples: ["sitrep precheck b0ae2b"],
    run: (args) =>
      answer(args, precheckSession(args.operands[0] ?? ""), ({ gardenId, cwd, model }, screen) => {
        return wrap(
          screen,
          "",
          `${gardenId} is ready to resume in ${screen.path(cwd)} with ${model.provider}/${model.id}`,
        );
      }),
  },
];

/** Runs `sitrep`, and gives its exit code. */
export function main(argv: readonly string[]): Promise<number> {
  const summary = "Which coding agents are here, what each is doing, and who waits for you.";
  const flags = { json: { help: "print the library's value as JSON" }, plain: { help: "no colour, and ASCII marks" } };
  return runProgram({ name: "sitrep", summary, flags, commands: COMMANDS }, argv);
}
