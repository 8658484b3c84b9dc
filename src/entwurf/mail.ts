// How entwurf's messages show in the harnesses' transcripts.
import { type Event, prompt } from "../format/events";

/** How a message from entwurf's inbox begins. */
export const INBOX_MAIL = "[entwurf received";

/** The source of a pattern for how any of its messages begins, so that no such line is passed over unparsed. */
export const MAIL_START_PATTERN = "\\[entwurf";

/** A user turn in a harness to which entwurf delivers its messages as user turns. */
export function promptOrMail(text: string, at: unknown): Event[] {
  return isMail(text) ? mail(text, at) : prompt("person", text, at);
}

export function isMail(text: string): boolean {
  return text.startsWith(INBOX_MAIL);
}

/** Another session's message, which starts a turn. */
export function mail(text: string, at: unknown): Event[] {
  return [...prompt("agent", text, at), { kind: "mail", text, at }];
}

/** Whether a user turn is the notice that mail is waiting. */
export function isDoorbell(text: string): boolean {
  return text.startsWith("[entwurf inbox] ");
}
