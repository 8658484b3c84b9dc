// Subagents and shells outlive the turn that started them, and their last word can be many steps back.
import type { Event } from "../../format/events";
import { asObject, asObjects, asText, type Entry } from "../../source/json";
import { holding, type Log } from "../../source/log";
import { DETAIL_BYTES, LONG_LINE_BYTES } from "../../system/limits";
import { isFreshStart, subagentOf } from "./lines";
import { approvalOf, shellNotice } from "./tools";

// Each starts with a rare letter, which makes its search fast.
const WORK = ["gentId", "hellId"];
const ENDS = ["bort", "hutdown", "n.resume"];
// Copilot waits for none that is detached.
const RUNNING_SHELL =
  /^<command (?:started in background )?with shellId: ([^\s>]+)(?:>| is still running after| moved to background)/;
const ENDS_AGENT = new Set<unknown>(["subagent.completed", "subagent.failed", "abort", "session.error"]);

/** What is still at work behind the conversation, and the permission prompts that its subagents have open. */
export function backgroundWork(log: Log): Event[] {
  const work = new Work();
  for (const entry of mayHaveWork(log) ? newestFirst(log, [...WORK, ...ENDS]) : []) {
    if (endsAll(entry)) break;
    work.take(entry);
  }
  return work.events();
}

/** Most sessions have ended, which their last line shows. Most others never started anything. */
function mayHaveWork(log: Log): boolean {
  const [last] = log.backward();
  if (last?.lines[0]?.head.startsWith('{"type":"session.shutdown"')) return false;
  const [newest] = newestFirst(log, WORK);
  return newest !== undefined;
}

function* newestFirst(log: Log, marks: readonly string[]): Generator<Entry> {
  for (const { lines, reached } of log.backward(holding(...marks))) {
    for (const line of lines) if (line.size < 4 * LONG_LINE_BYTES) yield line.entry;
    if (log.size - reached >= DETAIL_BYTES) return;
  }
}

function endsAll(entry: Entry): boolean {
  const { type, data } = entry;
  if (type === "session.resume") return isFreshStart(asObject(data));
  return (type === "session.shutdown" || type === "abort") && !subagentOf(entry);
}

/** Takes lines newest first, so the first word about each agent or shell is the one that holds. */
class Work {
  private readonly isRunning = new Map<string, boolean>();
  private readonly awaitedAgents = new Set<string>();
  private readonly decided = new Set<unknown>();
  private readonly approvals: Event[] = [];

  take(entry: Entry): void {
    const agent = subagentOf(entry);
    const body = asObject(entry.data);
    if (agent) this.takeOfAgent(`agent ${agent}`, entry, body);
    else this.takeOfShell(entry.type, body);
  }

  /** Oldest first. */
  events(): Event[] {
    const running = [...this.isRunning].filter(([name, isRunning]) => isRunning && !this.awaitedAgents.has(name));
    return [...this.approvals.toReversed(), { kind: "background", count: running.length }];
  }

  // An agent that is given more work ends it with a plain reply, and no second `subagent.completed`.
  private takeOfAgent(name: string, { type, timestamp }: Entry, body: Entry): void {
    if (ENDS_AGENT.has(type)) this.note(name, false);
    else if (type === "assistant.message") this.note(name, asObjects(body.toolRequests).length > 0);
    else if (type === "user.message" || type === "assistant.turn_start") this.note(name, true);
    else if (type === "permission.completed") this.decided.add(body.requestId);
    else if (type === "permission.requested" && !body.resolvedByHook && !this.decided.has(body.requestId)) {
      if (this.isRunning.get(name) !== false) this.approvals.push(approvalOf(body, timestamp));
    } else if (type === "subagent.started") {
      this.note(name, true);
      // The parent's own call is still open, and says so.
      if (body.executionMode === "sync") this.awaitedAgents.add(name);
    }
  }

  // A notification ends a shell, and so does a call that reads or stops it, unless its result says that it still runs.
  private takeOfShell(type: unknown, body: Entry): void {
    const notice = type === "tool.execution_complete" ? shellNotice(asText(asObject(body.result).content) ?? "") : "";
    const running = RUNNING_SHELL.exec(notice)?.[1];
    const named = asObject(body.kind).shellId ?? asObject(body.arguments).shellId;
    const id = running ?? asText(named);
    if (id !== null) this.note(`shell ${id}`, running !== undefined);
  }

  private note(name: string, isRunning: boolean): void {
    if (!this.isRunning.has(name)) this.isRunning.set(name, isRunning);
  }
}
