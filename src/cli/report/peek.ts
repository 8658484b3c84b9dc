import type { Peek, ToolCall } from "../../index";
import { shellCommand } from "../../text/shell";
import { clip, type Screen, type Tone, wrap } from "./screen";
import { PHASE_MARKS } from "./vocabulary";
import { age, faults, plural, selfMark, timestamp, verbs } from "./words";

const LABEL_COLUMNS = 10;
const PIPED_BYTES = 1950;
const TOOL_SHARE = 0.4;
const PIPED_QUESTION_BYTES = 700;
const TOOL_TONES: Readonly<Record<ToolCall["status"], Tone>> = {
  running: "cyan",
  failed: "red",
  done: "dim",
  unanswered: "dim",
};

type Field = readonly [label: string, text: string | null | false | undefined, tone?: Tone];

/** `peek`. With `isBrief`, the user has not said how much to show, and a pipe gets under 2 KB. */
export function peekReport(peek: Peek, screen: Screen, isBrief: boolean): string {
  const label = (name: string): string => (screen.columns ? name.padEnd(LABEL_COLUMNS) : `${name}: `);
  const lines = (fields: readonly Field[]): string[] =>
    fields.flatMap(([name, text, tone]) => (text ? [wrap(screen, label(name), text, tone)] : []));
  // Never folded or cut, so that it can be pasted.
  const resume = peek.resumeCommand ? [screen.paint("dim", label("resume")) + shellCommand(peek.resumeCommand)] : [];
  const question =
    isBrief && !screen.columns
      ? [clip(screen, peek.question ?? "", PIPED_QUESTION_BYTES)]
      : (peek.question ?? "").split("\n");
  const asks = question
    .filter((line) => line.trim())
    .map((line, at): Field => [at && screen.columns ? "" : "asks", line, "yellow"]);
  const head = [...lines([...standing(peek, screen), ...asks, ...facts(peek, screen)]), ...resume];
  const tail = [...lines([["read", windowOf(peek), "dim"]]), ...faults(screen, peek.diagnostics, [], 2)];

  const texts: Field[] = [
    ["title", peek.title, "bold"],
    ["task", peek.task],
    ["error", peek.error, "red"],
    ...peek.messages.map(({ author, text }): Field => [author, text]),
    ["thinking", peek.thinking, "dim"],
  ];
  const shares = texts.filter(([, text]) => text).length + peek.tools.length * TOOL_SHARE;
  const left =
    PIPED_BYTES - screen.size([...head, ...tail].join("\n")) - (LABEL_COLUMNS + 2) * (texts.length + peek.tools.length);
  const room = isBrief && !screen.columns ? Math.max(40, Math.floor(left / shares)) : Number.POSITIVE_INFINITY;
  const toolRoom = isBrief && screen.columns ? screen.columns - LABEL_COLUMNS : Math.floor(room * TOOL_SHARE);
  const said = texts.map(([name, text, tone]): Field => [name, text && clip(screen, text, room), tone]);
  const tools = peek.tools.map(({ name, status, summary }): Field => {
    return ["tool", clip(screen, `${name} (${status}) ${summary}`, toolRoom), TOOL_TONES[status]];
  });
  return [...head, ...lines([...said, ...tools]), ...tail].join("\n");
}

function list(...parts: (string | false | null | 0)[]): string {
  return parts.filter(Boolean).join(", ");
}

/** Which session it is, and how it stands. */
function standing(peek: Peek, screen: Screen): Field[] {
  const { pendingTools, lastEventAt } = peek;
  const state = list(
    pendingTools.length ? `${peek.state} [${clip(screen, pendingTools.join(","), 80)}]` : peek.state,
    peek.unknownBecause,
    peek.stateSource === "process" && "by its process",
    lastEventAt && `last event ${age(lastEventAt, screen)} ago`,
    peek.backgroundAgents && `${plural(peek.backgroundAgents, "agent")} in the background`,
  );
  return [
    [
      "session",
      list(
        `${peek.backend} ${peek.nativeId}`,
        peek.isSelf && selfMark(screen),
        peek.isArchived && "archived",
        ...peek.tags,
      ),
      "bold",
    ],
    ["phase", peek.phase, PHASE_MARKS[peek.phase].tone],
    ["state", state],
  ];
}

function facts(peek: Peek, screen: Screen): Field[] {
  const { model, parent, process, liveness, startedAt } = peek;
  const modelName =
    model &&
    `${model.provider ? `${model.provider}/` : ""}${model.id}${model.source === "record" ? " (from the record)" : ""}`;
  return [
    [
      "process",
      list(process.status, process.pid !== null && `pid ${process.pid}`, process.evidence && `by ${process.evidence}`),
    ],
    ["garden", list(peek.gardenId, liveness !== "unprobed" && liveness)],
    ["identity", peek.identity !== "verified" && `${peek.identity}: no transcript was read`, "red"],
    ["model", list(modelName, peek.contextTokens !== null && `${peek.contextTokens} context tokens`)],
    ["folder", peek.cwd && screen.path(peek.cwd)],
    ["branch", peek.branch && clip(screen, peek.branch, 100)],
    ["started", startedAt && `${timestamp(startedAt)}, ${age(startedAt, screen)} ago`],
    ["file", peek.transcriptPath && screen.path(peek.transcriptPath), "dim"],
    ["parent", parent && `${parent.id} (${parent.evidence})`],
    peek.gardenId ? ["verbs", verbs(peek)] : ["resume", peek.resumeBlockedBy && `no: ${peek.resumeBlockedBy}`],
  ];
}

function windowOf({ identity, window }: Peek): string | null {
  if (identity !== "verified") return null;
  const span = window.from && window.to ? `, ${timestamp(window.from)} to ${timestamp(window.to)}` : "";
  return `${window.scope === "whole" ? "whole file" : "tail only"}, ${plural(window.records, "record")}${span}`;
}
