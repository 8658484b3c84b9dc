// The fixtures are files as format 1 wrote them. They are frozen: every later release must open them whole.
import { join } from "node:path";
import { expect, test } from "vitest";
import { readInbox, readLog } from "../../src/handoff";

const stateDir = join(__dirname, "fixtures/format-1");

test("an inbox item of format 1 opens whole", async () => {
  expect((await readInbox("20270102T084519756Z-bab1160e", { stateDir }))._unsafeUnwrap()).toEqual({
    id: "20270102T084519756Z-bab1160e",
    path: join(stateDir, "inbox/20270102T084519756Z-bab1160e.md"),
    role: "dev",
    task: "ask",
    session: null,
    created_at: "2027-01-02T08:45:19.757Z",
    body: "About Grüße.\n",
  });
});

test.each([
  ["plain", "20270102T084519756Z-bab1160e"],
  ["encrypted", "20270102T084519807Z-33fa2155"],
])("a %s log of format 1 opens whole", async (_, id) => {
  const ts = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/);
  const settings = { host: "cursor", effective_tier: 3, cwd: "/srv/app", resume: null, allow_tools: false };
  const input = {
    role: "dev",
    prompt: "ask",
    inputs: { topic: "Grüße" },
    ...settings,
    rendered_prompt: "About Grüße.\n",
  };
  expect((await readLog(id, { stateDir, env: { SITREP_LOG_KEY: "the fixture's key" } }))._unsafeUnwrap()).toEqual({
    id,
    entries: [
      { ts, kind: "launcher.input", data: input },
      { ts, kind: "inbox.handoff", data: { path: `/srv/state/inbox/${id}.md` } },
    ],
    damaged_lines: [],
  });
});
