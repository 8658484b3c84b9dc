import { err, ok, type Result } from "neverthrow";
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

const Version = z.object({ format: z.number() });
const Header = z.object({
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
  return parseJson(z.unknown(), `{${members.join()}}`)
    .mapErr(damaged)
    .andThen((fields) =>
      check(Version, fields)
        .mapErr(damaged)
        .andThen(({ format }) => (format > FORMAT ? err(newerFormat(path)) : ok(fields))),
    )
    .andThen((fields) => check(Header, fields).mapErr(damaged))
    .map((header) => ({ ...header, body: parts.value.body.replace(/^\r?\n/, "") }));
}
