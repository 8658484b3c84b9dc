import { isAbsolute, sep } from "node:path";
import { err, ok, type Result } from "neverthrow";
import { codeOf, type Failure, messageOf } from "../failure";
import type { Harness, Header } from "../harness/harness";
import { type HarnessOptions, harnessesOf, harnessFor, homesOf } from "../harness/table";
import type { Citizen } from "../store/record-schema";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import { TranscriptFile } from "./file";

/**
 * The five ways in which a record and its transcript fail to join. `foreign-transcript` means that the file names
 * another session; `identity-unverified` that we could not tell.
 * @public
 */
export type IdentityReason =
  "no-transcript" | "relative-path" | "transcript-missing" | "foreign-transcript" | "identity-unverified";

/** A transcript whose header has been read, while it is open. */
export interface Identified {
  readonly file: TranscriptFile;
  readonly header: Header;
  readonly harness: Harness;
}

/** A header without its readers, which hold on to the file and the lines that were parsed. */
export type HeaderFacts = Omit<Header, "decode" | "title">;

export function factsOf({ nativeId, cwd, startedAt, parent, isSubagent, isArchived }: Header): HeaderFacts {
  return { nativeId, cwd, startedAt, parent, isSubagent, isArchived };
}

type Use<Value> = (identified: Identified) => Promise<Value> | Value;
type Unopened = Failure<"transcript-missing" | "identity-unverified">;

/** The identity gate: `use` runs only on a file that names the citizen's session, and on the same descriptor. */
export async function withVerified<Value>(
  { gardenId, backend, nativeSessionId, transcriptPath: path }: Citizen,
  scope: CallScope,
  options: HarnessOptions,
  use: Use<Value>,
): Promise<Result<Value, Failure<IdentityReason>>> {
  if (path === null) return err({ reason: "no-transcript", message: `${gardenId} has no transcript yet` });
  if (!isAbsolute(path))
    return err({ reason: "relative-path", message: `${gardenId} records the relative path ${path}` });
  const harness = harnessFor(backend, options);
  if (!harness) {
    if (!scope.stat(path)) return err(missing(path));
    return err(unverified(path, `no harness reads ${backend}`, scope));
  }
  const used = await withHeader(
    path,
    harness,
    scope,
    async (identified): Promise<Result<Value, Failure<IdentityReason>>> => {
      if (identified.header.nativeId === nativeSessionId) return ok(await use(identified));
      return err({ reason: "foreign-transcript", message: `${path} is not the transcript of ${gardenId}` });
    },
  );
  return used.andThen((result) => result);
}

/** The file that a record names. A relative path names none, because it would depend on the caller's folder. */
export function statRecorded({ transcriptPath: path }: Citizen, scope: CallScope): FileStat | null {
  return path !== null && isAbsolute(path) ? scope.stat(path) : null;
}

/** Runs `use` on a file in one harness's grammar. Whatever goes wrong is also a diagnostic. */
export function withHeader<Value>(
  path: string,
  harness: Harness,
  scope: CallScope,
  use: Use<Value>,
): Promise<Result<Value, Unopened>> {
  return withFirstHeader(path, [harness], scope, use);
}

/** Runs `use` on a file with no record: in the grammar of its location, else of its first lines. */
export function withAnyHeader<Value>(
  path: string,
  scope: CallScope,
  options: HarnessOptions,
  use: Use<Value>,
): Promise<Result<Value, Unopened>> {
  const harnesses = harnessesOf(options);
  const owners = harnesses.filter((harness) =>
    homesOf(harness, scope, options).some((home) => path.startsWith(home + sep)),
  );
  return withFirstHeader(path, [...new Set([...owners, ...harnesses])], scope, (identified) =>
    use(asWritten(identified, options)),
  );
}

/** pi and OMP can share a folder, and then only the file tells which of them wrote it. */
export function asWritten(identified: Identified, options: HarnessOptions): Identified {
  const writer = harnessFor(identified.header.writtenBy, options);
  return writer ? { ...identified, harness: writer } : identified;
}

async function withFirstHeader<Value>(
  path: string,
  harnesses: Harness[],
  scope: CallScope,
  use: Use<Value>,
): Promise<Result<Value, Unopened>> {
  let cause = "";
  try {
    for (const harness of harnesses) {
      const used = await TranscriptFile.with(path, harness, scope, async (file) => {
        const header = await harness.open(file, scope);
        if (header) return ok(await use({ file, header, harness }));
        cause = file.whyUnrecognised();
        return null;
      });
      if (used) return used;
    }
  } catch (thrown) {
    if (codeOf(thrown) === "ENOENT" || codeOf(thrown) === "ENOTDIR") return err(missing(path));
    scope.reportThrown(path, thrown);
    return err({ reason: "identity-unverified", message: `${path}: ${messageOf(thrown)}` });
  }
  return err(unverified(path, cause, scope));
}

function missing(path: string): Unopened {
  return { reason: "transcript-missing", message: `${path} does not exist` };
}

function unverified(path: string, cause: string, scope: CallScope): Unopened {
  scope.report("unrecognised", path, cause);
  return { reason: "identity-unverified", message: `${path}: ${cause}` };
}
