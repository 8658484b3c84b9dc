import type { Dated } from "../../catalog/catalog";
import { projectFilter } from "../../catalog/project";
import type { SessionFacts } from "../../format/reader";
import type { System } from "../../system/system";
import type { Phase, State } from "../../transcript/state";
import type { PresenceWord } from "../state-words";
import type { ListOptions } from "./listing";
import { fitsWord } from "./openness";
import { isLive } from "./row";
import type { Described } from "./row-maker";

/**
 * Which sessions the map lists, and in which order.
 * @public
 */
export interface MapOptions extends ListOptions {
  readonly backends?: readonly string[] | undefined;
  /** Only sessions in one of these states or phases, or with such a socket or process. It implies `all`. */
  readonly states?: readonly (State | Phase | PresenceWord)[] | undefined;
  /** Only sessions that are running, or may be. It implies `all`. */
  readonly live?: boolean | undefined;
  /** `attention` puts whoever waits for the user first. Default: `recent`. */
  readonly order?: "recent" | "attention" | undefined;
}

const IDLE_MS = 30_000;
const DONE_MS = 300_000;

/** The map's options, as questions that are asked as early as each can be answered. */
export class MapFilter {
  readonly earliestMs: number;
  private readonly nowMs: number;
  private readonly inProject: (cwd: string | null) => boolean;

  constructor(
    private readonly options: MapOptions,
    system: System,
  ) {
    this.nowMs = system.now();
    this.earliestMs = this.nowMs - (options.sinceSeconds ?? 3600) * 1000;
    this.inProject = projectFilter(options.project, system);
  }

  activity(writtenMs: number | null): "active" | "idle" | "done" {
    if (writtenMs === null) return "idle";
    const quietMs = this.nowMs - writtenMs;
    return quietMs < IDLE_MS ? "active" : quietMs < DONE_MS ? "idle" : "done";
  }

  /** Whether every session in the window is wanted whatever it holds. */
  get wantsAll(): boolean {
    return this.options.all === true && !this.looksInside;
  }

  /** Whether a session is wanted whatever it holds. */
  wantsUnread({ writtenMs }: Dated): boolean {
    return this.wantsAll || (!this.looksInside && this.activity(writtenMs) !== "done");
  }

  wantsFacts({ cwd, parent, writtenBy }: SessionFacts): boolean {
    return parent?.evidence !== "subagent" && this.inProject(cwd) && (!writtenBy || this.wantsBackend(writtenBy));
  }

  wants({ row, reading, mayRun }: Described, writtenMs: number | null): boolean {
    const { states, live, all } = this.options;
    if (!this.wantsBackend(row.backend) || (!reading && !this.inProject(row.cwd))) return false;
    if ((live && !mayRun) || (states && !states.some((word) => fitsWord(row, word)))) return false;
    if (isLive(row)) return true;
    if ((reading?.isEmpty && row.gardenId === null) || writtenMs === null || writtenMs < this.earliestMs) return false;
    const isSettled =
      (row.state === "waiting-for-user" || row.state === "unknown") &&
      row.phase !== "working" &&
      row.phase !== "blocked";
    return Boolean(all || states || live) || !isSettled || this.activity(writtenMs) !== "done";
  }

  private get looksInside(): boolean {
    const { project, states, live } = this.options;
    return Boolean(project || states || live);
  }

  private wantsBackend(backend: string): boolean {
    return this.options.backends?.includes(backend) ?? true;
  }
}
