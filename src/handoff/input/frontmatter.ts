import { err, ok, type Result } from "neverthrow";
import { isNode, parseDocument } from "yaml";
import * as z from "zod/mini";
import { messageOf } from "../../failure";
import { check } from "./shape";

// YAML's check for repeated keys takes quadratic time, so a header has a limit of its own.
const MAX_HEADER_LENGTH = 65_536;
const OPENING_FENCE = /^\s*---[ \t]*\r?\n/;
const CLOSING_FENCE = /(?<=^|\n)---[ \t]*(?:\r?\n|$)/;

/** What is wrong with a header, and on which line of the file. */
interface HeaderFault {
  readonly line: number;
  readonly message: string;
}

interface Markdown {
  /** The YAML between the fences; empty without them. */
  readonly header: string;
  /** The line of the file on which `header` starts. */
  readonly headerLine: number;
  readonly body: string;
}

export function splitFrontmatter(text: string): Result<Markdown, HeaderFault> {
  const [opening] = OPENING_FENCE.exec(text) ?? [];
  if (!opening) return ok({ header: "", headerLine: 1, body: text });
  const rest = text.slice(opening.length);
  const headerLine = lineAt(opening, opening.length);
  const closing = CLOSING_FENCE.exec(rest);
  if (!closing) return err({ line: headerLine - 1, message: "the opening --- has no closing ---" });
  return ok({ header: rest.slice(0, closing.index), headerLine, body: rest.slice(closing.index + closing[0].length) });
}

/** As `splitFrontmatter`, for a file that a person wrote: any line ends, and no blank lines before the body. */
export function splitAuthored(text: string): Result<Markdown, HeaderFault> {
  return splitFrontmatter(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")).map((markdown) => {
    const firstLine = markdown.body.lastIndexOf("\n", markdown.body.search(/\S|$/)) + 1;
    return { ...markdown, body: markdown.body.slice(firstLine) };
  });
}

/** The header's fields. Every scalar but null is read as text, so that `1.10` and `no` stay what was written. */
export function parseHeader<Fields>(
  schema: z.ZodMiniType<Fields>,
  { header, headerLine }: Omit<Markdown, "body">,
): Result<Fields, HeaderFault> {
  const fault = (offset: number, message: string): HeaderFault => ({
    line: headerLine + lineAt(header.trimEnd(), offset) - 1,
    message,
  });
  if (header.length > MAX_HEADER_LENGTH) return err(fault(0, `it is longer than ${MAX_HEADER_LENGTH} characters`));
  try {
    const options = { schema: "failsafe", prettyErrors: false, logLevel: "error" } as const;
    const document = parseDocument(header, { ...options, customTags: ["null"] });
    const [error] = document.errors;
    if (error) return err(fault(error.pos[0], error.message));
    return check(schema, document.toJS() ?? {}).mapErr(({ path, message }) => {
      const nearest = path.map((_, depth) => document.getIn(path.slice(0, depth + 1), true)).findLast(isNode);
      return fault(nearest?.range?.[0] ?? 0, message);
    });
  } catch (thrown) {
    return err(fault(0, messageOf(thrown)));
  }
}

/**
 * One top-level text field of a header that may not be valid YAML, or "". Hosts accept `description: a: b`,
 * so published skills are full of it.
 */
export function looseField(header: string, key: "name" | "description"): string {
  const [entry, raw = ""] =
    new RegExp(`^["']?${key}["']? *:(.*(?:\\n(?![^ \\t\\n]).*){0,999})`, "m").exec(header) ?? [];
  if (!entry) return "";
  return parseHeader(z.record(z.string(), z.nullable(z.string())), { header: entry, headerLine: 1 }).match(
    (fields) => fields[key] ?? "",
    () => raw.trim().replace(/^(["'])(.*)\1$/s, "$2"),
  );
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
