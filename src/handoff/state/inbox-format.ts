import { err, type Result } from "neverthrow";
import * as z from "zod/mini";
import type { Failure } from "../../failure";
import { printableJson } from "../../text/printable";
import { splitFrontmatter } from "../input/frontmatter";
import { check, parseJson } from "../input/shape";
import { FORMAT, newerFormat } from "./shelf";

/**
 * What an inbox file says about itself.
 * @public
 */
export interface InboxHeader {
  readonly role: string;
  readonly task: string;
  /** The host's session that a launch was to resume. */
  readonly session: string | null;
  readonly created_at: string;
}

const Newer = z.object({ format: z.number().check(z.gt(FORMAT)) });
const Header = z.object({
  format: z.literal(FORMAT),
  role: z.string(),
  task: z.string(),
  session: z.nullable(z.string()),
  created_at: z.string(),
});

/** Each value is JSON on one line, which any text survives, and which YAML tools read too. */
export function formatInboxFile(id: string, header: InboxHeader, body: string): string {
  const lines = Object.entries({ format: FORMAT, id, ...header }).map(([key, value]) => {
    const json = printableJson(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
    return `${key}: ${json}\n`;
  });
  return `---\n${lines.join("")}---\n\n${body}`;
}

export function parseInboxFile(
  text: string,
  path: string,
): Result<InboxHeader & { readonly body: string }, Failure<"damaged" | "newer-format">> {
  const damaged = ({ message }: { message: string }): Failure<"damaged"> => ({
    reason: "damaged",
    message: `the header of ${path} is damaged: ${message}`,
  });
  const parts = splitFrontmatter(text);
  if (parts.isErr()) return err(damaged(parts.error));
  const members = [...parts.value.header.matchAll(/^(\w+): (.*)/gm)].map(([, key, json]) => `"${key}":${json}`);
  const fields = parseJson(`{${members.join()}}`);
  return fields
    .andThen((value) => check(Header, value))
    .map(({ format: _, ...header }) => ({ ...header, body: parts.value.body.replace(/^\r?\n/, "") }))
    .mapErr((fault) => (fields.isOk() && Newer.safeParse(fields.value).success ? newerFormat(path) : damaged(fault)));
}
