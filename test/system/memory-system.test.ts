import { expect, it } from "vitest";
import { MemorySystem } from "../../src/testing";

it("keeps its methods, and a subclass's, when it is spread", () => {
  class Renamed extends MemorySystem {
    override hostname(): string {
      return `not ${super.hostname()}`;
    }
  }
  const system = new Renamed();
  const spread = { ...system } as MemorySystem;
  const path = system.addFile("notes", "abc");
  expect([spread.stat(path)?.size, spread.hostname()]).toEqual([3, "not memory"]);
});

it("lists a folder in the order that it is given", () => {
  const system = new MemorySystem();
  for (const name of ["a", "b"]) system.addFile(`folder/${name}`, "");
  system.listingOrder = (entries) => entries.toReversed();
  expect(system.list("folder").map(({ name }) => name)).toEqual(["b", "a"]);
});

it("has a process table once a process has a name, and keeps it when that ends", async () => {
  const system = new MemorySystem();
  system.addProcess(7);
  expect(await system.listProcesses()).toBeNull();
  system.addProcess(8, { name: "pi" });
  system.endProcess(8);
  expect(await system.listProcesses()).toEqual([{ pid: 7, names: [] }]);
});
