import { randomBytes } from "node:crypto";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { ResultAsync } from "neverthrow";
import { type Failure, messageOf } from "../../failure";
import { envOf, homeOf, type Surroundings } from "../surroundings";

/**
 * A write that did not happen. What was there before is untouched.
 * @public
 */
export type WriteFailure = Failure<"write-failed">;

export function stateFolder(name: "inbox" | "log" | "policy", options: Surroundings): string {
  const { SITREP_STATE_DIR, XDG_STATE_HOME = "" } = envOf(options);
  // The XDG specification has a relative value ignored.
  const xdg = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homeOf(options), ".local", "state");
  return resolve(options.stateDir || SITREP_STATE_DIR || join(xdg, "agent-sitrep"), name);
}

/** Replaces a file whole or not at all, for its owner's eyes only. */
export function writePrivate(path: string, content: string): ResultAsync<void, WriteFailure> {
  return ResultAsync.fromPromise(replaceFile(path, content), writeFailure(`write ${path}`));
}

export function writeFailure(action: string): (thrown: unknown) => WriteFailure {
  return (thrown) => ({ reason: "write-failed", message: `cannot ${action}: ${messageOf(thrown)}` });
}

// Not write-file-atomic: it takes the short write of a filling disk for a whole one.
async function replaceFile(path: string, content: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomBytes(4).toString("hex")}.tmp`;
  const file = await open(draft, "wx", 0o600);
  try {
    await file.writeFile(content);
    await file.sync();
    await rename(draft, path);
  } catch (thrown) {
    await rm(draft, { force: true });
    throw thrown;
  } finally {
    await file.close();
  }
}
