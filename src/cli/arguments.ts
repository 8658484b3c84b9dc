/** A mistake on the command line: one line on stderr, and exit 2. */
export class UsageError extends Error {}

/** One flag of a command. With a `value` (its name in the help) it takes an argument. */
interface Flag {
  readonly help: string;
  readonly short?: string;
  readonly value?: string;
  readonly multiple?: boolean;
}

export type Flags = Readonly<Record<string, Flag>>;

type Values = Readonly<Record<string, string | boolean | (string | boolean)[] | undefined>>;

const SECONDS_IN: Readonly<Record<string, number>> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };

/** The parsed command line. A getter throws `UsageError` for a value that does not fit. */
export class Arguments {
  constructor(
    private readonly values: Values,
    readonly operands: readonly string[],
  ) {}

  has(flag: string): boolean {
    return this.values[flag] !== undefined;
  }

  text(flag: string): string | undefined {
    const value = this.values[flag];
    return typeof value === "string" ? value : undefined;
  }

  required(flag: string): string {
    const value = this.text(flag);
    if (value === undefined) throw new UsageError(`--${flag} is required`);
    return value;
  }

  list(flag: string): string[] | undefined {
    const value = this.values[flag];
    return Array.isArray(value) ? value.map(String) : undefined;
  }

  count(flag: string): number | undefined {
    const match = this.match(flag, /^\d{1,15}$/, "a whole number");
    return match && Number(match[0]);
  }

  seconds(flag: string): number | undefined {
    const match = this.match(
      flag,
      /^(\d{1,15}(?:\.\d+)?)([smhd]?)$/,
      "seconds, or a duration such as 90s, 15m, 2h or 7d",
    );
    return match && Number(match[1]) * (SECONDS_IN[match[2] ?? ""] ?? 1);
  }

  private match(flag: string, pattern: RegExp, expected: string): RegExpExecArray | undefined {
    const value = this.text(flag);
    if (value === undefined) return undefined;
    const match = pattern.exec(value);
    if (!match) throw new UsageError(`--${flag} takes ${expected}, not "${value}"`);
    return match;
  }
}
