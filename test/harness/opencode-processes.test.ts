import { expect, it } from "vitest";
import type { Step } from "../../src/testing";
import { mapRows, peek } from "../support/calls";
import { change, type DatabaseBackend, VERSIONS } from "../support/databases";
import { machine } from "../support/evidence";
import { describeWithSqlite } from "../support/sqlite";
import { altered, FINISHED, RUNNING, World } from "../support/world";

/** A session that was last written 30 seconds ago, in a database that has been opened. */
function stage(backend: DatabaseBackend, steps: readonly Step[] = RUNNING, confinedSinceMs?: number) {
  const world = machine({ confinedSinceMs });
  const { system } = world;
  const { id, path } = world.session(backend, { steps, age: 30 });
  system.addFile(`${path}-shm`, "");
  const seen = async (at: World = world): Promise<string> => {
    const { state, process, resumeBlockedBy } = await peek(at, id);
    return `${state} ${process.status} ${process.evidence} ${resumeBlockedBy ?? "resume"}`;
  };
  return { system, world, id, path, seen };
}

describeWithSqlite.each(VERSIONS)("$backend", ({ backend }) => {
  it.each([backend, "an-editor"])("may run while %s holds the database, and is gone after it", async (name) => {
    const { system, path, seen } = stage(backend);
    system.addProcess(7, { name, open: [path] });
    expect(await seen()).toBe("tool-running unknown untied-process target-indeterminate");
    system.endProcess(7);
    expect(await seen()).toBe("interrupted gone lock resume");
  });

  it("is gone beside a process that has another database, or this one only to read", async () => {
    const { system, world, path, seen } = stage(backend);
    system.addProcess(7, { name: backend });
    system.addProcess(8, { name: "sitrep", open: [path] });
    const processFiles = async (pids: readonly number[]) =>
      (await system.processFiles(pids))?.map((each) => ({
        ...each,
        open: each.open.map((file) => ({ ...file, isWritable: false })),
      })) ?? null;
    expect(await seen(new World(altered(system, { processFiles }), world.files))).toBe("interrupted gone lock resume");
  });

  it("is interrupted only when every holder started after its last event", async () => {
    const { system, path, seen } = stage(backend);
    system.addProcess(7, { name: backend, open: [path], epochMs: system.now() - 5000 });
    expect(await seen()).toMatch(/^interrupted unknown/);
    system.addProcess(8, { name: "an-editor", open: [path] });
    expect(await seen()).toMatch(/^tool-running unknown/);
  });

  it("concludes nothing in a younger sandbox, or where locks cannot be seen", async () => {
    expect(await stage(backend, RUNNING, Date.now()).seen()).toMatch(/^tool-running unknown sandbox/);
    const { system, world, seen } = stage(backend);
    const blind = new World(altered(system, { posixLockHolders: () => null }), world.files);
    expect(await seen(blind)).toMatch(/^tool-running unknown/);
  });

  it("gets no resume command while a terminal in its folder may show it", async () => {
    const { system, world, path, seen } = stage(backend, FINISHED);
    system.addProcess(7, { name: backend, open: [path], cwd: world.app });
    expect(await seen()).toBe("waiting-for-user unknown untied-process target-indeterminate");
    expect(await mapRows(world, { live: true })).toHaveLength(1);
  });
});

describeWithSqlite("version 2's service", () => {
  function served(steps: readonly Step[], epochMs?: number) {
    const staged = stage("opencode", steps);
    const { system, world, path } = staged;
    system.addProcess(7, { name: "opencode", cwd: world.app });
    system.addProcess(8, { name: "opencode", parentPid: 7, open: [path], ...(epochMs && { epochMs }) });
    system.deny(system.addFile(".local/state/opencode/service.json", '{"pid":8,"password":"never read"}'));
    if (steps !== FINISHED) change(world, "opencode", "UPDATE session_v2 SET time_suspended = time_updated");
    return staged;
  }

  it("runs the turn that it has claimed, which is listed at any age, and can be rejoined", async () => {
    const { world, id, seen } = served(RUNNING);
    expect(await seen()).toBe("tool-running running open-file resume");
    expect(await mapRows(world, { sinceSeconds: 1 })).toMatchObject([{ nativeId: id, process: { pid: 8 } }]);
    expect((await peek(world, id)).diagnostics).toEqual([]);
  });

  it("lets a finished session be rejoined from its terminal's folder", async () => {
    expect(await served(FINISHED).seen()).toBe("waiting-for-user unknown untied-process resume");
  });

  it("is not tied by a mark that a refusal or a killed service left", async () => {
    const refused = served(RUNNING);
    const aborted = `json_set(data, '$.error', json('{"type":"aborted"}'))`;
    change(refused.world, "opencode", `UPDATE session_message SET data = ${aborted} WHERE type = 'assistant'`);
    expect(await refused.seen()).toMatch(/^interrupted unknown/);
    expect(await served(RUNNING, Date.now() - 5000).seen()).toMatch(/^interrupted unknown/);
  });

  it("is not tied beside a second writer", async () => {
    const { system, path, seen } = served(RUNNING);
    system.addProcess(9, { name: "opencode", open: [path] });
    expect(await seen()).toBe("tool-running unknown untied-process target-indeterminate");
  });

  it("gives a subagent that it runs no row of its own", async () => {
    const { world, id } = served(FINISHED);
    const child = world.session("opencode", { steps: RUNNING });
    const claimed = `parent_id = '${id}', time_suspended = time_updated`;
    change(world, "opencode", `UPDATE session_v2 SET ${claimed} WHERE id = '${child.id}'`);
    expect(await mapRows(world)).toMatchObject([{ nativeId: id, phase: "working", subagents: 1 }]);
  });
});
