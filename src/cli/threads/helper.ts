// Both ends of the second thread, which runs this same file.
import {
  isMainThread,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
  workerData,
} from "node:worker_threads";
import { Catalog } from "../../catalog/catalog";
import type { Job, Source } from "../../catalog/runner";
import { nodeSystem } from "../../system/node";
import { CallScope, type Diagnostic } from "../../system/scope";

interface Brief {
  readonly name: Job<unknown, unknown>["name"];
  readonly settings: unknown;
  readonly sources: readonly (Omit<Source, "reader"> & { readonly backend: string })[];
  /** The number of the next source that no thread has claimed. */
  readonly next: Int32Array;
  readonly port: MessagePort;
}

interface Report<Outcome> {
  readonly index: number;
  readonly outcome: Outcome;
  readonly diagnostics: readonly Diagnostic[];
}

/** The second thread, as the first sees it. */
export class Helper<Outcome> {
  /** By the number of their source. */
  readonly outcomes = new Map<number, Outcome>();
  hasFailed = false;
  private readonly next = new Int32Array(new SharedArrayBuffer(4));
  private readonly port: MessagePort;
  private readonly worker: Worker;

  constructor(
    name: Brief["name"],
    settings: unknown,
    sources: readonly Source[],
    firstIndex: number,
    private readonly scope: CallScope,
  ) {
    const { port1, port2 } = new MessageChannel();
    const portable = sources.map(({ reader, path, key, stat }) => ({ backend: reader.backend, path, key, stat }));
    const brief: Brief = { name, settings, sources: portable, next: this.next, port: port2 };
    this.next[0] = firstIndex;
    this.port = port1;
    // What was preloaded into the process must not run a second time.
    this.worker = new Worker(new URL(import.meta.url), { workerData: brief, transferList: [port2], execArgv: [] });
    this.worker.on("error", () => {
      this.hasFailed = true;
    });
  }

  claim(): number {
    return Atomics.add(this.next, 0, 1);
  }

  has(index: number): boolean {
    while (!this.outcomes.has(index)) {
      const report: Report<Outcome> | undefined = receiveMessageOnPort(this.port)?.message;
      if (!report) return false;
      this.outcomes.set(report.index, report.outcome);
      for (const { reason, path, message } of report.diagnostics) this.scope.report(reason, path, message);
    }
    return true;
  }

  stop(): void {
    void this.worker.terminate();
  }
}

async function help({ name, settings, sources, next, port }: Brief): Promise<void> {
  const scope = new CallScope(nodeSystem(), undefined);
  const catalog = new Catalog(scope, {});
  const job =
    name === "search" ? (await import("../../search/job")).searchJob : (await import("../../usage/job")).usageJob;
  const work = (job as Job<unknown, unknown>).start(settings, scope);
  let reported = 0;
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const source = sources[index];
    const harness = source && (await catalog.harness(source.backend));
    if (!harness) break;
    const outcome = await work({ ...source, reader: harness.reader });
    const diagnostics = scope.diagnostics.slice(reported);
    reported += diagnostics.length;
    port.postMessage({ index, outcome, diagnostics } satisfies Report<unknown>);
  }
  scope.close();
}

if (!isMainThread) void help(workerData);
