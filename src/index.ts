/**
 * Which coding agents are on this machine, what each is doing, and what can be done about it. Read-only.
 * @packageDocumentation
 */
export type { Failure } from "./failure";
export type { TranscriptEvent } from "./harness/events";
export type { Harness, Header, Parent, ProcessClaim, TranscriptSource } from "./harness/harness";
export type { Entry } from "./harness/json";
export type { HarnessOptions } from "./harness/table";
export type { Unanswered } from "./session/lineage";
export type { Listing, ListOptions } from "./session/listing";
export { type MapOptions, type MapRow, mapSessions } from "./session/map";
export { type Peek, type PeekFailure, peekSession } from "./session/peek";
export { precheckResume, precheckSession, type Ready } from "./session/precheck";
export type { ResumeCommand, ResumeReason } from "./session/resume";
export { isLive, type Row, type RowOptions, type Verb } from "./session/row";
export type { SelectorFailure } from "./session/selector";
export { buildSituation } from "./session/situation";
export type { Liveness } from "./session/sockets";
export { type Child, type Trace, type TraceOptions, traceChildren } from "./session/trace";
export { type Certification, certifyStore, type Defect, type StoreFailure } from "./store/certify";
export type { Citizen } from "./store/record-schema";
export type { CallFailure, CallOptions } from "./system/call";
export { nodeSystem } from "./system/node";
export type { Diagnostic, DiagnosticReason, Listed, Scope } from "./system/scope";
export type { FileKind, FileStat, FolderEntry, OpenFile, ProcessEvidence, ProcessStart, System } from "./system/system";
export { oneLine } from "./text/printable";
export { shellCommand } from "./text/shell";
export type { IdentityReason } from "./transcript/gate";
export type { Message, ToolCall } from "./transcript/history";
export type { State } from "./transcript/state";
export type { Conversation, Model, Summary, TextOptions } from "./transcript/summary";
export {
  type Join,
  joinTranscripts,
  openTranscript,
  readTail,
  type Tail,
  type Transcript,
} from "./transcript/transcript";
