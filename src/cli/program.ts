import { parseArgs } from "node:util";
import { version } from "../../package.json";
import { messageOf } from "../failure";
import { oneLine } from "../text/printable";
import { Arguments, type Flags, UsageError } from "./arguments";
import { print, printError } from "./output";

/** One subcommand. */
export interface Command {
  /** The words that choose it: `peek`, `inbox write`, or none for the bare command. */
  readonly name: string;
  readonly summary: string;
  /** Their names in the help; `[ID]` is optional, and a last `[WORD...]` takes any number. */
  readonly operands?: readonly string[];
  readonly flags?: Flags;
  readonly examples: readonly string[];
  /** Gives the exit code. */
  run(args: Arguments): Promise<number>;
}

/** A command-line program; its `flags` work on every command, before or after the command's name. */
export interface Program {
  readonly name: string;
  readonly summary: string;
  readonly flags: Flags;
  readonly commands: readonly Command[];
}

const BUILT_IN: Flags = {
  help: { short: "h", help: "show this help" },
  version: { short: "V", help: "show the version" },
};

/** Runs the command that `argv` names, and gives the exit code. */
export async function runProgram(program: Program, argv: readonly string[]): Promise<number> {
  try {
    return await dispatch(program, argv);
  } catch (thrown) {
    if (!(thrown instanceof UsageError)) throw thrown;
    printError(`${program.name}: ${oneLine(thrown.message)} (see ${program.name} --help)`);
    return 2;
  }
}

async function dispatch(program: Program, argv: readonly string[]): Promise<number> {
  // A first, lenient pass knows every flag, so that no flag's value is taken for a command.
  const everyFlag = Object.assign({}, ...program.commands.map(({ flags }) => flags), program.flags, BUILT_IN);
  const { values, positionals } = parse(argv, everyFlag, false);
  const command = program.commands.find(({ name }) =>
    name === "" ? positionals.length === 0 : name === positionals.slice(0, wordsIn(name)).join(" "),
  );
  if (values.help || values.version) {
    print(values.help ? help(program, command?.name ? command : undefined) : version);
    return 0;
  }
  if (!command) {
    const names = program.commands.flatMap(({ name }) => name || []).join(", ");
    const fault = positionals.length ? `unknown command "${positionals.slice(0, 2).join(" ")}"` : "no command";
    throw new UsageError(`${fault}; choose from ${names}`);
  }
  const parsed = parse(argv, { ...command.flags, ...program.flags }, true);
  const operands = parsed.positionals.slice(wordsIn(command.name));
  const expected = command.operands ?? [];
  const missing = expected[operands.length];
  if (missing && !missing.startsWith("[")) throw new UsageError(`${command.name} needs ${missing}`);
  const most = expected.at(-1)?.endsWith("...]") ? Number.POSITIVE_INFINITY : expected.length;
  if (operands.length > most) throw new UsageError(`unexpected argument "${operands[expected.length]}"`);
  return command.run(new Arguments(parsed.values, operands));
}

function wordsIn(name: string): number {
  return name ? name.split(" ").length : 0;
}

function parse(argv: readonly string[], flags: Flags, strict: boolean): ReturnType<typeof parseArgs> {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { short, value, multiple = false }]) => [
      name,
      { type: value ? ("string" as const) : ("boolean" as const), multiple, ...(short && { short }) },
    ]),
  );
  try {
    return parseArgs({ args: [...argv], options, strict, allowPositionals: true });
  } catch (thrown) {
    throw new UsageError(messageOf(thrown).split(/\.\s/)[0]);
  }
}

function help(program: Program, command: Command | undefined): string {
  const call = ({ name, operands = [] }: Command): string => [name, ...operands].join(" ");
  const own = command ?? program.commands.find(({ name }) => !name);
  const flags = Object.entries({ ...own?.flags, ...program.flags, ...BUILT_IN }).map(([name, flag]): Pair => {
    return [`${flag.short ? `-${flag.short},` : "   "} --${name} ${flag.value ?? ""}`, flag.help];
  });
  const commands = program.commands.map((each): Pair => [call(each) || "(none)", each.summary]);
  const examples = command?.examples ?? program.commands.flatMap((each) => each.examples.slice(0, 1));
  return [
    command?.summary ?? program.summary,
    `Usage: ${program.name} ${command ? call(command) : "COMMAND"} [options]`,
    ...(command ? [] : [`Commands:\n${columns(commands)}`]),
    `Options:\n${columns(flags)}`,
    `Examples:\n${examples.map((example) => `  ${example}`).join("\n")}`,
  ].join("\n\n");
}

type Pair = readonly [string, string];

function columns(pairs: readonly Pair[]): string {
  const width = Math.max(...pairs.map(([left]) => left.length));
  return pairs.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
