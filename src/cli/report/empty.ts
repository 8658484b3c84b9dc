import type { ResultAsync } from "neverthrow";
import type { Listing, ListOptions } from "../../index";
import { type Screen, wrap } from "./screen";
import { faults, plural } from "./words";

/** Options that narrow a listing, and what the user knows them as. */
export interface Filter<Options> {
  readonly name: string;
  readonly options: Options;
}

export function isEmpty({ rows, omitted }: Listing): boolean {
  return rows.length + omitted === 0;
}

/**
 * Names the filter that emptied a listing, by asking again with one more filter each time. The time `window` is never
 * lifted, since that could read every session there is.
 */
export async function whyEmpty<Options extends ListOptions>(
  { searched, diagnostics, defects }: Listing,
  screen: Screen,
  list: (options: Options) => ResultAsync<Listing, unknown>,
  window: Filter<Options>,
  filters: readonly Filter<Options>[],
): Promise<string> {
  const within = window.name && ` within ${window.name}`;
  let cause = `No sessions${within}.`;
  let options: Options = { ...window.options, limit: 1 };
  for (const filter of filters) {
    const count = (await list(options)).map(({ rows, omitted }) => rows.length + omitted).unwrapOr(0);
    if (count === 0) break;
    cause = `No sessions: ${filter.name} leaves none of ${plural(count, "session")}${within}.`;
    options = { ...options, ...filter.options };
  }
  const places = `Looked in ${searched.map(screen.path).join(", ")}`;
  return [wrap(screen, "", cause), wrap(screen, "", places, "dim"), ...faults(screen, diagnostics, defects)].join("\n");
}
