// In process: every function, the libraries that an embedder would use instead, and growth.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildRecord } from "../../dist/testing.mjs";
import { MB } from "./home.mjs";
import { figure, inTurn, node, run, table, withPeak } from "./measure.mjs";

const PEERS = {
  sdk: "@anthropic-ai/claude-agent-sdk@0.3.358",
  pi: "@mariozechner/pi-coding-agent@0.73.1",
  trajectory: "@letta-ai/trajectory@0.2.0",
};

function installPeers() {
  const folder = join(tmpdir(), "agent-sitrep-bench-peers");
  if (existsSync(join(folder, "trajectory.mjs"))) return folder;
  mkdirSync(folder, { recursive: true });
  execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--omit=optional", ...Object.values(PEERS)], {
    stdio: ["ignore", 2, 2],
  });
  for (const [name, specifier] of Object.entries(PEERS)) {
    writeFileSync(join(folder, `${name}.mjs`), `export * from "${specifier.replace(/@[\d.]+$/, "")}";\n`);
  }
  return folder;
}

function job(name, home, given, wrap = (argv) => argv) {
  const [command, ...args] = withPeak(node("job.mjs", name, JSON.stringify(given)));
  const { stdout, peakMb } = run(wrap([command, ...(given.calls >= 1000 ? ["--expose-gc"] : []), ...args]), home.path);
  return { ...JSON.parse(stdout), peakMb };
}

/** Times jobs in turn; the last run of each gives its other figures. */
function compare(jobs) {
  const last = [];
  const measurements = jobs.map((args, at) => () => {
    last[at] = job(...args);
    return last[at].ms;
  });
  return inTurn(measurements, 3).map((timing, at) => ({ ...last[at], ...timing }));
}

export function peers({ newHome }) {
  const folder = installPeers();
  const row = table("In process, beside other libraries", [
    "Job",
    "Peer",
    "ms",
    "MB",
    "Peer: ms",
    "MB",
    "Our lead",
    "On the first call",
  ]);
  const versus = (title, ours, home, given, rivals) => {
    const [mine, ...others] = compare([
      [ours, home, { calls: 21, ...given }],
      ...Object.values(rivals).map((name) => [name, home, { ...given, peers: folder, calls: 3 }]),
    ]);
    for (const [at, name] of Object.keys(rivals).entries()) {
      const { ms, peakMb, ratio, firstMs } = others[at];
      row(title, name, mine.ms, mine.peakMb, ms, peakMb, `${figure(ratio)}x`, `${figure(firstMs / mine.firstMs)}x`);
    }
  };
  for (const [backend, listers, readers] of [
    [
      "claude-code",
      { "Claude Agent SDK": "peerSdkList20" },
      { "Claude Agent SDK": "peerSdkLast4", trajectory: "peerTrajectoryLast4" },
    ],
    ["pi", { pi: "peerPiList20" }, { pi: "peerPiLast4" }],
  ]) {
    const many = newHome().fill(1000, [backend]);
    versus("20 newest of 1,000", "list20", many, { sessions: many.sessions.slice(0, 20) }, listers);
    const one = newHome();
    const session = one.add(backend, 50 * MB);
    versus("last 4 messages of 50 MB", "last4", one, { session }, readers);
    // The peers read everything for those four, and mask nothing.
    const megabytes = statSync(session.path).size / MB;
    versus(`all of ${figure(megabytes)} MB`, "whole", one, { session, calls: 3 }, readers);
    versus("the same, unmasked", "whole", one, { session, calls: 3, maskSecrets: false }, readers);
  }
}

export function functions({ sizes, newHome }) {
  const homes = sizes.map((size) => newHome().fill(size, ["pi", "claude-code"], { hasRecord: true }));
  const counts = sizes.map((size) => `${size.toLocaleString("en")}: ms`);
  const row = table("In process, by the number of sessions", [
    "Call",
    ...counts,
    "Last over the one before",
    "MB at the most",
    "Longest hold, ms",
  ]);
  const names = [
    "certifyStore",
    "joinTranscripts",
    "buildSituation",
    "everyRow",
    "mapSessions",
    "peekSession",
    "precheckSession",
    "traceChildren",
  ];
  for (const name of [...names, "precheckResume", "openTranscript", "readTail"]) {
    const results = compare(
      homes.map((home) => [name, home, { session: home.sessions[0], count: home.sessions.length, calls: 5 }]),
    );
    const growth = results.length > 1 ? `${figure(results.at(-1).ms / results.at(-2).ms)}x` : "";
    const most = (key) => Math.max(...results.map((result) => result[key]));
    row(
      name === "everyRow" ? "`buildSituation`, every row" : `\`${name}\``,
      ...results.map(({ ms }) => ms),
      growth,
      most("peakMb"),
      most("longestHoldMs"),
    );
  }
}

// Codex's lines name no parent, so every repeat of them is part of the conversation.
function showGigabyte(home) {
  const { path } = home.add("codex", 10 * MB);
  const text = readFileSync(path, "utf8");
  const turns = text.slice(text.indexOf("\n") + 1);
  while (statSync(path).size < 1000 * MB) appendFileSync(path, turns);
  const unprinted = ["/bin/sh", "-c", 'exec "$@" >/dev/null', "sh"];
  const { ms, peakMb } = run([...unprinted, ...withPeak(node("../../bin/sitrep.js", "show", path))], home.path);
  const speed = statSync(path).size / 1000 / ms;
  rmSync(path);
  return `${figure(speed)} MB/s, ${figure(peakMb)} MB`;
}

export async function growth({ newHome }) {
  const row = table("Large files, long runs and silent sockets", ["Measure", "Figure"]);
  const home = newHome();
  const [small, huge] = [0, 1].map(() => home.add("pi", 1.2 * MB, { hasRecord: true }));
  const body = readFileSync(small.path, "utf8")
    .split(/(?<=\n)/)
    .slice(2)
    .join("");
  const growTo = (bytes) => {
    while (statSync(huge.path).size < bytes) appendFileSync(huge.path, body.repeat(50));
    return { session: { ...huge, state: small.state } };
  };
  const [onSmall, onHuge] = compare(
    [{ session: small }, growTo(1000 * MB)].map((given) => ["readTail", home, { ...given, calls: 101 }]),
  );
  row("`readTail` on 1 GB, over its time on 1 MB", `${figure(onHuge.ratio)}x (${figure(onHuge.ms)} ms)`);
  row("A poll of 1 GB with nothing new", `${figure(job("poll", home, { session: huge, calls: 101 }).ms)} ms`);
  row("`sitrep show` on 1 GB", showGigabyte(home));
  row("Importing the root", `${figure(onSmall.importMs)} ms`);
  for (const name of ["readTail", "precheckResume", "traceChildren"]) {
    const { ms, peakMb } = job(name, home, { ...growTo(3000 * MB), calls: 3 });
    row(
      `\`${name}\` on 3 GB`,
      `${name === "readTail" ? `${figure(ms)} ms` : `${figure(statSync(huge.path).size / 1000 / ms)} MB/s`}, ${figure(peakMb)} MB`,
    );
  }

  const { early, late } = job("buildSituation", newHome().fill(50, ["pi", "claude-code"], { hasRecord: true }), {
    calls: 1000,
  });
  row("Heap after 100 and 1,000 calls", `${figure(early.heapMb)} and ${figure(late.heapMb)} MB`);
  row("Descriptors after 100 and 1,000 calls", `${early.descriptors} and ${late.descriptors}`);

  const crowd = newHome();
  const ids = Array.from({ length: 500 }, (_, n) => `20270101T000000-${String(n).padStart(6, "0")}`);
  for (const gardenId of ids) crowd.write(buildRecord({ gardenId, nativeSessionId: gardenId }));
  mkdirSync(join(crowd.path, ".pi/entwurf-control"));
  const listen = `for (const id of process.argv.slice(1)) require("net").createServer().listen(id + ".sock"); console.log()`;
  const frozen = spawn(process.execPath, ["-e", listen, ...ids], {
    cwd: join(crowd.path, ".pi/entwurf-control"),
    env: {},
  });
  try {
    await once(frozen.stdout, "data");
    frozen.kill("SIGSTOP");
    const limited = (argv) => ["/bin/sh", "-c", 'ulimit -n 256; exec "$@"', "sh", ...argv];
    for (const [name, what] of [
      ["frozenSockets", "of a stopped process"],
      ["silentSockets", "that time out"],
    ]) {
      row(
        `500 sockets ${what}, under \`ulimit -n 256\``,
        `${figure(job(name, crowd, { count: 500, calls: 3 }, limited).ms)} ms, none dormant`,
      );
    }
  } finally {
    frozen.kill("SIGKILL");
  }
}
