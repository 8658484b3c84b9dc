import { createRequire } from "node:module";
import type { ResultAsync } from "neverthrow";
import { onTestFinished, vi } from "vitest";
import {
  buildSituation,
  type MapOptions,
  type MapRow,
  mapSessions,
  type Peek,
  type PeekOptions,
  peekSession,
  type Row,
} from "../../src/index";
import type { World } from "./world";

/** The library as it is published. */
export const built: typeof import("../../src/index") = createRequire(import.meta.url)("../../dist/index.js");

export async function value<Value>(call: ResultAsync<Value, unknown>): Promise<Value> {
  const result = await call;
  if (result.isErr()) throw new Error(JSON.stringify(result.error));
  return result.value;
}

/** The failure's reason, or `null` for a success. */
export async function reason(call: ResultAsync<unknown, { reason: string }>): Promise<string | null> {
  return (await call).match(
    () => null,
    (failure) => failure.reason,
  );
}

export function peek({ system }: World, selector: string, options: PeekOptions = {}): Promise<Peek> {
  return value(peekSession(selector, { system, ...options }));
}

export async function mapRows({ system }: World, options: MapOptions = {}): Promise<readonly MapRow[]> {
  return (await value(mapSessions({ system, all: true, sinceSeconds: 1e9, ...options }))).rows;
}

export async function rowOf({ system }: World, gardenId: string): Promise<Row | undefined> {
  return (await value(buildSituation({ system, all: true }))).rows.find((row) => row.gardenId === gardenId);
}

export function texts({ messages }: Peek): string[] {
  return messages.map(({ text }) => text);
}

/** Seeded, so that a failure repeats. `FUZZ_RUNS` and `FUZZ_SEED` make a longer or another run. */
export function runs(usual: number): { seed: number; numRuns: number } {
  return { seed: Number(process.env.FUZZ_SEED ?? 20270101), numRuns: Number(process.env.FUZZ_RUNS ?? usual) };
}

/** A signal that fires at the first pause, with every chance to pause taken. The system's clock stays as it is. */
export function abortAtFirstPause(): AbortSignal {
  let seconds = 0;
  const uptime = vi.spyOn(process, "uptime").mockImplementation(() => seconds++);
  onTestFinished(() => uptime.mockRestore());
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  return controller.signal;
}
