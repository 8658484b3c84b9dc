import { existsSync, lstatSync } from "node:fs";
import { unlink } from "node:fs/promises";
import { join } from "node:path";
import { err, ok, type ResultAsync, safeTry } from "neverthrow";
import { codeOf, type Failure } from "../../failure";
import { type CallFailure, call } from "../call";
import { listFolder } from "../input/folder";
import type { Surroundings } from "../surroundings";
import { stateFolder, type WriteFailure, writeFailure } from "./files";
import { checkedPath, INBOX, idOf, LOG, notFound, paced, pathOn, type Shelf } from "./shelf";

/**
 * What to delete.
 * @public
 */
export interface PruneOptions extends Surroundings {
  /** Files last written longer ago than this. There is no default. */
  readonly olderThanSeconds: number;
}

/**
 * How many files were deleted, or why the deleting stopped.
 * @public
 */
export type Pruning = ResultAsync<{ readonly pruned: number }, Failure<"unreadable"> | WriteFailure | CallFailure>;

/**
 * What is left once a file is deleted. A launch keeps its prompt in both the inbox and the log: `copy` is the path of
 * the other file, if that is there.
 * @public
 */
export type Forgetting = ResultAsync<
  { readonly copy: string | null },
  Failure<"invalid-id" | "not-found" | "unreadable"> | WriteFailure | CallFailure
>;

export function forgetStored(shelf: Shelf, id: string, options: Surroundings): Forgetting {
  return call(options, [], () =>
    checkedPath(shelf, id, options)
      .asyncAndThen(() => deleteWhere(shelf, id, options))
      .andThen((deleted) => {
        const twin = pathOn(shelf === INBOX ? LOG : INBOX, id, options);
        return deleted > 0 ? ok({ copy: existsSync(twin) ? twin : null }) : err(notFound(shelf, id));
      }),
  );
}

export function pruneStored(shelf: Shelf, options: PruneOptions): Pruning {
  return call(options, ["olderThanSeconds"], () => {
    const cutoff = Date.now() - options.olderThanSeconds * 1000;
    return deleteWhere(shelf, "", options, (path) => lstatSync(path).mtimeMs <= cutoff).map((pruned) => ({ pruned }));
  });
}

/** Also deletes, without counting them, the drafts that a killed writer left; but never a file not named after an id. */
function deleteWhere(
  shelf: Shelf,
  idPrefix: string,
  options: Surroundings,
  isChosen: (path: string) => boolean = () => true,
): ResultAsync<number, Failure<"unreadable"> | WriteFailure> {
  const folder = stateFolder(shelf.folder, options);
  return safeTry(async function* () {
    let deleted = 0;
    for await (const { name } of paced(yield* listFolder(folder, idPrefix))) {
      const [path, id] = [join(folder, name), idOf(name)];
      const finished = name === `${id}${shelf.extension}`;
      if (!id || !(finished || name.endsWith(".tmp"))) continue;
      try {
        if (!isChosen(path)) continue;
        await unlink(path);
        if (finished) deleted++;
      } catch (thrown) {
        if (codeOf(thrown) !== "ENOENT") return err(writeFailure(`delete ${path}`)(thrown));
      }
    }
    return ok(deleted);
  });
}
