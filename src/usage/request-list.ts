import type { ModelRequest } from "../format/usage";
import { hashId, NO_ID } from "./seen";

/** What neighbouring requests mostly share. */
type Label = Required<Pick<ModelRequest, "model" | "provider" | "serviceTier" | "copiedFrom">>;

/** A session's requests, in a tenth of the memory that objects take, and cheap to send to another thread. */
export interface RequestList {
  readonly labels: readonly Label[];
  /** `FIGURES` for each request. */
  readonly figures: Float64Array;
}

/** A request, with every field filled in and a hash for its id. */
export interface ListedRequest extends Required<Omit<ModelRequest, "id">> {
  readonly atMs: number;
  readonly idLow: number;
  readonly idHigh: number;
}

const FIGURES = 11;

/** Builds a `RequestList`. */
export class RequestWriter {
  private readonly labels: Label[] = [];
  private readonly figures: number[] = [];

  get list(): RequestList {
    return { labels: this.labels, figures: new Float64Array(this.figures) };
  }

  add(request: ModelRequest, atMs: number): void {
    const { id, model, provider = null, serviceTier = null, copiedFrom = null } = request;
    const last = this.labels.at(-1);
    const isAsLast =
      last?.model === model &&
      last.provider === provider &&
      last.serviceTier === serviceTier &&
      last.copiedFrom === copiedFrom;
    if (!isAsLast) this.labels.push({ model, provider, serviceTier, copiedFrom });
    const { idLow, idHigh } = id === null ? NO_ID : hashId(id);
    const { input, output, cacheRead, cacheWrite, cacheWriteHour = 0, count = 1, costUsd } = request;
    const label = this.labels.length - 1;
    this.figures.push(
      label,
      idLow,
      idHigh,
      atMs,
      input,
      output,
      cacheRead,
      cacheWrite,
      cacheWriteHour,
      count,
      costUsd ?? 0,
    );
  }
}

export function eachRequest({ labels, figures }: RequestList, visit: (request: ListedRequest) => void): void {
  for (let start = 0; start < figures.length; start += FIGURES) {
    const figure = (offset: number): number => figures[start + offset] as number;
    const { model, provider, serviceTier, copiedFrom } = labels[figure(0)] as Label;
    visit({
      model,
      provider,
      serviceTier,
      copiedFrom,
      idLow: figure(1),
      idHigh: figure(2),
      atMs: figure(3),
      input: figure(4),
      output: figure(5),
      cacheRead: figure(6),
      cacheWrite: figure(7),
      cacheWriteHour: figure(8),
      count: figure(9),
      costUsd: figure(10),
    });
  }
}
