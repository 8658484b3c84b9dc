import { HOST_COMMANDS } from "./handoff/hosts";
import { PROMPT_COMMANDS } from "./handoff/prompts";
import { SERVER_COMMANDS } from "./handoff/servers";
import { STATE_COMMANDS } from "./handoff/state";
import { type Program, runProgram } from "./program";

const PROGRAM: Program = {
  name: "sitrep-handoff",
  summary: "Hands a task to a new coding agent: one driven turn without tools, or a file in an inbox to paste from.",
  flags: { json: { help: "print JSON" } },
  commands: [...PROMPT_COMMANDS, ...HOST_COMMANDS, ...STATE_COMMANDS, ...SERVER_COMMANDS],
};

/** Runs the command line, and gives the exit code. */
export function main(argv: readonly string[]): Promise<number> {
  return runProgram(PROGRAM, argv.length > 0 ? argv : ["--help"]);
}
