import { type Event, handedIn, modelAndUsage } from "../../format/events";
import { FOLLOWS, type Grammar, OPENS } from "../../format/grammar";
import { filesInPatch } from "../../format/inputs";
import { asCount, asObject, asText, blocksOf, type Entry } from "../../source/json";
import { newTurn, type Prompter, replyText, thought } from "../events";
import { isFailure, kindOf, outputOf, SUBMIT_TOOL, typedText } from "./messages";

const OUTCOMES = ["finished", "interrupted", "failed"] as const;
// The list that says what each of these tools works on.
const MAIN_LISTS = ["commands", "files", "file_paths", "queries", "requests"];

/** Reads the entries of `Turns`. */
export function clineGrammar(prompter: Prompter): Grammar {
  return {
    place: ({ entry }) => (["prompt", "reply"].includes(kindOf(entry)) ? OPENS : FOLLOWS),
    decode: (entries) => entries.flatMap((entry) => decodeEntry(entry, prompter)),
  };
}

function decodeEntry(entry: Entry, author: Prompter): Event[] {
  const { mark, content, ts: at } = entry;
  if (mark === "compaction") return [{ kind: "compaction", at }];
  if (mark === "end") {
    const outcome = OUTCOMES.find((each) => each === entry.outcome) ?? "unknown";
    return [{ kind: "turn-end", outcome, error: asText(entry.error), at }];
  }
  switch (kindOf(entry)) {
    case "prompt":
      return newTurn(author, typedText(entry), at);
    case "steer":
      return [
        { kind: "request", at },
        { kind: "message", author, text: typedText(entry), at },
      ];
    case "reply": {
      const { id, provider } = asObject(entry.modelInfo);
      const tokens = asCount(asObject(entry.metrics).inputTokens);
      const blocks = blocksOf(content).flatMap((block) => blockEvents(block, at));
      return [{ kind: "request", at }, ...modelAndUsage(asText(id), asText(provider), tokens), ...blocks];
    }
    case "results":
      return blocksOf(content).flatMap((block) => (block.type === "tool_result" ? resultOf(block, at) : []));
    case "error":
    case "reminder":
      return [{ kind: "request", at }];
    case "notice":
      return [];
  }
}

function blockEvents(block: Entry, at: unknown): Event[] {
  if (block.type === "text") return [replyText(block.text, at)];
  if (block.type === "thinking") return [thought(block.thinking, at)];
  if (block.type !== "tool_use") return [];
  const { id, input } = block;
  const name = asText(block.name) ?? "";
  const edits = editsOf(name, input);
  const summary = edits.join(", ") || listedIn(asObject(input));
  const call: Event = {
    kind: "call",
    id,
    name,
    input,
    asks: name === "ask_question",
    summary: summary || null,
    edits,
    at,
  };
  return name === SUBMIT_TOOL ? [call, ...handedIn(asObject(input).summary, at)] : [call];
}

function resultOf(block: Entry, at: unknown): Event {
  const tool = asText(block.name);
  return { kind: "result", id: block.tool_use_id, text: outputOf(block), failed: isFailure(block), tool, at };
}

function editsOf(name: string, input: unknown): string[] {
  if (name === "apply_patch") return filesInPatch(input);
  const path = name === "editor" ? asText(asObject(input).path) : null;
  return path ? [path] : [];
}

function listedIn(input: Entry): string {
  const list = MAIN_LISTS.map((key) => input[key]).find((each) => each !== undefined);
  const texts = [list].flat().flatMap((each) => {
    const { command, path, url } = asObject(each);
    return asText(each) ?? asText(command) ?? asText(path) ?? asText(url) ?? [];
  });
  return texts.join("; ");
}
