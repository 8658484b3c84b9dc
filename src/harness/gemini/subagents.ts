// Early versions put a subagent's document beside its parent's, with the same id in its name and its header.
import { dirname } from "node:path";
import { FileReader } from "../../format/file-reader";
import { factsOf } from "../../format/open";
import type { Identified, SessionRef } from "../../format/reader";
import { filesIn } from "../../source/folders";
import type { CallScope } from "../../system/scope";

/** The start of the session's id, which a chat's name ends in. */
export function idInPath(path: string): string | null {
  return /[\\/]session-[^\\/]*-([0-9a-f]{8})\.jsonl?$/.exec(path)?.[1] ?? null;
}

/** Also finds the subagents that lie beside their parent. */
export class GeminiReader extends FileReader {
  override async children(
    parent: Identified,
    homes: readonly string[],
    earliestMs: number,
    scope: CallScope,
  ): Promise<SessionRef[]> {
    const children = await super.children(parent, homes, earliestMs, scope);
    await scope.each(this.writtenSince(earliestMs, namesakesOf(parent.path, scope), scope), async (ref) => {
      if ((await factsOf(ref, scope))?.parent?.id === parent.facts.nativeId) children.push(ref);
    });
    return children;
  }
}

function namesakesOf(path: string, scope: CallScope): string[] {
  const id = idInPath(path);
  // Only a session that began as a document is that old, which spares all others a listing.
  const document = path.replace(/\.jsonl$/, ".json");
  if (id === null || (document !== path && !scope.stat(document))) return [];
  const folder = dirname(path);
  const byId = scope.once(`documents in ${folder}`, () => {
    const documents = new Map<string | null, string[]>();
    for (const each of filesIn(scope, folder, /\.json$/)) {
      const key = idInPath(each);
      const namesakes = documents.get(key) ?? [];
      namesakes.push(each);
      documents.set(key, namesakes);
    }
    return documents;
  });
  return (byId.get(id) ?? []).filter((each) => each !== document);
}
