import { streamConversation } from "../../calls/read-conversation";
import type { Item, Page } from "../../index";
import { wellFormedJson } from "../../text/printable";
import { type AnyFailure, fail } from "../answer";
import type { Arguments } from "../arguments";
import { drained, print, printError, write } from "../output";
import { Markdown } from "../report/markdown";
import { openScreen, type Screen } from "../report/screen";
import { faults } from "../report/words";
import { readOptions } from "../selection";
import { keepHeapSmall } from "../small-heap";

/** Prints one page, whose items come in several lots. */
interface Printer {
  items(items: readonly Item[]): void;
  finish(rest: Omit<Page, "items">): void;
  /** Gives the exit code. */
  fail(failure: AnyFailure): number;
}

// A lot is about a quarter of a MiB of transcript. A short run never pays for a small heap.
const LOTS_OF_A_LONG_RUN = 32;

export async function run(args: Arguments): Promise<number> {
  const printer = args.has("json") ? jsonPrinter(args) : textPrinter(args, await openScreen(args.has("plain")));
  const options = {
    ...readOptions(args),
    after: args.text("after"),
    limit: args.count("limit") ?? Number.POSITIVE_INFINITY,
    last: args.count("last"),
    thinking: args.has("thinking"),
  };
  let lots = 0;
  const take = async (items: readonly Item[]): Promise<boolean> => {
    if (++lots === LOTS_OF_A_LONG_RUN) await keepHeapSmall();
    printer.items(items);
    return drained();
  };
  const page = await streamConversation(args.operands[0] ?? "", options, take);
  if (page.isErr()) return printer.fail(page.error);
  const { items, ...rest } = page.value;
  if (await take(items)) printer.finish(rest);
  return 0;
}

function jsonPrinter(args: Arguments): Printer {
  const opening = '{"items":[';
  let hasItems = false;
  const close = (fields: object): void => print(`${hasItems ? "" : opening}],${wellFormedJson(fields).slice(1)}`);
  return {
    items: (items) =>
      writeEach(items, (item) => {
        const before = hasItems ? "," : opening;
        hasItems = true;
        return before + wellFormedJson(item);
      }),
    finish: close,
    fail(error) {
      if (!hasItems) return fail(args, error);
      // What is printed cannot be taken back. Without `from` and `cursor`, it does not pass for a page.
      close({ error });
      return 1;
    },
  };
}

function textPrinter(args: Arguments, screen: Screen): Printer {
  const markdown = new Markdown(screen);
  return {
    items: (items) => writeEach(items, (item) => markdown.of(item)),
    finish({ diagnostics, hasMore, cursor }) {
      for (const line of faults(screen, diagnostics, [])) printError(line);
      if (hasMore) printError(`sitrep: more follows; for the next page, add --after ${cursor}`);
    },
    fail: (failure) => fail(args, failure),
  };
}

const CHARS_A_WRITE = 32_768;

function writeEach(items: readonly Item[], format: (item: Item) => string): void {
  let text = "";
  for (const item of items) {
    text += format(item);
    if (text.length < CHARS_A_WRITE) continue;
    write(text);
    text = "";
  }
  if (text) write(text);
}
