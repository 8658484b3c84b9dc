// Seeded homes for the benchmark, with the answers that a reader must give.
import { appendFileSync, mkdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildRecord, buildSession } from "../../dist/testing.mjs";

export const EVERY_BACKEND = ["pi", "omp", "claude-code", "codex", "gemini", "copilot", "antigravity"];
export const MB = 1e6;

const RECENT = 30;
const HOUR = 3_600_000;
const WORDS = [
  "const",
  "return",
  "retry_count",
  "테스트",
  '"quoted"',
  "src/app.ts",
  "--dry-run",
  "\n",
  "{",
  "}",
  "error:",
  "the",
];
const ENDINGS = {
  "waiting-for-user": [],
  "awaiting-assistant": [{ user: "and then?" }],
  "tool-running": [{ user: "and then?" }, { call: [{ id: "open", name: "bash", input: { command: "npm test" } }] }],
};

export class Home {
  constructor(path, seed) {
    this.path = path;
    this.seed = seed;
    this.pool = Array.from({ length: 40_000 }, () => this.pick(WORDS)).join(" ");
    /** What each session was written to be, newest first among the first thirty. */
    this.sessions = [];
  }

  random() {
    this.seed = (Math.imul(this.seed, 1_103_515_245) + 12_345) >>> 0;
    return this.seed / 2 ** 32;
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  hex(length) {
    return Array.from({ length }, () => Math.floor(this.random() * 16).toString(16)).join("");
  }

  /** Most sizes are near the median, and a few are many times larger. */
  skewed(median) {
    return Math.ceil(median * Math.exp(4 * (this.random() + this.random() + this.random() - 1.5) * 0.55));
  }

  prose(median) {
    const from = Math.floor(this.random() * 100_000);
    return `note ${this.pool.slice(from, from + this.skewed(median))} end`;
  }

  write({ path, text }) {
    mkdirSync(dirname(join(this.path, path)), { recursive: true });
    // Codex's index and Antigravity's history grow; Gemini's marker is the same for a whole project.
    appendFileSync(join(this.path, path), text, { flag: path.endsWith(".jsonl") ? "a" : "w" });
    return join(this.path, path);
  }

  /** Thirty sessions are from the last hours, and the rest from the last year. Half have a title. */
  add(backend, bytes, { hasRecord = false, projects = 1 } = {}) {
    const index = this.sessions.length;
    const time = new Date(Date.now() - (index < RECENT ? index * 0.2 : 48 + this.random() * 8700) * HOUR);
    const id = `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-8${this.hex(3)}-${this.hex(12)}`;
    const cwd = join(this.path, "code", `project${index % projects}`);
    const steps = [];
    for (let size = 0; size < bytes; size += 1500) {
      steps.push({ user: this.prose(150) });
      for (let calls = 1 + this.random() * 6; calls >= 1; calls--) {
        const [call, output] = [this.hex(12), this.prose(1500)];
        steps.push({ call: [{ id: call, name: "bash", input: { command: "npm test" } }] }, { result: call, output });
        size += output.length * 1.35 + 550;
      }
      steps.push({ reply: this.prose(500) });
    }
    const state = this.pick([...Object.keys(ENDINGS), "waiting-for-user"]);
    steps.push(...ENDINGS[state]);
    const title = this.random() < 0.5 ? `Session ${index}` : undefined;
    const [path] = buildSession(backend, { id, cwd, steps, title, at: time.toISOString() }).map((file) =>
      this.write(file),
    );
    utimesSync(path, time, time);
    mkdirSync(cwd, { recursive: true });
    const gardenId = `${time.toISOString().slice(0, 19).replace(/[-:]/g, "")}-${this.hex(6)}`;
    const fields = {
      gardenId,
      backend,
      nativeSessionId: id,
      cwd,
      transcriptPath: path,
      recordUpdatedAt: time.toISOString(),
    };
    if (hasRecord) this.write(buildRecord(fields));
    const lastText = steps.map((step) => step.user ?? step.reply).findLast(Boolean);
    this.sessions.push({ id, gardenId, path, state, lastText, isRecent: index < RECENT });
    return this.sessions.at(-1);
  }

  /** Sessions of these backends in turn. Past 2,000 they are smaller, to spare the disk. */
  fill(count, backends, options = {}) {
    const projects = Math.ceil(Math.sqrt(count));
    for (let index = this.sessions.length; index < count; index++) {
      this.add(backends[index % backends.length], this.skewed(count > 2000 ? 10_000 : 120_000), {
        projects,
        ...options,
      });
    }
    return this;
  }
}
