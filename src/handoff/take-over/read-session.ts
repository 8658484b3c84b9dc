// Hand-off's only use of the reading side. It is loaded on demand, so that no other launch pays for it.
import { ok, type ResultAsync, safeTry } from "neverthrow";
import type { Failure } from "../../failure";
import { nodeSystem, peekSession, readConversation } from "../../index";
import type { Steps } from "../steps";
import { placeOf, type Surroundings } from "../surroundings";
import { formatBrief } from "./brief";
import { Digest, LIMITS } from "./digest";

/**
 * Why the session to take over could not be read.
 * @public
 */
export type SessionFailure = Failure<
  | "not-found"
  | "ambiguous"
  | "no-transcript"
  | "relative-path"
  | "transcript-missing"
  | "foreign-transcript"
  | "identity-unverified"
  | "transcript-changed"
  | "unreadable"
  | "invalid-cursor"
  | "store-unreadable"
  | "platform-unsupported"
  | "invalid-options"
  | "aborted"
  | "system-error"
>;

// A page holds its tools' whole output.
const PAGE_ITEMS = 200;

interface Briefing {
  readonly brief: string;
  readonly cwd: string | null;
}

export function readSession(
  selector: string,
  options: Surroundings & { readonly signal?: AbortSignal | undefined },
): ResultAsync<Briefing, SessionFailure> {
  const system = { ...nodeSystem(), ...placeOf(options) };
  const common = { system, signal: options.signal };
  return safeTry(async function* (): Steps<Briefing, SessionFailure> {
    const peek = yield* peekSession(selector, { ...common, answer: true, messages: 0, tools: 0, chars: LIMITS.task });
    let digest = new Digest();
    let after: string | undefined;
    for (let hasMore = true; hasMore; ) {
      const page = yield* readConversation(selector, { ...common, after, limit: PAGE_ITEMS });
      if (page.from === 0) digest = new Digest();
      digest.addPage(page.from, page.items);
      for (const { message } of page.diagnostics) digest.noteFault(message);
      after = page.cursor;
      hasMore = page.hasMore;
    }
    return ok({ brief: formatBrief(peek, digest), cwd: peek.cwd });
  });
}
