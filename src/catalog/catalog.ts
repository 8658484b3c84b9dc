import { sep } from "node:path";
import type { Program } from "../evidence/rules";
import { resolved } from "../evidence/sight";
import { factsOf } from "../format/open";
import type { Identified, Query, Reader, SessionRef } from "../format/reader";
import { type HarnessOptions, harnessTable, type Registered } from "../harness/table";
import { isDatabaseFile } from "../source/database-files";
import { absolute } from "../system/paths";
import { type CallScope, STOP } from "../system/scope";
import { eachOnce } from "./twins";
import { writtenMs } from "./written";

/** A harness that has been loaded for one call. Its `homes` are those that exist. */
export interface Loaded extends Program {
  readonly reader: Reader;
}

/** A session, and when it was last written. */
export interface Dated {
  readonly ref: SessionRef;
  readonly writtenMs: number;
}

/** Every session of every harness, for the length of one call. */
export class Catalog {
  private readonly table: ReadonlyMap<string, Registered>;
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    readonly scope: CallScope,
    private readonly options: HarnessOptions & { readonly processes?: boolean | undefined },
  ) {
    this.table = harnessTable(options);
  }

  get backends(): string[] {
    return [...this.table.keys()];
  }

  /** A catalog of the same sessions, whose diagnostics go elsewhere. */
  within(scope: CallScope): Catalog {
    return new Catalog(scope, this.options);
  }

  /** Where a harness is looked for, whether or not anything is there. */
  homesOf(backend: string): readonly string[] {
    const { scope, options } = this;
    return scope.once(`${backend} homes`, () => {
      const roots = (options.roots ?? []).filter((root) => root.backend === backend);
      return [
        ...new Set([
          ...(this.table.get(backend)?.homes(scope) ?? []),
          ...roots.map(({ path }) => absolute(scope.system, path)),
        ]),
      ];
    });
  }

  /** The same for several harnesses, each folder once. */
  searched(backends: readonly string[]): string[] {
    return [...new Set(this.backends.flatMap((backend) => (backends.includes(backend) ? this.homesOf(backend) : [])))];
  }

  async harness(backend: string): Promise<Loaded | undefined> {
    const registered = this.table.get(backend);
    if (!registered || this.loaded.has(backend)) return this.loaded.get(backend);
    const reader = await registered.load();
    const rules = this.options.processes === false ? undefined : reader.processes;
    const harness = {
      backend,
      reader,
      homes: this.existingHomes(backend),
      rules,
      all: () => this.present(),
    };
    this.loaded.set(backend, harness);
    return harness;
  }

  /** The harness that wrote a session. Where two share a folder, only the file tells. */
  async writerOf({ reader, facts }: Identified): Promise<Loaded> {
    const writer = facts.writtenBy ? await this.harness(facts.writtenBy) : undefined;
    return writer ?? ((await this.harness(reader.backend)) as Loaded);
  }

  /** Those of these harnesses that have a home here. No other's code is loaded. */
  async present(backends: readonly string[] = this.backends): Promise<Loaded[]> {
    const wanted = this.backends.filter(
      (backend) => backends.includes(backend) && this.existingHomes(backend).length > 0,
    );
    return (await Promise.all(wanted.map((backend) => this.harness(backend)))) as Loaded[];
  }

  /** The readers to try on a path: those of its location, then the others. Each is loaded when its turn comes. */
  *readersFor(path: string): Generator<Promise<Reader>> {
    const isOwner = (backend: string): boolean =>
      this.homesOf(backend).some((home) => (path + sep).startsWith(home + sep));
    const readsDatabases = (backend: string): boolean => this.table.get(backend)?.readsDatabases ?? false;
    const isDatabase =
      isDatabaseFile(resolved(path, this.scope), this.scope) ||
      this.backends.some((backend) => readsDatabases(backend) && this.homesOf(backend).includes(path));
    const backends = this.backends.filter((backend) => readsDatabases(backend) === isDatabase);
    for (const backend of new Set([...backends.filter(isOwner), ...backends])) {
      yield this.harness(backend).then((harness) => (harness as Loaded).reader);
    }
  }

  /** Newest first, and each once however many links and homes lead to it. */
  async sessions(query: Query, backends?: readonly string[]): Promise<Dated[]> {
    const lists: SessionRef[][] = [];
    for (const { reader, homes } of await this.present(backends))
      lists.push(await reader.list(homes, query, this.scope));
    const dated: Dated[] = [];
    await this.scope.each(eachOnce(lists.flat(), this.scope), (ref) => {
      const written = writtenMs(ref.reader, ref, ref.stat, this.scope);
      const add = (ms: number): unknown => dated.push({ ref, writtenMs: ms });
      return typeof written === "number" ? add(written) : written.then(add);
    });
    return dated.sort((a, b) => b.writtenMs - a.writtenMs || (a.ref.path < b.ref.path ? 1 : -1));
  }

  /** A session's subagents, each once. A harness that fails to list them costs only those. */
  async children(parent: Identified, earliestMs: number = Number.NEGATIVE_INFINITY): Promise<SessionRef[]> {
    const { reader, homes } = await this.writerOf(parent);
    try {
      return [...eachOnce((await reader.children?.(parent, homes, earliestMs, this.scope)) ?? [], this.scope)];
    } catch (thrown) {
      this.scope.reportThrown(parent.path, thrown);
      return [];
    }
  }

  /** The native id of the session of a harness that was last written in a folder. */
  newestIn(cwd: string, backend: string): Promise<string | null> {
    const { scope } = this;
    return scope.once(`newest ${backend} session in ${cwd}`, async () => {
      const sessions = await scope.once(`every ${backend} session`, () => this.sessions({}, [backend]));
      let newest: string | null = null;
      await scope.each(sessions, async ({ ref }) => {
        const facts = ref.isPacked ? null : await factsOf(ref, scope);
        if (facts?.cwd === cwd && !facts.isSubagent) newest = facts.nativeId;
        return newest === null ? undefined : STOP;
      });
      return newest;
    });
  }

  private existingHomes(backend: string): readonly string[] {
    return this.scope.once(`${backend} homes that exist`, () =>
      this.homesOf(backend).filter((home) => this.scope.stat(home)),
    );
  }
}
