// The compiler runs these: `npm run check:types`.
import type { ResultAsync } from "neverthrow";
import { expectTypeOf, it } from "vitest";
import type * as sitrep from "../src/index";

type Reasons<Call extends (...args: never[]) => unknown> =
  ReturnType<Call> extends ResultAsync<unknown, { reason: infer Reason }> ? Reason : never;
type Always = "invalid-options" | "aborted" | "system-error";
type Store = "store-unreadable" | "platform-unsupported";

it("gives each function a closed set of reasons", () => {
  expectTypeOf<Reasons<typeof sitrep.certifyStore>>().toEqualTypeOf<Always | Store>();
  expectTypeOf<Reasons<typeof sitrep.buildSituation>>().toEqualTypeOf<Always | Store>();
  expectTypeOf<Reasons<typeof sitrep.mapSessions>>().toEqualTypeOf<Always>();
  expectTypeOf<Reasons<typeof sitrep.joinTranscripts>>().toEqualTypeOf<Always>();
  expectTypeOf<Reasons<typeof sitrep.openTranscript>>().toEqualTypeOf<
    Always | "transcript-missing" | "identity-unverified"
  >();
  expectTypeOf<Reasons<typeof sitrep.readTail>>().toEqualTypeOf<Always | "transcript-changed" | "unreadable">();
  expectTypeOf<Reasons<typeof sitrep.precheckResume>>().toEqualTypeOf<Always | sitrep.ResumeReason>();
  expectTypeOf<Reasons<typeof sitrep.peekSession>>().toEqualTypeOf<
    Always | Store | "not-found" | "ambiguous" | Exclude<sitrep.IdentityReason, "foreign-transcript">
  >();
});

it("narrows a failure to its facts", () => {
  expectTypeOf<Extract<sitrep.PeekFailure, { reason: "ambiguous" }>["candidates"]>().toEqualTypeOf<readonly string[]>();
});

it("lets only a verified transcript be read", () => {
  type Readable = Parameters<typeof sitrep.readTail>[0];
  expectTypeOf<Pick<sitrep.Transcript, keyof sitrep.Transcript & string>>().not.toExtend<Readable>();
  expectTypeOf<Extract<sitrep.Join, { identity: "verified" }>["transcript"]>().toExtend<Readable>();
  expectTypeOf<Exclude<sitrep.Join, { identity: "verified" }>>().not.toHaveProperty("transcript");
});
