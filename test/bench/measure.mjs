// Timing in turn, peak memory, and tables.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const node = (script, ...args) => [process.execPath, here(script), ...args];
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

// Both kinds of program write their peak resident size, in KiB (Linux only), to descriptor 3 as they exit.
const NODE_PEAK = here("peak.cjs");
const PYTHON_PEAK = `import atexit,os,runpy,sys
atexit.register(lambda: os.write(3, open("/proc/self/status","rb").read().split(b"VmHWM:")[1].split()[0]))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")`;

/** Runs a program with no environment but a home. */
export function run([command, ...args], home, input = "") {
  const env = { HOME: home, PATH: `${home}/bin`, LANG: "C.UTF-8" };
  const started = performance.now();
  const ran = spawnSync(command, args, {
    env,
    cwd: home,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  if (ran.status !== 0) throw new Error(`${args.join(" ")} failed: ${ran.stderr}${ran.stdout.slice(0, 300)}`);
  return { ms: performance.now() - started, stdout: ran.stdout, peakMb: (Number(ran.output[3]) * 1024) / 1e6 };
}

export function withPeak([command, ...args]) {
  return command === process.execPath ? [command, "-r", NODE_PEAK, ...args] : [command, "-c", PYTHON_PEAK, ...args];
}

/** Takes each measurement once in every round, so that all see the same machine. Ratios are to the first. */
export function inTurn(measurements, rounds) {
  const table = Array.from({ length: rounds }, () => measurements.map((measure) => measure()));
  return measurements.map((_, at) => ({
    ms: median(table.map((row) => row[at])),
    ratio: median(table.map((row) => row[at] / row[0])),
  }));
}

/** No agent runs here, so a turn that was left open is interrupted wherever the whole machine's processes can be seen. */
export const readsAs = (found, written) =>
  found === written || (found === "interrupted" && written !== "waiting-for-user");

export const figure = (value) =>
  value.toLocaleString("en", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 2 });

export function table(title, headings) {
  const row = (...cells) =>
    console.log(`| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...headings);
  row(...headings.map(() => "---"));
  return row;
}
