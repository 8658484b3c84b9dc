import { expect, it } from "vitest";
import { shortIds } from "../../src/cli/report/short-ids";

it("keeps whole the id of a subagent that other sessions' subagents start like", () => {
  const parent = { id: "p", evidence: "subagent" } as const;
  const ids = ["agent-0@session_1a2b3c4d", "general-purpose-5e6f7a8b", "a0b1c2d3e4f5a6b7c"];
  const rows = ids.map((nativeId) => ({ gardenId: null, nativeId, parent }));
  expect(shortIds(rows, rows, false)).toEqual([ids[0], ids[1], "a0b1c2d3"]);
});
