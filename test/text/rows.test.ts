import { expect, it } from "vitest";
import { buildSituation, mapSessions } from "../../src/index";
import { value } from "../support/calls";
import { inMemory } from "../support/world";

it("gives half an emoji in no field of a row", async () => {
  const world = inMemory();
  const half = "half\ud83d";
  const cwd = world.files.addFolder(half);
  world.session("claude-code", { cwd });
  world.session("pi", { id: half, cwd, model: half, title: half });
  world.record({ nativeSessionId: `other ${half}`, cwd, model: half, transcriptPath: `/${half}` });
  const { system } = world;
  const listings = [await value(mapSessions({ system })), await value(buildSituation({ system }))];
  const rows = listings.flatMap((listing) => listing.rows);
  expect(rows.map((row) => row.cwd)).toEqual(Array(3).fill(world.path("half\ufffd")));
  expect(rows.some((row) => row.resumeCommand)).toBe(true);
  expect(JSON.stringify(rows)).not.toContain("\\ud83d");
});

it("gives half an emoji in no defect or diagnostic", async () => {
  const world = inMemory();
  const half = "half\ud83d";
  world.record({ nativeSessionId: half });
  world.record({ nativeSessionId: half });
  world.record({ transcriptPath: world.files.addFile(half, "no transcript\n") });
  const { defects, diagnostics } = await value(buildSituation({ system: world.system }));
  expect([defects.length, diagnostics.length]).toEqual([2, 1]);
  expect(JSON.stringify([defects, diagnostics])).not.toContain("\\ud83d");
});
