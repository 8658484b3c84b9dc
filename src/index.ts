/**
 * Which coding agents are on this machine, what each is doing, and what can be done about it. Read-only.
 * @packageDocumentation
 */
export { buildSituation } from "./calls/build-situation";
export type { CallFailure, CallOptions } from "./calls/call";
export { certifyStore } from "./calls/certify-store";
export { type Join, joinTranscripts } from "./calls/join-transcripts";
export { type MapRow, mapSessions } from "./calls/map-sessions";
export { openTranscript } from "./calls/open-transcript";
export { type Peek, type PeekOptions, peekSession } from "./calls/peek-session";
export { precheckResume, precheckSession } from "./calls/precheck-resume";
export {
  type ConversationFailure,
  type ConversationOptions,
  type Page,
  readConversation,
} from "./calls/read-conversation";
export { readTail, type Tail } from "./calls/read-tail";
export type { Listing, ListOptions } from "./calls/rows/listing";
export type { MapOptions } from "./calls/rows/map-filter";
export { isLive, type ResumeCommand, type Row, type RowOptions } from "./calls/rows/row";
export type { PeekFailure } from "./calls/rows/selected";
export { type SearchOptions, type SearchResult, type SearchRow, searchSessions } from "./calls/search-sessions";
export type { PresenceWord } from "./calls/state-words";
export { sumUsage, type Usage, type UsageFailure, type UsageOptions } from "./calls/sum-usage";
export { type Child, type Trace, type TraceOptions, traceChildren } from "./calls/trace-children";
export type { Transcript, TranscriptFailure } from "./calls/transcript";
export type { HistoryOptions, Progress } from "./catalog/history";
export type { SelectorFailure } from "./catalog/selector";
export type { Certification, Defect, StoreFailure } from "./entwurf/certify";
export type { IdentityReason } from "./entwurf/gate";
export type { Unanswered } from "./entwurf/lineage";
export type { Ready } from "./entwurf/precheck";
export type { Citizen } from "./entwurf/record-schema";
export type { ResumeReason } from "./entwurf/refusals";
export type { Liveness } from "./entwurf/sockets";
export type { Verb } from "./entwurf/verbs";
export type { ProcessClaim } from "./evidence/claims";
export type { ProcessSign } from "./evidence/presence";
export type { TieKind } from "./evidence/rules";
export type { Failure } from "./failure";
export type { TranscriptEvent } from "./format/events";
export type { Parent } from "./format/reader";
export type { ModelRequest, Tokens } from "./format/usage";
export type { Harness, Header, TranscriptSource } from "./harness/custom";
export { BACKENDS, type Backend, type HarnessOptions } from "./harness/table";
export type { Match } from "./search/match";
export type { Entry } from "./source/json";
export type { DatabaseRow, DatabaseValue, OpenDatabase } from "./system/database";
export { nodeSystem } from "./system/node";
export type { Diagnostic, DiagnosticReason, Listed, Scope } from "./system/scope";
export type {
  FileKind,
  FileStat,
  FolderEntry,
  ListedProcess,
  OpenFile,
  ProcessEvidence,
  ProcessFiles,
  ProcessStart,
  ProcessStatus,
  System,
} from "./system/system";
export type { Json } from "./text/json";
export { oneLine } from "./text/printable";
export { shellCommand } from "./text/shell";
export type { Item } from "./transcript/items";
export { PHASES, type Phase, STATES, type State } from "./transcript/state";
export type { Author, Conversation, Message, Model, Summary, TextOptions, ToolCall } from "./transcript/summary";
export { GROUPINGS, type Grouping } from "./usage/groupings";
export type { Price, PricedRequest, UsageGroup, UsageTotals } from "./usage/totals";
