import type { ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import {
  forgetInbox,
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
  listCommand("inbox", listInbox, ["id", "role", "task"]),
  {
    name: "inbox read",
    summary: "Print an inbox item's prompt, ready to paste",
    operands: ["ID"],
    examples: [`sitrep-handoff inbox read ${EXAMPLE_ID}`],
    run: async (args) => report(args, await readInbox(args.operands[0] ?? ""), ({ body }) => printPrompt(body)),
  },
  {
    name: "inbox forget",
    summary: "Delete an inbox item",
    operands: ["ID"],
    examples: [`sitrep-handoff inbox forget ${EXAMPLE_ID}`],
    async run(args) {
      const [id = ""] = args.operands;
      return report(args, await forgetInbox(id).map(() => ({ forgotten: id })), () => print(`Deleted ${id}.`));
    },
  },
  pruneCommand("inbox", pruneInbox),
  listCommand("log", listLogs, ["id", "host", "last", "role", "prompt"]),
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
  pruneCommand("log", pruneLogs),
];

function listCommand<Column extends string>(
  shelf: string,
  list: (options: ListOptions) => ResultAsync<Listing<Readonly<Record<NoInfer<Column>, string>>>, Failure<string>>,
  columns: readonly Column[],
): Command {
  return {
    name: `${shelf} list`,
    summary: `List the ${shelf}, newest first`,
    flags: { limit: { value: "N", help: "only the newest N (default: all)" } },
    examples: [`sitrep-handoff ${shelf} list --limit 10`],
    async run(args) {
      const listing = await list({ limit: args.count("limit") });
      for (const { message } of listing.isOk() ? listing.value.diagnostics : []) warn(message);
      return report(
        args,
        listing.map(({ items }) => items),
        (items) => {
          if (!items.length) return print(`Nothing to list in the ${shelf}.`);
          const headings = columns.map((column) => column.toUpperCase());
          printTable(
            headings,
            items.map((item) => columns.map((column) => item[column])),
          );
        },
      );
    },
  };
}

function pruneCommand(shelf: string, prune: (options: PruneOptions) => Pruning): Command {
  return {
    name: `${shelf} prune`,
    summary: `Delete what is past an age from the ${shelf}`,
    flags: { "older-than": { value: "AGE", help: "seconds, or such as 12h or 30d (required)" } },
    examples: [`sitrep-handoff ${shelf} prune --older-than 30d`],
    async run(args) {
      args.required("older-than");
      const result = await prune({ olderThanSeconds: args.seconds("older-than") ?? Number.NaN });
      return report(args, result, ({ pruned }) => print(`Deleted ${pruned}.`));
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
