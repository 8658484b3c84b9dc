import { expect } from "vitest";
import { type ConversationOptions, type Item, type Page, readConversation } from "../../src/index";
import { value } from "./calls";

/** Keeps a list by the law: every page is spliced in at its `from`. */
export class Follower {
  readonly items: Item[] = [];
  private cursor: string | undefined;

  constructor(
    private readonly selector: string,
    private readonly options: ConversationOptions,
  ) {}

  async readPage(): Promise<Page> {
    const page = await value(readConversation(this.selector, { ...this.options, after: this.cursor }));
    expect(page.from).toBeLessThanOrEqual(this.items.length);
    this.items.splice(page.from, Number.POSITIVE_INFINITY, ...page.items);
    this.cursor = page.cursor;
    return page;
  }

  /** Reads until there is no more, and gives the pages. */
  async catchUp(): Promise<Page[]> {
    const pages: Page[] = [];
    do expect(pages.push(await this.readPage())).toBeLessThan(1000);
    while (pages.at(-1)?.hasMore);
    return pages;
  }
}

export async function wholeRead(selector: string, options: ConversationOptions): Promise<readonly Item[]> {
  return (await value(readConversation(selector, { ...options, limit: Number.POSITIVE_INFINITY }))).items;
}

/** Each item as one word: a message's text, a tool's status, a turn's outcome, or its kind. */
export function outline(items: readonly Item[]): string {
  const word = (item: Item): string =>
    "text" in item
      ? item.text
      : item.kind === "tool"
        ? item.status
        : item.kind === "turn-end"
          ? item.outcome
          : item.kind;
  return items.map(word).join(" ");
}
