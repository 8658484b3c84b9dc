/**
 * Hands a task to a new coding agent: render a role prompt, attach its skill, then drive a host for one turn or
 * leave the prompt in an inbox.
 * @packageDocumentation
 */

export type { Failure } from "../failure";
export type { CallFailure } from "./call";
export { type DriveOptions, drive, type TurnOptions } from "./drive/drive";
export type { DriveFailure, DriveReason, ErrorKind } from "./drive/failure";
export type { Runner, RunOutput, RunRequest } from "./drive/runner";
export type { Reply, Turn } from "./drive/turn";
export { detectHost, type HostStatus, listHosts } from "./host/detect";
export type { Answer, ToolCall } from "./host/envelope";
export { createHandler } from "./http/handler";
export type { Handler, HandlerOptions } from "./http/options";
export type { ReadReason } from "./input/text";
export { launch } from "./launch";
export type { Launch, LaunchFailure, LaunchOptions, LaunchReason, TakeOverOptions } from "./launch-types";
export type { Inputs } from "./prompt/inputs";
export { type NamesFailure, type Rendered, renderTemplate, type TemplateFailure } from "./prompt/render";
export {
  inspectPrompt,
  type PromptFailure,
  type PromptOptions,
  type RenderOptions,
  renderPrompt,
} from "./prompt/roles";
export type { FrontmatterFailure, PromptInfo, PromptInput } from "./prompt/template";
export { resolveSkill, type Skill, type SkillFailure } from "./skill/resolve";
export type { SkillOptions } from "./skill/roots";
export { skillSection } from "./skill/section";
export type { Forgetting, PruneOptions, Pruning } from "./state/delete";
export type { WriteFailure } from "./state/files";
export {
  forgetInbox,
  type InboxItem,
  type InboxOptions,
  type InboxReceipt,
  type InboxSummary,
  type InboxWriteFailure,
  listInbox,
  pruneInbox,
  readInbox,
  writeInbox,
} from "./state/inbox";
export type { InboxHeader } from "./state/inbox-format";
export { forgetLog, type LogSummary, listLogs, pruneLogs, readLog } from "./state/log";
export type { KeyReason, Log, LogEntry } from "./state/log-format";
export type { Listing, ListOptions, StoredReason } from "./state/shelf";
export type { Env, Surroundings } from "./surroundings";
export type { SessionFailure } from "./take-over/read-session";
