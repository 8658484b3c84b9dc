import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { err, ok, type ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import { attemptRead } from "./text";

/** A folder's entries that start with `prefix` and are not hidden, by name. A folder that does not exist has none. */
export function listFolder(path: string, prefix = ""): ResultAsync<Dirent[], Failure<"unreadable">> {
  return attemptRead(path, async () => ok(await readdir(path, { withFileTypes: true })))
    .map((entries) =>
      entries
        .filter(({ name }) => name.startsWith(prefix) && !name.startsWith("."))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    )
    .orElse(({ reason, message }) =>
      reason === "not-found" ? ok([]) : err({ reason: "unreadable", message } as const),
    );
}
