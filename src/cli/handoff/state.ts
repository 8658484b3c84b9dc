import type { ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import {
  type Forgetting,
  forgetInbox,
  forgetLog,
  type Listing,
  type ListOptions,
  type LogEntry,
  listInbox,
  listLogs,
  type PruneOptions,
  type Pruning,
  pruneInbox,
  pruneLogs,
  readInbox,
  readLog,
  writeInbox,
} from "../../handoff";
import { oneLine, printable, printableJson } from "../../text/printable";
import { print } from "../output";
import type { Command } from "../program";
import { readArgument, SKILL_FLAGS, skillOptions } from "./flags";
import { printPrompt, printTable, report, warn } from "./report";

const EXAMPLE_ID = "20270102T093000000Z-5f3a9c1e";
const OTHER_SHELF = { inbox: "log", log: "inbox" } as const;
type Shelf = keyof typeof OTHER_SHELF;

export const STATE_COMMANDS: readonly Command[] = [
  {
    name: "inbox write",
    summary: "Leave a prompt in the inbox, and print its id and path as JSON",
    flags: {
      role: { value: "TEXT", help: "a label (required)" },
      task: { value: "TEXT", help: "a label (required)" },
      "body-file": { value: "FILE", help: "the prompt; - is stdin (required)" },
      "skill-hint": { value: "ID", help: "the skill to attach" },
      ...SKILL_FLAGS,
    },
    examples: ["sitrep-handoff inbox write --role reviewer --task 'Check the parser' --body-file task.md"],
    async run(args) {
      const labels = { role: args.required("role"), task: args.required("task"), skillHint: args.text("skill-hint") };
      const body = readArgument(args.required("body-file"));
      return report(args, await body.andThen((body) => writeInbox({ ...labels, body, ...skillOptions(args) })));
    },
  },
  listCommand("inbox", listInbox, ["role", "task"]),
  {
    name: "inbox read",
    summary: "Print an inbox item's prompt, ready to paste",
    operands: ["ID"],
    examples: [`sitrep-handoff inbox read ${EXAMPLE_ID}`],
    run: async (args) => report(args, await readInbox(args.operands[0] ?? ""), ({ body }) => printPrompt(body)),
  },
  forgetCommand("inbox", forgetInbox),
  pruneCommand("inbox", pruneInbox),
  listCommand("log", listLogs, ["host", "last", "role", "prompt"]),
  {
    name: "log read",
    summary: "Print the log of one launch",
    operands: ["ID"],
    examples: [`sitrep-handoff log read ${EXAMPLE_ID} --json`],
    async run(args) {
      const log = await readLog(args.operands[0] ?? "").andTee(({ damaged_lines: lines }) => {
        if (lines.length) warn(`skipped damaged line(s): ${lines.join(", ")}`);
      });
      return report(
        args,
        log.map(({ entries }) => entries),
        (entries) => print(entries.map(formatEntry).join("\n\n")),
      );
    },
  },
  forgetCommand("log", forgetLog),
  pruneCommand("log", pruneLogs),
];

function listCommand<Column extends string>(
  shelf: Shelf,
  list: (
    options: ListOptions,
  ) => ResultAsync<Listing<Readonly<Record<"id" | NoInfer<Column>, string>>>, Failure<string>>,
  columns: readonly Column[],
): Command {
  return {
    name: `${shelf} list`,
    summary: `List the ${shelf}, newest first`,
    flags: { limit: { value: "N", help: "only the newest N (default: all)" } },
    examples: [`sitrep-handoff ${shelf} list --limit 10`],
    async run(args) {
      const listing = await list({ limit: args.count("limit") });
      const rows = listing.map(({ items, diagnostics }) => {
        for (const { message } of diagnostics) warn(message);
        const shut = diagnostics.map(({ id, reason, message }) => ({ id, error: message, reason }));
        return [...items, ...shut].sort((a, b) => (a.id < b.id ? 1 : -1));
      });
      return report(args, rows, (all) => {
        if (!all.length) return print(`Nothing to list in the ${shelf}.`);
        printTable(
          ["id", ...columns].map((column) => column.toUpperCase()),
          all.map((row) =>
            "error" in row ? [row.id, `(${row.reason})`] : [row.id, ...columns.map((column) => row[column])],
          ),
        );
      });
    },
  };
}

function forgetCommand(shelf: Shelf, forget: (id: string) => Forgetting): Command {
  const other = OTHER_SHELF[shelf];
  return {
    name: `${shelf} forget`,
    summary: `Delete one task from the ${shelf}, and say whether the ${other} has a copy`,
    operands: ["ID"],
    examples: [`sitrep-handoff ${shelf} forget ${EXAMPLE_ID}`],
    async run(args) {
      const [id = ""] = args.operands;
      return report(args, await forget(id).map(({ copy }) => ({ forgotten: id, copy })), ({ copy }) => {
        print(`Removed ${id} from the ${shelf}.`);
        if (!copy) return;
        print(`Its prompt is still in the ${other}: ${printable(copy)}`);
        print(`To remove that too: sitrep-handoff ${other} forget ${id}`);
      });
    },
  };
}

function pruneCommand(shelf: Shelf, prune: (options: PruneOptions) => Pruning): Command {
  return {
    name: `${shelf} prune`,
    summary: `Delete what is past an age from the ${shelf}`,
    flags: { "older-than": { value: "AGE", help: "seconds, or such as 12h or 30d (required)" } },
    examples: [`sitrep-handoff ${shelf} prune --older-than 30d`],
    async run(args) {
      args.required("older-than");
      const result = await prune({ olderThanSeconds: args.seconds("older-than") ?? Number.NaN });
      return report(args, result, ({ pruned }) =>
        print(`Removed ${pruned} from the ${shelf}. The ${OTHER_SHELF[shelf]} was left as it is.`),
      );
    },
  };
}

function formatEntry({ ts, kind, data }: LogEntry): string {
  const fields = Object.entries(data).map(([key, value]) => {
    const text = typeof value === "string" ? printable(value).trimEnd() : printableJson(value);
    return `  ${oneLine(key)}: ${text.replaceAll("\n", "\n    ")}`;
  });
  return [oneLine(`${ts} ${kind}`), ...fields].join("\n");
}
