import type { Call, CallResult, Event, Outcome } from "../format/events";
import { resolveFrom, summarise } from "../format/inputs";
import type { Step } from "../format/steps";
import { toIso } from "../source/json";
import { cleanJson, type Json } from "../text/json";
import { preview, wholeText } from "../text/preview";
import type { Author, ToolCall } from "./summary";

/**
 * One element of a conversation. Its `id` is unique in the session, and stays the same as the session grows.
 * @public
 */
export type Item = { readonly id: string; readonly at: string | null } & (
  | { readonly kind: "message"; readonly author: Author; readonly text: string }
  | { readonly kind: "thinking"; readonly text: string }
  | {
      readonly kind: "tool";
      /** The harness's own id of the call, where it has one. */
      readonly callId: string | null;
      readonly name: string;
      readonly input: Json;
      /** The command, path or other main input, in at most 200 characters. */
      readonly summary: string;
      readonly output: string | null;
      readonly status: ToolCall["status"];
      /** The absolute paths that an edit tool changed. */
      readonly edited: readonly string[];
    }
  | { readonly kind: "compaction" }
  | {
      readonly kind: "turn-end";
      readonly outcome: "finished" | "interrupted" | "failed" | "unknown";
      readonly error: string | null;
    }
);

type ToolItem = Extract<Item, { kind: "tool" }>;

/** How items are made. */
export interface ItemOptions {
  readonly thinking: boolean;
  readonly maskSecrets: boolean;
  /** What relative paths of edits start from. */
  readonly cwd: string | null;
}

/** All that is needed to fold on from the start of a step. */
export interface Checkpoint {
  readonly position: number;
  /** The number of the step's first item. */
  readonly index: number;
  readonly isTurnOpen: boolean;
}

interface Running {
  readonly index: number;
  readonly item: ToolItem;
  readonly call: Call;
  readonly checkpoint: Checkpoint;
}

const SUMMARY_CHARS = 200;

/** Folds steps, oldest first, into numbered items. */
export class ItemFold {
  /** From the number `firstIndex` on. */
  readonly items: Item[] = [];
  firstIndex: number;
  private isTurnOpen: boolean;
  /** By the call's id, oldest first. */
  private readonly running = new Map<unknown, Running>();
  private oldestUnsettled: Checkpoint | null = null;
  private lowestChanged = 0;
  private stepId = "";
  private readonly countInStep = new Map<string, number>();

  constructor(
    { index, isTurnOpen }: Checkpoint,
    private readonly options: ItemOptions,
  ) {
    this.firstIndex = index;
    this.isTurnOpen = isTurnOpen;
  }

  /** The number of the next item. */
  get nextIndex(): number {
    return this.firstIndex + this.items.length;
  }

  /** The newest point before which no item can change, whatever this step, still to be taken, and later ones hold. */
  checkpointBefore(step: Step): Checkpoint {
    let oldest = this.oldestUnsettled ?? this.at(step);
    const [running] = this.running.values();
    if (running && running.checkpoint.position < oldest.position) oldest = running.checkpoint;
    return oldest;
  }

  /** Gives the lowest number that the step added or changed; `nextIndex` if it did neither. */
  take(step: Step): number {
    const checkpoint = this.at(step);
    this.lowestChanged = checkpoint.index;
    this.stepId = step.id;
    this.countInStep.clear();
    for (const event of step.events) this.takeEvent(event, checkpoint);
    if (step.isUnsettled) this.oldestUnsettled ??= checkpoint;
    return this.lowestChanged;
  }

  /** Lets go of the items before this number, which must not be past a checkpoint. */
  forgetBefore(index: number): void {
    this.items.splice(0, index - this.firstIndex);
    this.firstIndex = index;
  }

  private at({ start }: Step): Checkpoint {
    return { position: start, index: this.nextIndex, isTurnOpen: this.isTurnOpen };
  }

  private takeEvent(event: Event, checkpoint: Checkpoint): void {
    const { thinking, maskSecrets } = this.options;
    switch (event.kind) {
      case "turn-start": {
        const id = this.newId("unended");
        if (this.running.size > 0) this.endTurn(id, "interrupted", null, event.at);
        else if (!event.maySteer) this.endTurn(id, "unknown", null, event.at);
        this.isTurnOpen = true;
        break;
      }
      case "request":
        this.isTurnOpen = true;
        break;
      case "message":
        if (!event.text.trim()) break;
        this.items.push({
          id: this.newId("message"),
          at: toIso(event.at),
          kind: "message",
          author: event.author,
          text: wholeText(event.text, maskSecrets),
        });
        break;
      case "thinking":
        if (!thinking || !event.text.trim()) break;
        this.items.push({
          id: this.newId("thinking"),
          at: toIso(event.at),
          kind: "thinking",
          text: wholeText(event.text, maskSecrets),
        });
        break;
      case "call":
        this.startCall(event, checkpoint);
        break;
      case "result":
        this.endCall(event);
        break;
      case "compaction":
        this.items.push({ id: this.newId("compaction"), at: toIso(event.at), kind: "compaction" });
        break;
      case "turn-end":
        this.endTurn(this.newId("end"), event.outcome, event.error ?? null, event.at);
        break;
      case "exit":
        this.endTurn(this.newId("end"), "interrupted", null, event.at);
        break;
    }
  }

  private startCall(call: Call, checkpoint: Checkpoint): void {
    this.isTurnOpen = true;
    if (!call.name) return;
    const { maskSecrets } = this.options;
    const input = cleanJson(call.input, maskSecrets);
    const item: ToolItem = {
      id: this.newId("tool"),
      at: toIso(call.at),
      kind: "tool",
      callId: typeof call.id === "string" ? wholeText(call.id, false) : null,
      name: wholeText(call.name, maskSecrets),
      input,
      summary: call.summary
        ? preview(call.summary, SUMMARY_CHARS, maskSecrets)
        : preview(summarise(input), SUMMARY_CHARS, false),
      output: null,
      status: "running",
      edited: [],
    };
    // Of calls that share an id, only the first can be told its result.
    const key = this.running.has(call.id) ? item : call.id;
    this.running.set(key, { index: this.nextIndex, item, call, checkpoint });
    this.items.push(item);
  }

  private endCall({ id, text, failed }: CallResult): void {
    const running = this.running.get(id);
    if (!running) return;
    this.running.delete(id);
    const { cwd, maskSecrets } = this.options;
    const edits = failed ? [] : (running.call.edits ?? []);
    const edited = [...new Set(edits.map((path) => wholeText(resolveFrom(cwd, path), maskSecrets)))];
    this.replace(running, {
      ...running.item,
      output: wholeText(text, maskSecrets),
      status: failed ? "failed" : "done",
      edited,
    });
  }

  // The id is spent even where no turn is open, since a read of the last items may not know whether one was.
  private endTurn(id: string, outcome: Outcome, error: string | null, at: unknown): void {
    if (!this.isTurnOpen) return;
    for (const running of this.running.values()) this.replace(running, { ...running.item, status: "unanswered" });
    this.running.clear();
    this.isTurnOpen = false;
    this.oldestUnsettled = null;
    const masked = error ? wholeText(error, this.options.maskSecrets) : null;
    this.items.push({ id, at: toIso(at), kind: "turn-end", outcome, error: masked });
  }

  private replace({ index }: Running, item: ToolItem): void {
    this.items[index - this.firstIndex] = item;
    this.lowestChanged = Math.min(this.lowestChanged, index);
  }

  // Counted by kind, so that an id depends neither on `thinking` nor on what is later added to its step.
  private newId(kind: string): string {
    const count = this.countInStep.get(kind) ?? 0;
    this.countInStep.set(kind, count + 1);
    return wholeText(`${this.stepId}:${kind}${count || ""}`, false);
  }
}
