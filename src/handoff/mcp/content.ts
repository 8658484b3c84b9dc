import { realpath } from "node:fs/promises";
import { join, sep } from "node:path";
import type { ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import { listFolder } from "../input/folder";
import { readTextFile } from "../input/text";
import { type Described, parseDescribed } from "../skill/document";
import type { Offer, Skip } from "./offer";

type Address = (path: readonly string[], name: string) => Pick<Offer, "prompt" | "uri">;

const uriPath = (path: readonly string[]): string => path.map(encodeURIComponent).join("/");
const FOLDERS: Readonly<Record<string, Address>> = {
  commands: (path, name) => ({ prompt: `command.${(name || path.join(".")).replaceAll(":", ".")}` }),
  rules: (path) => ({ uri: `rule://${uriPath(path)}` }),
  guidelines: (path) => ({ uri: `guideline://${uriPath(path)}` }),
};

/** The Markdown under a content root: commands as prompts, rules and guidelines as resources. */
export async function* contentOffers(root: string, skip: Skip): AsyncGenerator<Offer> {
  for (const [name, address] of Object.entries(FOLDERS)) {
    const folder = join(root, name);
    const bounds = await Promise.all([root, folder].map((path) => realpath(path).catch(() => path)));
    for await (const path of markdownUnder(folder, [], skip)) {
      const read = (): ResultAsync<Described, Failure<string>> => readWithin(bounds, `${join(folder, ...path)}.md`);
      const document = await read().orTee(skip);
      if (document.isErr()) continue;
      const { name: title, description } = document.value;
      const load: Offer["load"] = () => read().map(({ body }) => [body]);
      yield { ...address(path, title), title: title || path.join("/"), description, load };
    }
  }
}

/** A link must not make the server hand out a file that it was not pointed at. */
function readWithin(bounds: readonly string[], path: string): ResultAsync<Described, Failure<string>> {
  const objection = (real: string): string | false =>
    !(real.endsWith(".md") && bounds.some((bound) => real.startsWith(bound + sep))) &&
    "links to a file that is not Markdown under the content root";
  return readTextFile(path, { objection }).map(({ text }) => parseDescribed(text));
}

/** The path of each Markdown file, in parts and without its extension. Linked folders are not entered. */
async function* markdownUnder(folder: string, parents: readonly string[], skip: Skip): AsyncGenerator<string[]> {
  for (const entry of await listFolder(join(folder, ...parents))
    .orTee(skip)
    .unwrapOr([])) {
    if (entry.isDirectory()) yield* markdownUnder(folder, [...parents, entry.name], skip);
    else if (entry.name.endsWith(".md")) yield [...parents, entry.name.slice(0, -".md".length)];
  }
}
