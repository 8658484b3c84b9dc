import type { Branch } from "../../format/grammar";
import { type Entry, textOf, toMs } from "../../source/json";
import { type Line, RevisedLine } from "../../source/log";
import { glance } from "./lines";
import { HOOK_FEEDBACK } from "./messages";

const BLOCKED = "Agent execution blocked: ";
const AT_ONCE_MS = 2000;

/**
 * A hook that refuses a reply has its reason sent as a prompt, with the person's last prompt for `displayContent`.
 * Only the warning before it tells it from a command. It takes lines newest first.
 */
export class HookFeedback implements Required<Branch> {
  /** A `user` line, and the notices before it. */
  private held: Line[] = [];

  constructor(private readonly keep: (line: Line) => void) {}

  take(line: Line): void {
    const { kind } = glance(line);
    const [user] = this.held;
    if (user && (kind === "notice" || kind === "other")) {
      if (kind === "notice" && isFeedback(line.entry, user)) {
        this.held[0] = new RevisedLine(user, { type: HOOK_FEEDBACK, timestamp: user.entry.timestamp });
      }
      this.held.push(line);
      return;
    }
    this.finish();
    if (kind === "user") this.held.push(line);
    else this.keep(line);
  }

  finish(): void {
    for (const line of this.held) this.keep(line);
    this.held.length = 0;
  }
}

function isFeedback(notice: Entry, user: Line): boolean {
  const warning = notice.type === "warning" ? textOf(notice.content) : "";
  if (!warning.startsWith(BLOCKED) || !user.entry.displayContent) return false;
  const { content, timestamp } = user.entry;
  // The warning shows the hook's `systemMessage` instead of its reason, where it has one.
  const [warnedMs, sentMs] = [toMs(notice.timestamp), toMs(timestamp)];
  return (
    warning === BLOCKED + textOf(content) || (warnedMs !== null && sentMs !== null && sentMs - warnedMs < AT_ONCE_MS)
  );
}
