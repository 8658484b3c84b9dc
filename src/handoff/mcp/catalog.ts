import type { SkillOptions } from "../skill/roots";
import { contentOffers } from "./content";
import { roleOffers, skillOffers } from "./library";
import type { Offer, Skip } from "./offer";

export interface CatalogOptions extends SkillOptions {
  /** The folder of role prompts. */
  readonly root?: string;
  /** A folder that holds `commands/`, `rules/` and `guidelines/`. */
  readonly contentRoot?: string;
}

/** An offer is looked up by its name as a prompt, or by its URI as a resource. */
export type Key = "prompt" | "uri";

export interface Page {
  readonly offers: readonly (readonly [key: string, offer: Offer])[];
  readonly nextCursor?: string;
}

type Index = Readonly<Record<Key, Map<string, Offer>>>;

const PAGE_SIZE = 50;

/** What the folders hold. They are scanned again for each new listing, and for a name that is not known yet. */
export class Catalog {
  #index: Promise<Index> | undefined;

  constructor(
    private readonly options: CatalogOptions,
    private readonly skip: Skip,
  ) {}

  /**
   * A cursor holds the last key of the page before, so a file that comes or goes shifts no other. There is no page for
   * a cursor that this list did not make.
   */
  async page(key: Key, cursor: string | undefined): Promise<Page | null> {
    const after = cursor ? Buffer.from(cursor.split(".")[0] ?? "", "base64url").toString() : "";
    if (cursor && cursor !== cursorAfter(key, after)) return null;
    const index = await (cursor ? (this.#index ?? this.#rescan()) : this.#rescan());
    const rest = [...index[key]].filter(([name]) => name > after).sort(([a], [b]) => (a < b ? -1 : 1));
    const offers = rest.slice(0, PAGE_SIZE);
    const [last = ""] = offers.at(-1) ?? [];
    return { offers, nextCursor: rest.length > PAGE_SIZE ? cursorAfter(key, last) : undefined };
  }

  async find(key: Key, name: string): Promise<Offer | undefined> {
    return (await this.#index)?.[key].get(name) ?? (await this.#rescan())[key].get(name);
  }

  #rescan(): Promise<Index> {
    this.#index = scan(this.options, this.skip);
    return this.#index;
  }
}

function cursorAfter(key: Key, name: string): string {
  return `${Buffer.from(name).toString("base64url")}.${key}`;
}

async function scan({ contentRoot, ...options }: CatalogOptions, skip: Skip): Promise<Index> {
  const index: Index = { prompt: new Map(), uri: new Map() };
  const sources = [skillOffers(options, skip), roleOffers(options.root, options, skip)];
  if (contentRoot !== undefined) sources.push(contentOffers(contentRoot, skip));
  for (const source of sources) {
    for await (const offer of source) {
      for (const key of ["prompt", "uri"] as const) {
        const name = offer[key];
        if (name === undefined) continue;
        if (index[key].has(name)) skip({ reason: "duplicate", message: `a second file is also named ${name}` });
        else index[key].set(name, offer);
      }
    }
  }
  return index;
}
