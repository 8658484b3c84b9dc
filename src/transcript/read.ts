import type { TranscriptEvent } from "../harness/events";
import type { Header, Parent } from "../harness/harness";
import { DETAIL_BYTES, MAX_LINE_BYTES, MAX_SEARCH_BYTES, TooLarge } from "../system/limits";
import type { CallScope } from "../system/scope";
import { preview } from "../text/preview";
import type { TailCursor, TranscriptFile } from "./file";
import { abandon, History, type Message, type ToolCall, toIso } from "./history";
import { originOf } from "./origin";
import { isUnfinished, type State, StateRule, type Verdict } from "./state";

/**
 * How much text to return.
 * @public
 */
export interface TextOptions {
  /** How many of the last messages. Default: 4. */
  readonly messages?: number | undefined;
  /** How many of the last tool calls. Default: 5. */
  readonly tools?: number | undefined;
  /** The most characters of each text. Default: 200. */
  readonly chars?: number | undefined;
  /** Whether to return the last thinking block. Default: no. */
  readonly thinking?: boolean | undefined;
  /** Whether keys, tokens and passwords become `[masked]`. Default: yes. */
  readonly maskSecrets?: boolean | undefined;
}

/**
 * A model's id, without its provider. A `record` can be stale; a resume follows the `transcript`.
 * @public
 */
export interface Model {
  readonly id: string;
  readonly provider: string | null;
  readonly source: "transcript" | "record";
}

/**
 * What a transcript says in brief.
 * @public
 */
export interface Summary {
  readonly state: State;
  /** Why the state is `unknown`, else `null`. */
  readonly unknownBecause: "not-verified" | "line-too-long" | "search-limit" | "malformed" | "no-outcome" | null;
  readonly pendingTools: readonly string[];
  /** The harness's message for a `failed` turn. */
  readonly error: string | null;
  /** Agents that were still at work when the last turn ended. */
  readonly backgroundAgents: number;
  /** The age of the state. Unlike the file's time, it does not move with bookkeeping. */
  readonly lastEventAt: string | null;
  readonly model: Model | null;
  /** The input of the last request, cache included. */
  readonly contextTokens: number | null;
  readonly title: string | null;
  /** The first text that a person gave. */
  readonly task: string | null;
  readonly parent: Parent | null;
}

/**
 * The end of a conversation.
 * @public
 */
export interface Conversation {
  /** Oldest first. */
  readonly messages: readonly Message[];
  /** Oldest first. */
  readonly tools: readonly ToolCall[];
  readonly thinking: string | null;
  /** What was read: how many lines, and the times of their oldest and newest events. */
  readonly window: {
    readonly scope: "whole" | "tail";
    readonly records: number;
    readonly from: string | null;
    readonly to: string | null;
  };
}

/** The two halves of a read; a row needs only the first. */
export interface Body {
  readonly summary: Summary;
  readonly conversation: Conversation;
}

const NAME_CHARS = 200;
const SMALL_FILE_BYTES = 64 * 1024;

/** Reads backwards until the state is decided, and at most `DETAIL_BYTES` further for the rest. */
export async function readBody(
  file: TranscriptFile,
  header: Header,
  options: TextOptions,
  scope: CallScope,
): Promise<Body> {
  const { messages = 4, tools = 5, chars = 200, thinking = false, maskSecrets = true } = options;
  const shorten = (text: string): string => preview(text, chars, maskSecrets);
  const name = (text: string): string => preview(text, Math.max(chars, NAME_CHARS), maskSecrets);
  const history = new History({ messages, tools, thinking, shorten });
  const facts = new Facts();
  const rule = new StateRule();
  const cursor: TailCursor = { floor: file.size - MAX_SEARCH_BYTES, offset: file.size, records: 0, malformed: 0 };
  const readsAll = messages > 0 && file.size <= SMALL_FILE_BYTES;
  let verdict: Verdict | null = null;

  for (const event of header.decode(file.backward(cursor))) {
    facts.take(event);
    history.take(event, verdict === null);
    if (verdict === null) {
      verdict = rule.take(event);
      if (verdict) cursor.floor = file.tailFloor = Math.max(cursor.floor, cursor.offset - DETAIL_BYTES);
    }
    if (verdict && facts.isComplete && history.isComplete && !readsAll) break;
  }

  const isWhole = cursor.ended === "start";
  verdict ??= rule.conclude(isWhole);
  const unknownBecause = verdict
    ? verdict.state === "unknown"
      ? "no-outcome"
      : null
    : whyUndecided(cursor, file, scope);
  if (cursor.malformed)
    scope.report("malformed-line", file.path, `passed over ${cursor.malformed} line(s) that are not JSON`);
  // A session with no turn at all is at its prompt.
  const state = verdict?.state ?? (unknownBecause ? "unknown" : "waiting-for-user");
  const { task, parent } = originOf(file, header);
  const title = await header.title?.();
  const calls = history.tools.reverse().map((tool) => ({ ...tool, name: name(tool.name) }));
  const lastEventAt = toIso(facts.newest);
  return {
    summary: {
      state,
      unknownBecause,
      pendingTools: verdict?.pendingTools.map(name) ?? [],
      error: verdict?.error ? shorten(verdict.error) : null,
      backgroundAgents: facts.backgroundAgents,
      lastEventAt,
      model: facts.model && {
        id: name(facts.model.id),
        provider: facts.model.provider && name(facts.model.provider),
        source: "transcript",
      },
      contextTokens: facts.contextTokens,
      title: title?.trim() ? name(title) : null,
      task: task && shorten(task),
      parent,
    },
    conversation: {
      messages: history.messages.reverse(),
      tools: isUnfinished(state) ? calls : abandon(calls),
      thinking: history.thinking,
      window: {
        scope: isWhole ? "whole" : "tail",
        records: cursor.records,
        from: toIso(facts.oldest),
        to: lastEventAt,
      },
    },
  };
}

function whyUndecided(cursor: TailCursor, file: TranscriptFile, scope: CallScope): Summary["unknownBecause"] {
  if (cursor.ended === "start") return cursor.malformed ? "malformed" : null;
  const isLongLine = cursor.ended === "line-too-long";
  const limit = isLongLine
    ? new TooLarge("a line", MAX_LINE_BYTES)
    : new TooLarge("the text after the last event", MAX_SEARCH_BYTES);
  scope.reportThrown(file.path, limit);
  return isLongLine ? "line-too-long" : "search-limit";
}

/** The newest of each kind of fact, from events that come newest first. */
class Facts {
  model: { readonly id: string; readonly provider: string | null } | null = null;
  contextTokens: number | null = null;
  backgroundAgents = 0;
  newest: unknown;
  oldest: unknown;

  get isComplete(): boolean {
    return this.model !== null && this.contextTokens !== null;
  }

  take(event: TranscriptEvent): void {
    if (event.kind === "model") this.model ??= event;
    else if (event.kind === "usage") this.contextTokens ??= event.count;
    // The count is stale once anything else has happened.
    else if (event.kind === "background" && this.newest === undefined) this.backgroundAgents ||= event.count;
    else if (event.kind !== "exit" && event.at) {
      this.newest ??= event.at;
      this.oldest = event.at;
    }
  }
}
