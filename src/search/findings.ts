import type { Event } from "../format/events";
import type { Item } from "../transcript/items";
import { foldCase } from "./letter-case";
import { excerpt, type Match, spansIn } from "./match";
import type { Needle } from "./needle";
import { isWantedPath, type Question, type Term } from "./question";
import { valuesIn } from "./values";

const MOST_MATCHES = 3;

/** What one session has been found to hold so far. */
export class Findings {
  private readonly missing: Set<Term>;
  private lacksEdit: boolean;
  /** In the order of the conversation. Those that were the first to hold a term are the last to be left out. */
  private readonly found: { readonly match: Match; readonly isFirst: boolean }[] = [];

  constructor(private readonly question: Question) {
    this.missing = new Set(question.terms);
    this.lacksEdit = question.edited !== null;
  }

  /** `null` unless all was found. */
  get matches(): Match[] | null {
    if (this.missing.size > 0 || this.lacksEdit) return null;
    let spare = MOST_MATCHES - this.found.filter(({ isFirst }) => isFirst).length;
    const shown = this.found.filter(({ isFirst }) => isFirst || spare-- > 0);
    return shown.slice(0, MOST_MATCHES).map(({ match }) => match);
  }

  /** The longest word of each phrase that is still missing, and that only a message can supply. */
  get mustBeSpoken(): Needle[] {
    return this.question.inTools ? [] : [...this.missing].flatMap(({ needles }) => needles.slice(0, 1));
  }

  /** Whether reading on would change nothing. */
  get isComplete(): boolean {
    return this.missing.size === 0 && !this.lacksEdit && this.found.length >= MOST_MATCHES;
  }

  /** An event without the text that cannot match, which spares masking it: masking adds no word of a phrase. */
  trim(event: Event): Event {
    const { inTools } = this.question;
    switch (event.kind) {
      case "message":
        return this.mayMatch(event.text) ? event : { ...event, text: "" };
      case "result":
        return inTools && this.mayMatch(event.text) ? event : { ...event, text: "" };
      case "call": {
        const isWanted = inTools && valuesIn(event.input).some((value) => this.mayMatch(value));
        return { ...event, input: isWanted ? event.input : null, summary: null };
      }
      default:
        return event;
    }
  }

  /** A tool's item comes again when its call has ended; `isNew` is for the first time. */
  takeItem(item: Item, isNew: boolean): void {
    if (item.kind === "message" && isNew) this.takeText(item.text, item.author, item.at);
    if (item.kind !== "tool") return;
    if (isNew) for (const value of valuesIn(item.input)) this.takeText(value, "tool", item.at);
    if (item.output) this.takeText(item.output, "tool", item.at);
    for (const path of item.edited) this.takeEdit(path, item.at);
  }

  /** The text is masked already. */
  takeText(text: string, author: Match["author"], at: string | null): void {
    const folded = foldCase(text);
    const held = this.wantedTerms().filter(({ phrase }) => folded.includes(phrase));
    const firstHeld = held.filter((term) => this.missing.has(term));
    for (const term of firstHeld) this.missing.delete(term);
    const phrases = this.question.terms.map(({ phrase }) => phrase);
    let shown = "";
    // Phrases that stand far apart in one text each get a match.
    for (const { phrase } of firstHeld.length > 0 ? firstHeld : held.slice(0, 1)) {
      if (shown.includes(phrase)) continue;
      const part = excerpt(text, folded.indexOf(phrase), phrase.length);
      shown += foldCase(part);
      this.add({ text: part, author, at, spans: spansIn(part, phrases) }, firstHeld.length > 0);
    }
  }

  private takeEdit(path: string, at: string | null): void {
    const { edited } = this.question;
    if (edited === null || !isWantedPath(path, edited)) return;
    const text = excerpt(path, 0, path.length);
    this.add(
      { text, author: "tool", at, spans: [[Math.max(0, text.length - edited.length), text.length]] },
      this.lacksEdit,
    );
    this.lacksEdit = false;
  }

  private add(match: Match, isFirst: boolean): void {
    if (isFirst || this.found.length < MOST_MATCHES) this.found.push({ match, isFirst });
  }

  private wantedTerms(): readonly Term[] {
    return this.found.length < MOST_MATCHES ? this.question.terms : [...this.missing];
  }

  private mayMatch(text: string): boolean {
    const terms = this.wantedTerms();
    if (terms.length === 0) return false;
    const bytes = Buffer.from(text);
    return terms.some(({ needles }) => needles.every((needle) => needle.occursIn(bytes)));
  }
}
