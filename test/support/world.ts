import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { type Citizen, nodeSystem, type System } from "../../src/index";
import { type Backend, buildRecord, buildSession, MemorySystem, type Script, type Step } from "../../src/testing";

/** Where the system's own tools are; the tests' PATH is empty. */
export const TOOLS = { PATH: "/usr/bin:/bin" };
export const FINISHED: readonly Step[] = [{ user: "fix the parser" }, { reply: "done" }];
export const RUNNING: readonly Step[] = [{ user: "fix the parser" }, { call: [{ id: "c1", name: "bash" }] }];

type Files = Pick<MemorySystem, "addFile" | "append" | "addFolder" | "addLink" | "addFifo" | "remove"> & {
  addSocket(path: string, behaviour?: "listening" | "stale"): string | Promise<string>;
};

export interface SessionOptions extends Partial<Script> {
  /** Seconds since it was written. */
  readonly age?: number;
  /** Makes it a citizen. */
  readonly record?: Partial<Citizen>;
}

export interface Made {
  readonly id: string;
  readonly path: string;
  readonly text: string;
  readonly gardenId: string;
}

/** A throw-away home, on disk or in memory, and ways to fill it. */
export class World<Machine extends System = System> {
  readonly app: string;
  private serial = 0;

  constructor(
    readonly system: Machine,
    readonly files: Files,
  ) {
    this.app = files.addFolder("app");
  }

  get env(): Record<string, string | undefined> {
    return this.system.env;
  }

  path(relative: string): string {
    return resolve(this.system.home(), relative);
  }

  newId(): string {
    return `${(0x1a2b0000 + ++this.serial).toString(16)}-0000-4000-8000-000000000000`;
  }

  session(backend: Backend, { age = 0, record, ...script }: SessionOptions = {}): Made {
    const writtenMs = this.system.now() - age * 1000;
    const full = { id: this.newId(), cwd: this.app, steps: FINISHED, at: new Date(writtenMs).toISOString(), ...script };
    const [{ path: relative, text }, ...sides] = buildSession(backend, full);
    const path = this.path(relative);
    if (path.endsWith(".db") && this.system.stat(path)) this.files.append(path, text);
    else this.files.addFile(path, text, writtenMs);
    for (const side of sides) {
      const isShared = side.path.endsWith(".jsonl") && this.system.stat(this.path(side.path));
      if (isShared) this.files.append(side.path, side.text);
      else this.files.addFile(side.path, side.text);
    }
    const fields = {
      backend: backend as Citizen["backend"],
      nativeSessionId: full.id,
      cwd: full.cwd,
      transcriptPath: path,
    };
    return { id: full.id, path, text, gardenId: record ? this.record({ ...fields, ...record }) : "" };
  }

  /** A pi session with a record. */
  citizen(options: SessionOptions = {}): Made {
    return this.session("pi", { record: {}, ...options });
  }

  record(fields: Partial<Citizen> = {}): string {
    const gardenId = fields.gardenId ?? `20270101T120000-${(0xa0b000 + ++this.serial).toString(16)}`;
    const recordUpdatedAt = new Date(this.system.now()).toISOString();
    const { path, text } = buildRecord({
      gardenId,
      nativeSessionId: this.newId(),
      cwd: this.app,
      recordUpdatedAt,
      ...fields,
    });
    this.files.addFile(path, text);
    return gardenId;
  }

  socketPath(gardenId: string): string {
    return this.path(`.pi/entwurf-control/${gardenId}.sock`);
  }

  /** Claude Code's pid file. */
  pidFile(pid: number, sessionId: string, fields: object = {}): string {
    return this.files.addFile(
      `.claude/sessions/${pid}.json`,
      JSON.stringify({ pid, sessionId, cwd: this.app, status: "busy", ...fields }),
    );
  }
}

export function inMemory(): World<MemorySystem> {
  const system = new MemorySystem();
  return new World(system, system);
}

export function onDisk(): World {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "s-")));
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
  const vacate = (relative: string): string => {
    const path = resolve(home, relative);
    fs.mkdirSync(dirname(path), { recursive: true });
    // The old file lives on under another name, so that its inode is not handed to the new one.
    if (fs.lstatSync(path, { throwIfNoEntry: false }))
      fs.renameSync(path, join(fs.mkdtempSync(join(home, ".old-")), "file"));
    return path;
  };
  const made = (relative: string, make: (path: string) => unknown): string => {
    const path = vacate(relative);
    make(path);
    return path;
  };
  const files: Files = {
    addFile: (relative, content, modifiedMs = Date.now()) =>
      made(relative, (path) => {
        fs.writeFileSync(path, content);
        fs.utimesSync(path, modifiedMs / 1000, modifiedMs / 1000);
      }),
    append: (relative, content) => fs.appendFileSync(resolve(home, relative), content),
    addFolder(relative) {
      fs.mkdirSync(resolve(home, relative), { recursive: true });
      return resolve(home, relative);
    },
    addLink: (relative, target) => made(relative, (path) => fs.symlinkSync(target, path)),
    addFifo: (relative) => made(relative, (path) => execFileSync("mkfifo", [path], { env: TOOLS })),
    remove: (relative) => fs.rmSync(resolve(home, relative), { recursive: true }),
    async addSocket(relative, behaviour = "listening") {
      const path = vacate(relative);
      const server = createServer((socket) => socket.on("error", () => {}).end());
      await once(server.listen(behaviour === "stale" ? `${path}~` : path), "listening");
      if (behaviour === "listening") onTestFinished(() => void server.close());
      else {
        fs.linkSync(`${path}~`, path);
        await once(server.close(), "close");
      }
      return path;
    },
  };
  // Whatever else runs on this machine, and whether it is a container, must not change a result.
  const apart = { listProcesses: async () => null, confinedSince: () => null };
  return new World({ ...nodeSystem(), ...apart, env: {}, home: () => home, cwd: () => home }, files);
}

/** For `describe.each`: every rule must hold on both. */
export const WORLDS = [
  ["on disk", onDisk],
  ["in memory", inMemory],
] as const;

/** A system with some methods replaced. */
export function altered(system: System, changes: Partial<System>): System {
  return new Proxy(system, {
    get: (target, key: keyof System) =>
      changes[key] ?? (typeof target[key] === "function" ? target[key].bind(target) : target[key]),
  });
}

export function jsonl(...entries: readonly unknown[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

/** A system that also tells which files were opened, and how many bytes were read. */
export function metered(system: System): { system: System; opened: string[]; bytes: () => number } {
  const opened: string[] = [];
  let total = 0;
  const open: System["open"] = (path, links) => {
    const file = system.open(path, links);
    opened.push(path);
    const read: typeof file.read = (into, length, position) => {
      total += length;
      return file.read(into, length, position);
    };
    return { stat: file.stat, read, close: () => file.close() };
  };
  return { system: altered(system, { open }), opened, bytes: () => total };
}
