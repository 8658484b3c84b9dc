import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Failure } from "../failure";
import type { Citizen } from "../store/record-schema";
import { type CallFailure, call } from "../system/call";
import type { CallScope, Diagnostic } from "../system/scope";
import { asWritten, type Identified, withAnyHeader, withHeader } from "../transcript/gate";
import { abandon } from "../transcript/history";
import type { Conversation, TextOptions } from "../transcript/summary";
import { Census } from "./census";
import { type Session, SessionReader } from "./reader";
import type { Row, RowOptions } from "./row";
import { type SelectorFailure, select, type Target } from "./selector";
import { probeSockets } from "./sockets";

/**
 * A row, with the end of its conversation.
 * @public
 */
export interface Peek extends Row, Conversation {
  /** The tags of an early entwurf session name, such as `entwurf` and `control`. */
  readonly tags: readonly string[];
  readonly isArchived: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Why there is no session to look into. `identity-unverified` is for a file with no record that no harness recognises.
 * @public
 */
export type PeekFailure =
  | SelectorFailure
  | Failure<"no-transcript" | "relative-path" | "transcript-missing" | "identity-unverified">
  | CallFailure;

const LEGACY_NAME = /^\d{8}T\d{6}-[0-9a-f]{6}==[^/=]+\/[^/=]+--[a-z0-9-]+__([a-z0-9_]+)$/;

/**
 * Looks into one session, named by a garden id, its 6-hex suffix, a native id or a prefix of one, or a path. A record
 * whose transcript is foreign or unverified gives its row without a body.
 * @public
 */
export function peekSession(selector: string, options: RowOptions & TextOptions = {}): ResultAsync<Peek, PeekFailure> {
  return call(options, async (scope) => {
    const selected = await selectSession(selector, scope, options, options);
    return selected.map(({ session: { row, read } }): Peek => {
      const conversation = read?.conversation ?? unread();
      const tools = row.state === "interrupted" ? abandon(conversation.tools) : conversation.tools;
      const tags = LEGACY_NAME.exec(row.title ?? "")?.[1]?.split("_") ?? [];
      const { diagnostics } = scope;
      return { ...row, ...conversation, tools, tags, isArchived: read?.header.isArchived ?? false, diagnostics };
    });
  });
}

function unread(): Conversation {
  return { messages: [], tools: [], thinking: null, window: { scope: "tail", records: 0, from: null, to: null } };
}

/** Resolves a selector and reads its session. */
export async function selectSession(
  selector: string,
  scope: CallScope,
  options: RowOptions,
  text?: TextOptions,
): Promise<Result<{ session: Session; census: Census }, PeekFailure>> {
  const census = await Census.take(scope);
  const target = await select(selector, census, scope, options);
  if (target.isErr()) return err(target.error);
  const read = await readTarget(target.value, census, scope, options, text);
  if (read.isErr()) return err(read.error);
  const { reason, message = "" } = read.value.failure ?? {};
  if (reason === "no-transcript" || reason === "relative-path" || reason === "transcript-missing")
    return err({ reason, message });
  return ok({ session: read.value, census });
}

/** Reads one session, probing no socket but its own. */
export async function readTarget(
  target: Target,
  census: Census,
  scope: CallScope,
  options: RowOptions,
  text?: TextOptions,
): Promise<Result<Session, Failure<"transcript-missing" | "identity-unverified">>> {
  const readerFor = async (citizen: Citizen | null): Promise<SessionReader> =>
    new SessionReader(scope, options, await probeSockets(citizen ? [citizen] : [], false, scope), text);
  if (target.kind === "citizen") return ok(await (await readerFor(target.citizen)).ofCitizen(target.citizen));
  if (target.kind === "process") return ok((await readerFor(null)).ofProcess(target.harness, target.claim));
  const read = async (identified: Identified): Promise<Session> => {
    const owner = census.ownerOf(identified);
    return (await readerFor(owner)).ofFile(identified, owner);
  };
  return target.harness
    ? withHeader(target.path, target.harness, scope, (opened) => read(asWritten(opened, options)))
    : withAnyHeader(target.path, scope, options, read);
}
