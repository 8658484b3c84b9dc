// What one of Cline's messages is, and what it says.
import { asObject, asObjects, asText, blocksOf, type Entry, parseEntry, textOf } from "../../source/json";

/** A `reminder` is the harness's word to the model, and keeps the turn going. A `notice` changes nothing. */
type MessageKind = "prompt" | "steer" | "reply" | "results" | "error" | "reminder" | "notice";

/** A headless run ends only with this tool. */
export const SUBMIT_TOOL = "submit_and_exit";

const REMINDER = /^\s*(?:<user_input[^>]{0,80}>)?\[(?:SYSTEM|TASK RESUMPTION)\]/;
const WRAPPED = /^\s*<user_input[^>]{0,80}>(.*)<\/user_input>\s*$/s;
const MODE_NOTICE = /<mode_notice>[^<]{0,200}<\/mode_notice>\s*/g;
const COMMAND_START = /^<user_command slash="([^"]{1,200})">/;

export function kindOf({ role, content, metadata }: Entry): MessageKind {
  const { displayRole, displayOnly, kind, userRunSpan } = asObject(metadata);
  if (displayRole === "error") return "error";
  const blocks = blocksOf(content);
  if (blocks.some(({ type }) => type === "tool_result")) return "results";
  if (displayOnly === true || displayRole === "system" || displayRole === "status") return "notice";
  if (role !== "user") return role === "assistant" ? "reply" : "notice";
  if (kind !== undefined || REMINDER.test(asText(blocks[0]?.text) ?? "")) return "reminder";
  return userRunSpan === 0 ? "steer" : "prompt";
}

/** What a person typed: without the wrapper and attached files, and with a command as `/name`. */
export function typedText({ content }: Entry): string {
  const written = textOf(content).replace(MODE_NOTICE, "");
  const pieces = (WRAPPED.exec(written)?.[1] ?? written).split(/(?=<user_command slash=")/);
  return pieces
    .map((piece) => {
      const name = COMMAND_START.exec(piece)?.[1];
      const end = piece.indexOf("</user_command>");
      return name && end >= 0 ? `/${name}${piece.slice(end + "</user_command>".length)}` : piece;
    })
    .join("");
}

export function isFailure(result: Entry): boolean {
  return result.is_error === true || operationsOf(result).some(({ success }) => success === false);
}

export function outputOf(result: Entry): string {
  const operations = operationsOf(result);
  if (operations.length === 0) return textOf(result.content);
  return operations.map(({ result: output, error }) => textOf(output) || (asText(error) ?? "")).join("\n");
}

// Built-in tools answer with `{ query, result, success }`: as a list, or one of them as JSON text.
function operationsOf({ content }: Entry): Entry[] {
  const isJson = typeof content === "string" && content.startsWith('{"query":');
  return (isJson ? [parseEntry(content)] : asObjects(content)).filter(({ success }) => typeof success === "boolean");
}
