// An output has no flag for failure, so that is read from the lines that Codex puts before a tool's own text.
import { asObject, asObjects, asText, blocksOf, type Entry, parseEntry, textOf } from "../../source/json";

const REFUSAL =
  /^(?:Script (?:failed|terminated)\n|(?:Wall time: .*\n)?aborted(?: by user|$)|unsupported (?:custom tool )?call: |failed (?:to parse function arguments|in sandbox)|(?:exec command|patch) rejected|(?:apply_patch(?: verification)?|exec_command|write_stdin) failed|execution error: |unable to locate image)/;
const BAD_EXIT = /^(?:(?:Chunk ID|Wall time): .*\n){0,2}(?:Process exited with code|Exit code:) -?[1-9]/;
const ENVELOPE = /^\{"(?:output|chunk_id)":/;

interface Output {
  readonly text: string;
  readonly failed: boolean;
}

export function readOutput({ output, tools }: Entry): Output {
  if (tools)
    return {
      text: asObjects(tools)
        .flatMap(({ name }) => asText(name) ?? [])
        .join("\n"),
      failed: false,
    };
  const blocks = blocksOf(asObject(output).content ?? output).flatMap(({ text }) => asText(text) ?? []);
  const [first = ""] = blocks;
  const parts = blocks.map(unwrapped);
  const isRefused = REFUSAL.test(first) || BAD_EXIT.test(first) || asObject(output).success === false;
  return { text: parts.map(({ text }) => text).join("\n"), failed: isRefused || parts.some(({ failed }) => failed) };
}

export function mcpOutput(body: Entry): Output & { readonly tool: string | null } {
  const { Ok, Err } = asObject(body.result);
  const result = asObject(Ok ?? body.result);
  return {
    tool: asText(body.tool ?? asObject(body.invocation).tool),
    text: textOf(result.content),
    failed: Err !== undefined || result.isError === true,
  };
}

// Code mode, and the shell of older versions, give a command's output inside JSON.
function unwrapped(text: string): Output {
  const envelope = ENVELOPE.test(text) ? parseEntry(text) : {};
  const isCommand = envelope.chunk_id !== undefined || asObject(envelope.metadata).exit_code !== undefined;
  if (!isCommand || typeof envelope.output !== "string") return { text, failed: false };
  const code = envelope.exit_code ?? asObject(envelope.metadata).exit_code;
  const failed = typeof code === "number" && code !== 0;
  return { text: failed ? `Exit code: ${code}\n${envelope.output}` : envelope.output, failed };
}
