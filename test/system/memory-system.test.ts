import { expect, it } from "vitest";
import type { System } from "../../src/index";
import { MemorySystem } from "../../src/testing";

it("keeps its methods when it is spread", () => {
  const system = new MemorySystem();
  const changed: System = { ...system, hostname: () => "not memory" };
  expect([changed.stat(system.addFile("a", "abc"))?.size, changed.hostname()]).toEqual([3, "not memory"]);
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
