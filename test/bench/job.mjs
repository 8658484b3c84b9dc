// One in-process job, alone in a process so that its memory is its own. Usage: job.mjs NAME JSON
import assert from "node:assert/strict";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { median, readsAs } from "./measure.mjs";

const [name, json] = process.argv.slice(2);
const { session, sessions, count, peers, maskSecrets, calls = 9 } = JSON.parse(json);
const peer = (specifier) => import(`${peers}/${specifier}.mjs`);
const unwrap = async (call) => (await call)._unsafeUnwrap();

const importStarted = performance.now();
const sitrep = name.startsWith("peer") ? null : await import("../../dist/index.mjs");
const importMs = performance.now() - importStarted;

const citizens = async () => (await unwrap(sitrep.certifyStore())).citizens;
const everyRow = { all: true, sinceSeconds: 1e9 };
const hasLastText = (messages) =>
  assert.ok(JSON.stringify(messages).includes(JSON.stringify(session.lastText.slice(0, 20)).slice(1, -1)));
const hasIds = (ids) => assert.deepEqual(ids.toSorted(), sessions.map(({ id }) => id).toSorted());

/** Each prepares, and gives the call to time, which checks its own answer. */
const JOBS = {
  list20: () => async () => {
    const { rows } = await unwrap(sitrep.mapSessions({ ...everyRow, limit: 20 }));
    assert.ok(sessions.every(({ id, state }, at) => rows[at].nativeId === id && readsAs(rows[at].state, state)));
  },
  async peerSdkList20() {
    const { listSessions } = await peer("sdk");
    return async () => hasIds((await listSessions({ limit: 20 })).map(({ sessionId }) => sessionId));
  },
  async peerPiList20() {
    const { SessionManager } = await peer("pi");
    return async () => hasIds((await SessionManager.listAll()).slice(0, 20).map(({ id }) => id));
  },
  last4: () => async () =>
    hasLastText((await unwrap(sitrep.openTranscript(session.path).andThen(sitrep.readTail))).messages),
  async peerSdkLast4() {
    const { getSessionMessages } = await peer("sdk");
    return async () => hasLastText((await getSessionMessages(session.id)).slice(-4));
  },
  async peerPiLast4() {
    const { SessionManager } = await peer("pi");
    return async () => hasLastText(SessionManager.open(session.path).buildSessionContext().messages.slice(-4));
  },
  async peerTrajectoryLast4() {
    const { normalizeTranscript } = await peer("trajectory");
    return async () =>
      hasLastText(
        normalizeTranscript({ source: "claude-code", transcript: readFileSync(session.path, "utf8") }).records.slice(
          -4,
        ),
      );
  },
  whole: () => async () => {
    const items = [];
    for (let page = { hasMore: true }; page.hasMore; items.splice(page.from, Infinity, ...page.items)) {
      page = await unwrap(sitrep.readConversation(session.path, { after: page.cursor, maskSecrets }));
    }
    hasLastText(items.slice(-4));
  },
  async poll() {
    const transcript = await unwrap(sitrep.openTranscript(session.path));
    const { cursor } = await unwrap(sitrep.readConversation(transcript, { last: 1 }));
    return async () =>
      assert.deepEqual((await unwrap(sitrep.readConversation(transcript, { after: cursor }))).items, []);
  },
  certifyStore: () => async () => assert.equal((await citizens()).length, count),
  async joinTranscripts() {
    const all = await citizens();
    return async () =>
      assert.ok((await unwrap(sitrep.joinTranscripts(all))).every(({ identity }) => identity === "verified"));
  },
  buildSituation: () => async () => assert.equal((await unwrap(sitrep.buildSituation())).rows.length, 24),
  everyRow: () => async () =>
    assert.equal((await unwrap(sitrep.buildSituation({ ...everyRow, limit: count }))).rows.length, count),
  mapSessions: () => async () =>
    assert.equal((await unwrap(sitrep.mapSessions({ all: true, sinceSeconds: 86_400 }))).rows.length, 30),
  peekSession: () => async () =>
    assert.ok(readsAs((await unwrap(sitrep.peekSession(session.gardenId))).state, session.state)),
  precheckSession: () => async () => assert.ok((await unwrap(sitrep.precheckSession(session.gardenId))).ready),
  traceChildren: () => async () =>
    assert.ok(readsAs((await unwrap(sitrep.traceChildren(session.gardenId))).parent.state, session.state)),
  async precheckResume() {
    const citizen = (await citizens()).find(({ gardenId }) => gardenId === session.gardenId);
    return async () => assert.ok((await unwrap(sitrep.precheckResume(citizen))).ready);
  },
  openTranscript: () => async () =>
    assert.equal((await unwrap(sitrep.openTranscript(session.path))).nativeId, session.id),
  async readTail() {
    const transcript = await unwrap(sitrep.openTranscript(session.path));
    return async () => assert.equal((await unwrap(sitrep.readTail(transcript))).state, session.state);
  },
  // Linux answers a Unix connection at once, so each wait is played here, on a real descriptor.
  silentSockets() {
    const connect = async (_path, timeoutMs) => {
      try {
        const descriptor = openSync("/dev/null", "r");
        return await sleep(timeoutMs, "ETIMEDOUT").finally(() => closeSync(descriptor));
      } catch ({ code }) {
        return code;
      }
    };
    return probesAll({ ...sitrep.nodeSystem(), connect }, "indeterminate");
  },
  frozenSockets: () => probesAll(sitrep.nodeSystem(), "alive"),
};

function probesAll(system, expected) {
  return async () => {
    const { rows } = await unwrap(sitrep.buildSituation({ system, all: true, limit: count }));
    assert.equal(rows.filter(({ liveness }) => liveness === expected).length, count);
  };
}

const timed = await JOBS[name]();
const usage = () => {
  globalThis.gc?.();
  return { heapMb: process.memoryUsage().heapUsed / 1e6, descriptors: readdirSync("/dev/fd").length };
};
const times = [];
let longestHoldMs = 0;
let early;
for (let n = 0; n < calls; n++) {
  const started = performance.now();
  let ticked = started;
  const tick = () => {
    longestHoldMs = Math.max(longestHoldMs, performance.now() - ticked);
    ticked = performance.now();
  };
  const ticker = setInterval(tick, 1);
  await timed();
  times.push(performance.now() - started);
  tick();
  clearInterval(ticker);
  if (n === Math.floor(calls / 10)) early = usage();
}
console.log(JSON.stringify({ importMs, firstMs: times[0], ms: median(times), longestHoldMs, early, late: usage() }));
