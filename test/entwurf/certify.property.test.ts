import fc from "fast-check";
import { expect, it } from "vitest";
import { type Certification, certifyStore, type System } from "../../src/index";
import { buildRecord, MemorySystem } from "../../src/testing";
import { runs, value } from "../support/calls";
import { altered } from "../support/world";

const STORE = ".pi/agent/meta-sessions";

// An entry can break several rules at once, which is what makes their order visible.
const flaw = fc.nat(3).map((n) => n === 0);
const entry = fc.record({
  kind: fc.constantFrom("file", "file", "file", "file", "file", "link", "fifo", "folder"),
  isDenied: fc.nat(7).map((n) => n === 0),
  isInvalid: flaw,
  isMisnamed: flaw,
  native: fc.constantFrom("a", "b", "c", "d", "e"),
});
type Entry = typeof entry extends fc.Arbitrary<infer Value> ? Value : never;
const store = fc.array(entry, { maxLength: 10 });
const HEALTHY: Entry = { kind: "file", isDenied: false, isInvalid: false, isMisnamed: false, native: "a" };

const idOf = (n: number): string => `20270101T000000-${String(n).padStart(6, "0")}`;
const fileOf = (n: number): string => `${idOf(n)}.meta.json`;

function build(entries: readonly Entry[]): MemorySystem {
  const system = new MemorySystem();
  for (const [n, { kind, isDenied, isInvalid, isMisnamed, native }] of entries.entries()) {
    const path = `${STORE}/${fileOf(n)}`;
    const { text } = buildRecord({
      gardenId: idOf(isMisnamed ? n + 100 : n),
      nativeSessionId: native,
      cwd: isInvalid ? "" : "/",
    });
    if (kind === "file") system.addFile(path, text);
    else if (kind === "link") system.addLink(path, system.addFile(`outside/${n}`, text));
    else if (kind === "fifo") system.addFifo(path);
    else system.addFolder(path);
    if (isDenied) system.deny(path);
  }
  return system;
}

function ownFault({ kind, isDenied, isInvalid, isMisnamed }: Entry): string | null {
  if (kind !== "file") return "not-regular";
  if (isDenied) return "unreadable";
  if (isInvalid) return "invalid";
  return isMisnamed ? "misnamed" : null;
}

function naive(entries: readonly Entry[]): string[] {
  return entries.map((each) => {
    const holders = entries.filter((other) => ownFault(other) === null && other.native === each.native);
    return ownFault(each) ?? (holders.length > 1 ? "duplicate" : "citizen");
  });
}

const certify = (system: System): Promise<Certification> => value(certifyStore({ system }));

function verdicts({ citizens, defects }: Certification): string[] {
  const all = [...citizens.map(({ gardenId }) => ({ file: `${gardenId}.meta.json`, reason: "citizen" })), ...defects];
  return all.sort((a, b) => a.file.localeCompare(b.file)).map(({ reason }) => reason);
}

const holds = <Values>(property: fc.IAsyncProperty<Values>): Promise<void> => fc.assert(property, runs(300));

it("equals a naive model", () =>
  holds(
    fc.asyncProperty(
      store,
      async (entries) => void expect(verdicts(await certify(build(entries)))).toEqual(naive(entries)),
    ),
  ));

it("ignores the order of the listing", () =>
  holds(
    fc.asyncProperty(store, fc.array(fc.nat(), { minLength: 10, maxLength: 10 }), async (entries, keys) => {
      const system = build(entries);
      const list = (folder: string) =>
        system
          .list(folder)
          .map((each, n) => ({ each, key: keys[n] ?? 0 }))
          .sort((a, b) => a.key - b.key)
          .map(({ each }) => each);
      expect(await certify(altered(system, { list }))).toEqual(await certify(system));
    }),
  ));

it("makes every entry exactly one of citizen and defect, and closes what it opens", () =>
  holds(
    fc.asyncProperty(store, async (entries) => {
      const system = build(entries);
      const { citizens, defects } = await certify(system);
      const files = [...citizens.map(({ gardenId }) => `${gardenId}.meta.json`), ...defects.map(({ file }) => file)];
      expect([files.sort(), system.openFiles]).toEqual([entries.map((_, n) => fileOf(n)), 0]);
    }),
  ));

it("never lets a faulty rival evict a healthy record", () =>
  holds(
    fc.asyncProperty(fc.array(entry.filter((each) => ownFault(each) !== null)), async (rivals) => {
      const { citizens } = await certify(
        build([HEALTHY, ...rivals.map((rival) => ({ ...rival, native: "a" as const }))]),
      );
      expect(citizens.map(({ gardenId }) => gardenId)).toEqual([idOf(0)]);
    }),
  ));

it("drops every holder of a duplicate", () =>
  holds(
    fc.asyncProperty(fc.integer({ min: 2, max: 5 }), store, async (holders, others) => {
      const certified = await certify(build([...Array(holders).fill(HEALTHY), ...others]));
      expect(verdicts(certified).slice(0, holders)).toEqual(Array(holders).fill("duplicate"));
    }),
  ));

it("never reads a record that is swapped for a link between listing and opening", () =>
  holds(
    fc.asyncProperty(store, fc.nat(), async (entries, pick) => {
      const system = build([HEALTHY, ...entries]);
      const victim = pick % (entries.length + 1);
      const bait = system.addFile("bait", buildRecord({ gardenId: idOf(victim), nativeSessionId: "BAIT" }).text);
      const opened: number[] = [];
      const open: System["open"] = (path, links) => {
        if (path.endsWith(fileOf(victim))) system.addLink(path, bait);
        const file = system.open(path, links);
        opened.push(file.stat.inode);
        return file;
      };
      expect(JSON.stringify(await certify(altered(system, { open })))).not.toContain("BAIT");
      expect(opened).not.toContain(system.stat(bait)?.inode);
    }),
  ));
