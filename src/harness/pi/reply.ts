import { InlineTools } from "../../entwurf/pi-extension";
import { type Event, modelAndUsage, splitModel } from "../../format/events";
import { asCount, asObject, asText, type Entry } from "../../source/json";
import { modelNamed, replyText, thought } from "../events";

// `ask` is OMP's own; the others are pi's bundled example extensions.
const ASKING_TOOLS = new Set(["ask", "question", "questionnaire"]);

/** The events of a reply's content, and whether it calls a tool. */
export function blockEvents(
  blocks: readonly Entry[],
  provider: unknown,
  editsOf: (call: Entry) => string[],
  at: unknown,
): { events: Event[]; isCalling: boolean } {
  const events: Event[] = [];
  const inlineTools = InlineTools.of(provider);
  let hasCall = false;
  for (const block of blocks) {
    const text = asText(block.text);
    if (text) {
      events.push(...(inlineTools?.take(text, at) ?? [replyText(text, at)]));
    } else if (block.type === "thinking") events.push(thought(block.thinking, at));
    else if (block.type === "toolCall") {
      const { id, arguments: input } = block;
      const name = asText(block.name) ?? "";
      events.push({ kind: "call", id, name, input, asks: ASKING_TOOLS.has(name), edits: editsOf(block), at });
      hasCall = true;
    }
  }
  return { events, isCalling: hasCall || inlineTools?.isCalling === true };
}

export function modelAndSize({ model, provider, usage }: Entry): Event[] {
  const { input, cacheRead, cacheWrite } = asObject(usage);
  return modelAndUsage(asText(model), asText(provider), asCount(input) + asCount(cacheRead) + asCount(cacheWrite));
}

export function modelChange(entry: Entry): Event[] {
  const ompName = asText(entry.model);
  if (ompName) return [{ kind: "model", ...splitModel(ompName) }];
  return modelNamed(entry.modelId, entry.provider);
}
