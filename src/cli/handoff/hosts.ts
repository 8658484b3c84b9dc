import type { Result } from "neverthrow";
import type { Failure } from "../../failure";
import {
  detectHost,
  drive,
  type HostStatus,
  type Launch,
  launch,
  listHosts,
  type Reply,
  type TurnOptions,
} from "../../handoff";
import { failureRecord } from "../../handoff/drive/failure";
import { oneLine, printable } from "../../text/printable";
import { shellCommand } from "../../text/shell";
import type { Arguments } from "../arguments";
import { print, printError, printJson } from "../output";
import type { Command } from "../program";
import { launchOptions, RENDER_FLAGS, readArgument, SKILL_FLAGS, skillOptions, TIMEOUT_FLAG } from "./flags";
import { stopSignal, withProgress } from "./interrupt";
import { fail, printTable, report, warn } from "./report";

const TURN_FLAGS: Command["flags"] = {
  host: { value: "HOST", help: "the host, as `hosts` lists it (required)" },
  ...TIMEOUT_FLAG,
  cwd: { value: "DIR", help: "where the host runs (default: here)" },
  resume: { value: "ID", help: "go on with the host's session of that id" },
  "allow-tools": { help: "leave the host's own settings for tools and hooks in force" },
};

export const HOST_COMMANDS: readonly Command[] = [
  {
    name: "hosts",
    summary: "Show which hosts can be driven from here",
    operands: ["[ID]"],
    examples: ["sitrep-handoff hosts", "sitrep-handoff hosts codex --json"],
    async run(args) {
      const [id] = args.operands;
      if (id === undefined) return report(args, await listHosts(), printHosts);
      const status = await detectHost(id);
      if (status.isOk() && !status.value.known) {
        const message = `unknown host "${id}"; \`sitrep-handoff hosts\` lists the known ones`;
        return fail(args, { reason: "unknown-host", message }, status.value);
      }
      return report(args, status, (host) => printHosts([host]));
    },
  },
  {
    name: "drive",
    summary: "Run one turn of a host, and print its answer",
    flags: { "prompt-file": { value: "FILE", help: "the prompt; - is stdin (required)" }, ...TURN_FLAGS },
    examples: ["echo 'Name three risks of a global cache.' | sitrep-handoff drive --host codex --prompt-file -"],
    async run(args) {
      const options = turnOptions(args);
      const prompt = await readArgument(args.required("prompt-file"));
      if (prompt.isErr()) return fail(args, prompt.error);
      const turn = await withProgress(options.host, drive({ ...options, prompt: prompt.value, signal: stopSignal() }));
      const reply = turn.isOk() ? turn.value : turn.error.partial;
      if (args.has("json")) printJson(turn.isOk() ? turn.value : failureRecord(turn.error));
      else if (reply) print(printable(reply.text));
      return finish(turn, reply);
    },
  },
  {
    name: "launch",
    summary: "Render a prompt, attach its skill, and drive the host or write to the inbox",
    flags: {
      from: { value: "SELECTOR", help: "take over that session; --role, --prompt and --cwd then have defaults" },
      ...RENDER_FLAGS,
      ...SKILL_FLAGS,
      ...TURN_FLAGS,
    },
    examples: [
      "sitrep-handoff launch --host codex --from 019fd93b",
      "sitrep-handoff launch --host claude-code --role reviewer --prompt review-diff --inputs-json inputs.json",
    ],
    async run(args) {
      const options = { ...turnOptions(args), ...skillOptions(args) };
      const prompt = await launchOptions(args);
      if (prompt.isErr()) return fail(args, prompt.error);
      const outcome = await withProgress(options.host, launch({ ...options, ...prompt.value, signal: stopSignal() }));
      const record = outcome.isOk() ? outcome.value : outcome.error.launch;
      if (args.has("json")) printJson(record);
      else printLaunch(record);
      return finish(outcome, record.turn ?? record.partial);
    },
  },
];

function turnOptions(args: Arguments): TurnOptions & { readonly host: string } {
  return {
    host: args.required("host"),
    timeoutSeconds: args.seconds("timeout"),
    cwd: args.text("cwd"),
    resume: args.text("resume"),
    allowTools: args.has("allow-tools"),
  };
}

/** Says on stderr what failed and how to go on, and gives the exit code. */
function finish(outcome: Result<unknown, Failure<string>>, reply: Reply | undefined): number {
  if (outcome.isErr()) warn(outcome.error.message);
  if (reply?.resume_command) printError(`To go on: ${shellCommand(reply.resume_command)}`);
  return outcome.isOk() ? 0 : 1;
}

function printHosts(hosts: readonly HostStatus[]): void {
  const command = ({ cli, cli_present }: HostStatus): string =>
    cli ? `${cli}${cli_present ? "" : " (not on PATH)"}` : "none";
  printTable(
    ["HOST", "TIER", "MODE", "COMMAND"],
    hosts.map((host) => [host.host, String(host.effective_tier), host.mode, command(host)]),
  );
}

function printLaunch({ turn, partial, handoff, host, known, mode }: Launch): void {
  const reply = turn ?? partial;
  if (reply) print(printable(reply.text));
  if (!handoff) return;
  const why = mode === "drive" ? "gave no whole answer" : "cannot be driven from here";
  print(oneLine(`${host} ${known ? why : "is not a known host"}. Paste the prompt from:`));
  print(printable(handoff));
}
