import { expect, it } from "vitest";
import * as source from "../../src/index";
import { built } from "../support/calls";
import { inMemory, metered } from "../support/world";

type Library = typeof source;
type Loose = (...args: unknown[]) => ReturnType<Library["certifyStore"]>;

const LIBRARIES: [string, Library][] = [
  ["the source", source],
  ["the build", built],
];
const CITIZEN = {
  gardenId: "20270101T120000-a0b001",
  backend: "pi",
  nativeSessionId: "n",
  cwd: "/",
  transcriptPath: null,
};
const TRANSCRIPT = { path: "/t.jsonl", backend: "pi", nativeId: "n", cwd: null, inode: 1 };

/** Every call, with sound arguments before its options. */
const CALLS: Partial<Record<keyof Library, unknown[]>> = {
  certifyStore: [],
  buildSituation: [],
  mapSessions: [],
  joinTranscripts: [[CITIZEN]],
  precheckResume: [CITIZEN],
  precheckSession: ["abc"],
  openTranscript: ["/t.jsonl"],
  readTail: [TRANSCRIPT],
  peekSession: ["abc"],
  traceChildren: ["abc"],
  readConversation: ["abc"],
  searchSessions: [["abc"]],
  sumUsage: [],
};

const FAULTS: [object, string][] = [
  [{ since: 60 }, '"since"'],
  [{ maskSecrets: null }, "maskSecrets"],
  [{ all: "yes" }, "all"],
  [{ states: ["needs_input"] }, "states.0"],
  [{ order: "urgent" }, "order"],
  [{ limit: -1 }, "limit"],
  [{ limit: Number.NaN }, "limit"],
  [{ roots: ["/x"] }, "roots.0"],
  [{ roots: [{ backend: "nobody", path: "/x" }] }, "roots"],
  [{ backends: ["claude"] }, "backends"],
  [{ backends: "pi" }, "backends"],
  [{ signal: new AbortController() }, "signal"],
  [{ signal: null }, "signal"],
  [{ system: {} }, "system"],
  [{ harnesses: [{ backend: "mine" }] }, "harnesses.0"],
  [{ after: 3 }, "after"],
  [{ by: "week" }, "by"],
  [{ edited: "" }, "edited"],
  [{ timeZone: "Seoul" }, "timeZone"],
  [{ price: 3 }, "price"],
  [{ onProgress: true }, "onProgress"],
];

it.each(LIBRARIES)("in %s, every call refuses a faulty option by its name, and reads nothing", async (_, library) => {
  const world = inMemory();
  world.citizen();
  const { system, opened } = metered(world.system);
  for (const [name, before] of Object.entries(CALLS)) {
    const call = library[name as keyof Library] as Loose;
    for (const [options, named] of FAULTS) {
      expect(await call(...before, { system, ...options }), `${name} ${named}`).toMatchObject({
        error: { reason: "invalid-options", message: expect.stringContaining(named) },
      });
    }
    for (const options of [null, "all", []])
      expect(await call(...before, options)).toMatchObject({ error: { reason: "invalid-options" } });
  }
  expect(opened).toEqual([]);
});

it.each(LIBRARIES)("in %s, every call refuses a first argument of another kind", async (_, library) => {
  const { system } = inMemory();
  for (const [name] of Object.entries(CALLS).filter(([, before]) => before.length > 0)) {
    for (const argument of [undefined, null, 7, { path: "/t.jsonl" }, [7]]) {
      const result = await (library[name as keyof Library] as Loose)(argument, { system });
      expect(result, `${name}(${JSON.stringify(argument)})`).toMatchObject({ error: { reason: "invalid-options" } });
    }
  }
});

it.each(LIBRARIES)("in %s, one object of options serves every call", async (_, library) => {
  const options = {
    system: inMemory().system,
    limit: Number.POSITIVE_INFINITY,
    messages: 2,
    states: ["blocked"],
    selfId: undefined,
  };
  for (const [name, before] of Object.entries(CALLS)) {
    const result = await (library[name as keyof Library] as Loose)(...before, options);
    expect(result.isErr() && result.error.reason).not.toBe("invalid-options");
  }
});
