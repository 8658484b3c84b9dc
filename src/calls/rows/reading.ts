import { readLaunchPrompt } from "../../entwurf/launch";
import type { Call } from "../../format/events";
import { questionsIn, summarise } from "../../format/inputs";
import type { Body, Identified, Parent, Session } from "../../format/reader";
import { toIso, toMs } from "../../source/json";
import { type CallScope, STOP } from "../../system/scope";
import { cleanJson } from "../../text/json";
import { preview } from "../../text/preview";
import { type Ending, readEnding } from "../../transcript/ending";
import { eachOpeningPrompt } from "../../transcript/opening";
import { Recent, type RecentCall } from "../../transcript/recent";
import { isUnfinished, type Verdict } from "../../transcript/state";
import type { Conversation, Summary, TextOptions, ToolCall } from "../../transcript/summary";

/** What both ends of a transcript say. */
export interface Reading {
  readonly session: Identified;
  readonly summary: Summary;
  /** Empty unless text was asked for. */
  readonly conversation: Conversation;
  /** The final reply of the newest turn, if it was asked for. It alone is not yet masked. */
  readonly answer: string | null;
  /** What the pending calls would ask, should the process say that it waits. */
  pendingQuestion(): string | null;
  /** Whether nothing was asked or run. */
  readonly isEmpty: boolean;
  readonly stepStartedMs: number | null;
}

/** How much to read. Without `text`, only what a row needs. */
export interface ReadingOptions {
  readonly maskSecrets?: boolean | undefined;
  readonly text?: (TextOptions & { readonly answer?: boolean | undefined }) | undefined;
}

/** What there is of a transcript that was not read. */
export const NO_CONVERSATION: Conversation = {
  messages: [],
  tools: [],
  thinking: null,
  window: { scope: "tail", records: 0, from: null, to: null },
};

const NAME_CHARS = 200;
// Room for several questions with their options, or the start of a plan.
const QUESTION_CHARS = 2000;

/** Reads both ends of a session. Every preview that leaves it is masked and cut here. */
export async function readSession(
  session: Session,
  body: Body,
  { maskSecrets = true, text }: ReadingOptions,
  scope: CallScope,
): Promise<Reading> {
  const { messages = 4, tools = 5, chars = 200, thinking = false, answer = false } = text ?? {};
  const previews = scope.once(`previews ${chars} ${maskSecrets}`, () => new Previews(chars, maskSecrets));
  const insistsOnTools = text?.tools !== undefined;
  const recent = text ? new Recent({ messages, tools, insistsOnTools, thinking, answer }, previews.text) : null;
  const ending = await readEnding(session, body, recent, scope);
  const { verdict, latest } = ending;
  const { task, launcher } = await readOrigin(session, body, scope);
  const title = await session.title?.(ending.reach);
  const pendingQuestion = (): string | null => previews.question(verdict);
  const { reader, path, key, stat, facts } = session;
  const branch = latest.branch ?? facts.branch;
  return {
    session: { reader, path, key, stat, facts },
    summary: {
      state: verdict.state,
      unknownBecause: ending.unknownBecause,
      pendingTools: verdict.pending.flatMap(({ name }) => (name ? previews.name(name) : [])),
      question: verdict.state === "needs-input" ? pendingQuestion() : null,
      error: verdict.error ? previews.text(verdict.error) : null,
      backgroundAgents: latest.backgroundAgents,
      lastEventAt: toIso(latest.newestAt),
      startedAt: toIso(facts.startedAt),
      branch: branch ? previews.name(branch) : null,
      model: latest.model && {
        id: previews.name(latest.model.id),
        provider: latest.model.provider && previews.name(latest.model.provider),
        source: "transcript",
      },
      contextTokens: latest.contextTokens,
      title: title?.trim() ? previews.name(title) : null,
      task: task && previews.text(task),
      parent: launcher ?? facts.parent ?? null,
    },
    conversation: recent ? conversationOf(recent, ending, previews) : NO_CONVERSATION,
    answer: recent?.answer ?? null,
    pendingQuestion,
    isEmpty: ending.isWhole && !latest.hasActivity && task === null && verdict.state === "waiting-for-user",
    stepStartedMs: toMs(latest.stepStartedAt),
  };
}

async function readOrigin(
  session: Session,
  body: Body,
  scope: CallScope,
): Promise<{ task: string | null; launcher: Parent | null }> {
  const origin: { task: string | null; launcher: Parent | null } = { task: null, launcher: null };
  await eachOpeningPrompt(session, body, scope, (text) => {
    const { task, launcher } = readLaunchPrompt(text);
    origin.task = task;
    origin.launcher = launcher ?? origin.launcher;
    return task === null ? undefined : STOP;
  });
  return origin;
}

function conversationOf(
  recent: Recent,
  { verdict, latest, records, isWhole }: Ending,
  previews: Previews,
): Conversation {
  const toolCall = ({ call, result, isInCurrentStep }: RecentCall): ToolCall => {
    const open = isInCurrentStep && isUnfinished(verdict.state) ? "running" : "unanswered";
    return {
      name: previews.name(call.name),
      status: result ? (result.failed ? "failed" : "done") : open,
      summary: previews.text(previews.summary(call)),
      output: result?.text ?? null,
      at: toIso(call.at),
    };
  };
  return {
    messages: recent.messages.toReversed().map(({ author, text, at }) => ({
      role: author === "assistant" ? "assistant" : "user",
      author,
      text,
      at: toIso(at),
    })),
    tools: recent.calls.toReversed().map(toolCall),
    thinking: recent.thinking,
    window: { scope: isWhole ? "whole" : "tail", records, from: toIso(latest.oldestAt), to: toIso(latest.newestAt) },
  };
}

class Previews {
  /** Models, branches and tools recur from row to row. */
  private readonly names = new Map<string, string>();

  constructor(
    private readonly chars: number,
    private readonly maskSecrets: boolean,
  ) {}

  readonly text = (text: string): string => preview(text, this.chars, this.maskSecrets);

  name(text: string): string {
    const name = this.names.get(text) ?? preview(text, Math.max(this.chars, NAME_CHARS), this.maskSecrets);
    if (text.length <= NAME_CHARS) this.names.set(text, name);
    return name;
  }

  summary(call: Call): string {
    return call.summary ?? summarise(cleanJson(call.input, this.maskSecrets));
  }

  question({ pending, approval }: Verdict): string | null {
    const asking = pending.filter(({ asks }) => asks);
    const asked = asking.map(
      (call) => call.question ?? questionsIn(cleanJson(call.input, this.maskSecrets)) ?? this.summary(call),
    );
    // Where only the process says that it waits, nothing tells for which of several calls.
    const commands = (): string => pending.map((call) => `${call.name}: ${this.summary(call)}`).join("\n");
    const question = asked.join("\n") || approval || commands();
    return question ? preview(question, Math.max(this.chars, QUESTION_CHARS), this.maskSecrets) : null;
  }
}
