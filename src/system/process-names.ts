// The program and its script come first.
const LEADING_WORDS = 24;
const INTERPRETER = /^(?:node(?:js|-?\d+)?|bun|deno|(?:ba|da|z)?sh)$/;
const TAKES_VALUE = /^(?:-r|--require|--import|--loader|--preload)$/;
const INLINE_CODE = /^(?:-[a-z]*c|-e|-p|--eval|--print)$/;
// Nix renames `claude` to `.claude-wrapped`.
const DECORATION = /^\.|(?:\.(?:exe|[cm]?js)|-(?:un)?wrapped)$/g;
const VERSIONED = /([^/]+)\/versions\/\d[^/]*$/;
const PACKAGE = /.*\/node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\//;

/** The names that a process goes by, from Linux's `cmdline`. Nothing else of its command line is kept. */
export function namesInCmdline(cmdline: string): string[] {
  const end = cmdline.indexOf("\0");
  const program = nameOf(end < 0 ? cmdline : cmdline.slice(0, end));
  return INTERPRETER.test(program) ? namesInArgv(cmdline.split("\0", LEADING_WORDS)) : [program];
}

/**
 * The same for a command line that `ps` has joined with spaces. `/a/b c/d` may be one path or two, so every reading
 * counts: a false match only costs an `unknown`.
 */
export function namesInJoined(command: string): string[] {
  // macOS prints `(name)` when it cannot read the arguments.
  const words = command.replace(/^\((.*)\)$/, "$1").split(" ", LEADING_WORDS);
  const names = namesInArgv(words);
  const mended: string[] = [];
  let pathStart: number | null = null;
  for (const [index, word] of words.entries()) {
    mended.push(word);
    if (word.startsWith("/")) pathStart = mended.length - 1;
    else if (word.startsWith("-")) pathStart = null;
    else if (pathStart !== null && word.includes("/")) {
      mended.push(mended.splice(pathStart).join(" "));
      names.push(...namesInArgv([...mended, ...words.slice(index + 1)]));
    }
  }
  return [...new Set(names)];
}

export function isTerminal(path: string): boolean {
  return /^\/dev\/(?:pts\/|tty)\w+$/.test(path);
}

function namesInArgv(argv: readonly string[]): string[] {
  const program = nameOf(argv[0] ?? "");
  const script = INTERPRETER.test(program) ? argv[scriptIndex(argv)] : undefined;
  if (!script) return [program];
  const inPackage = PACKAGE.exec(script)?.[1];
  return [program, nameOf(script), ...(inPackage ? [inPackage] : [])];
}

function nameOf(path: string): string {
  const installedAs = path.includes("/versions/") ? VERSIONED.exec(path)?.[1] : undefined;
  const name = installedAs ?? path.slice(path.lastIndexOf("/") + 1);
  const space = name.indexOf(" ");
  const word = space < 0 ? name : name.slice(0, space);
  return word.includes(".") ? word.replace(DECORATION, "") : word;
}

function scriptIndex(argv: readonly string[]): number {
  for (let index = 1; index < argv.length; index++) {
    const word = argv[index] ?? "";
    if (INLINE_CODE.test(word)) break;
    if (TAKES_VALUE.test(word)) index++;
    else if (!word.startsWith("-") && word !== "run") return index;
  }
  return -1;
}
