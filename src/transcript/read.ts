import type { Header } from "../harness/harness";
import type { CallScope } from "../system/scope";
import { preview } from "../text/preview";
import type { TranscriptFile } from "./file";
import { abandon, History, toIso } from "./history";
import { originOf } from "./origin";
import { isUnfinished } from "./state";
import type { Conversation, Summary, TextOptions } from "./summary";
import { walkBack } from "./walk";

const NAME_CHARS = 200;

/** Reads both ends of a transcript. Every text that leaves it is masked and cut here. */
export async function readBody(
  file: TranscriptFile,
  header: Header,
  options: TextOptions,
  scope: CallScope,
): Promise<{ summary: Summary; conversation: Conversation }> {
  const { messages = 4, tools = 5, chars = 200, thinking = false, maskSecrets = true } = options;
  const shorten = (text: string): string => preview(text, chars, maskSecrets);
  const name = (text: string): string => preview(text, Math.max(chars, NAME_CHARS), maskSecrets);
  const history = new History({ messages, tools, thinking, shorten });
  const { verdict, unknownBecause, facts, records, isWhole } = walkBack(file, header, history, scope);
  const { state } = verdict;
  const { task, parent } = originOf(file, header);
  const title = await header.title?.();
  const calls = history.tools.reverse().map((tool) => ({ ...tool, name: name(tool.name) }));
  const lastEventAt = toIso(facts.newest);
  return {
    summary: {
      state,
      unknownBecause,
      pendingTools: verdict.pendingTools.map(name),
      error: verdict.error ? shorten(verdict.error) : null,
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
        records,
        from: toIso(facts.oldest),
        to: lastEventAt,
      },
    },
  };
}
