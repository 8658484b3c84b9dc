import { asText, type Entry, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";

const TITLE_MARK = '-title"';
// Room for the notes that Claude Code repeats together: the last prompt, both titles and a few more.
const NOTES_BYTES = 64 * 1024;

/** The name that the person gave, else the generated one. */
export async function readTitle(file: TranscriptFile, nativeId: string, reach: number): Promise<string | null> {
  // `/rename` has been known to write into another session's file.
  const isOwn = ({ sessionId = nativeId }: Entry): boolean => sessionId === nativeId;
  const givenIn = (entry: Entry): string | null =>
    entry.type === "custom-title" && isOwn(entry) ? asText(entry.customTitle) : null;
  const newest = await file.findLast(TITLE_MARK, reach, (entry, bytesFromEnd) => {
    const generated = entry.type === "ai-title" && isOwn(entry) ? asText(entry.aiTitle) : null;
    const text = generated ?? givenIn(entry);
    return text === null ? null : { text, isGenerated: generated !== null, bytesFromEnd };
  });
  if (!newest?.isGenerated) return newest?.text ?? null;
  const givenWithin = repeatsNotes(file) ? Math.min(reach, newest.bytesFromEnd + NOTES_BYTES) : reach;
  return (await file.findLast(TITLE_MARK, givenWithin, givenIn)) ?? newest.text;
}

/** Where it does, a person's name for the session stands beside the newest generated one. */
function repeatsNotes(file: TranscriptFile): boolean {
  return firstOf(file.tail('Prompt":'), ({ lastPrompt }) => asText(lastPrompt)) !== null;
}
