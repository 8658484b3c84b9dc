import { filesInPatch } from "../../format/inputs";

const LITERAL = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|${"`[^`\\\\$]*(?:(?:\\\\.|\\$(?!\\{))[^`\\\\$]*)*`"}`;
const NESTED_CALL = new RegExp(
  String.raw`\btools\.(\w+)\(\s*(?:\{\s*"?(?:cmd|command)"?\s*:\s*(${LITERAL})\s*[,}])?`,
  "gs",
);
const SHELL_TOOLS = new Set(["exec_command", "shell_command", "write_stdin"]);
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** A call in code mode: JavaScript that calls the real tools, or a `wait` for such a script to go on. */
export class Script {
  /** The commands that stand in it, and the names of its other tools. */
  private readonly written: string[] = [];
  /** Whether it runs commands that cannot be read from it. */
  private isOpenEnded = false;
  private readonly computed: string[] = [];

  private constructor(source: string) {
    for (const [, tool = "", literal] of source.matchAll(NESTED_CALL)) {
      if (literal) this.written.push(unescaped(literal.slice(1, -1)));
      else if (SHELL_TOOLS.has(tool)) this.isOpenEnded = true;
      else if (!this.written.includes(tool)) this.written.push(tool);
    }
    this.isOpenEnded ||= this.written.length === 0;
    const patch = this.written.indexOf("apply_patch");
    if (patch >= 0) this.written[patch] = ["apply_patch", ...filesInPatch(unescaped(source))].join(" ");
  }

  /** `null` for a call of any other kind. */
  static of(name: string, input: unknown): Script | null {
    if (name === "exec" && typeof input === "string") return new Script(input);
    return name === "wait" ? new Script("") : null;
  }

  /** `null` while nothing says more than the script itself. */
  get summary(): string | null {
    return [...this.written, ...this.computed].join("; ") || null;
  }

  /** A command that an earlier call left running can end while this one is open. */
  mayRun(command: string): boolean {
    return this.isOpenEnded || this.written.includes(command);
  }

  ran(command: string): void {
    if (!this.written.includes(command)) this.computed.push(command);
  }
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, code: string | undefined, char: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[char] ?? char),
  );
}
