import type { Parent } from "../format/reader";
import type { State } from "./state";

/**
 * Who said something. An `agent` is another agent, or a notice of the harness.
 * @public
 */
export type Author = "person" | "assistant" | "agent";

/**
 * One line of the conversation.
 * @public
 */
export interface Message {
  readonly role: "user" | "assistant";
  readonly author: Author;
  readonly text: string;
  readonly at: string | null;
}

/**
 * One tool call. It is `unanswered` when its turn went on or ended without a result.
 * @public
 */
export interface ToolCall {
  readonly name: string;
  readonly status: "running" | "done" | "failed" | "unanswered";
  /** The command, path or other main input. */
  readonly summary: string;
  readonly output: string | null;
  readonly at: string | null;
}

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
  /** What a blocked session asks: the question and its options, the plan, or the command. */
  readonly question: string | null;
  /** The harness's message for a `failed` turn. */
  readonly error: string | null;
  /** Agents that were still at work when the last turn ended. */
  readonly backgroundAgents: number;
  /** The age of the state. Unlike the file's time, it does not move with bookkeeping. */
  readonly lastEventAt: string | null;
  readonly startedAt: string | null;
  /** The git branch, where the harness records it. */
  readonly branch: string | null;
  readonly model: Model | null;
  /** The newest size of the context that the harness recorded, cache included. */
  readonly contextTokens: number | null;
  readonly title: string | null;
  /** The first text that a person gave; for a subagent, its first prompt. */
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
