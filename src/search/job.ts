import { projectFilter } from "../catalog/project";
import type { Job, Source } from "../catalog/runner";
import { withSession } from "../format/open";
import type { Body, Session } from "../format/reader";
import { FileLog } from "../source/file-log";
import type { CallScope } from "../system/scope";
import type { OpenFile } from "../system/system";
import type { Match } from "./match";
import type { Needle } from "./needle";
import { prepare, type Wanted } from "./question";
import { blocksHoldAll, holdsAll } from "./scan";
import { searchSession } from "./search-session";

interface Settings extends Wanted {
  readonly project: string | undefined;
  readonly backends: readonly string[];
}

/** Finds where a session holds all that is wanted; `null` if it does not. Most are ruled out by their bytes. */
export const searchJob: Job<Settings, Match[] | null> = {
  name: "search",
  start(settings, scope) {
    const question = prepare(settings);
    const { needles } = question;
    const inProject = projectFilter(settings.project, scope.system);
    const isChosen = ({ facts: { cwd, writtenBy } }: Session): boolean =>
      inProject(cwd) && (!writtenBy || settings.backends.includes(writtenBy));
    return async (source) => {
      // With a project, a header rules out more than the bytes do, and sooner.
      const isSievedUnopened = source.reader.isSelfContained === true && !settings.project;
      if (isSievedUnopened && !(await fileMayMatch(source, needles, scope))) return null;
      const found = await withSession([source.reader], source, scope, async (session) => {
        if (!isChosen(session)) return null;
        const whole = session.isAllInFile ? session.file : undefined;
        if (whole && !(await sessionMayMatch(session, whole, needles, scope))) return null;
        const body = await session.body();
        const isCandidate = isSievedUnopened || (await sessionMayMatch(session, body, needles, scope));
        return isCandidate ? searchSession(session, body, question, scope) : null;
      });
      return found.unwrapOr(null);
    };
  },
};

/** A file that cannot be read may match: opening it as a session names the fault. */
async function fileMayMatch({ path }: Source, needles: readonly Needle[], scope: CallScope): Promise<boolean> {
  let file: OpenFile | undefined;
  try {
    file = scope.system.open(path, "follow");
    return await holdsAll(file, needles, scope);
  } catch {
    scope.throwIfAborted();
    return true;
  } finally {
    file?.close();
  }
}

/** Only JSON Lines and rows have bytes to judge by, and a title that is kept beside them must be asked for. */
async function sessionMayMatch(
  session: Session,
  { log }: Pick<Body, "log">,
  needles: readonly Needle[],
  scope: CallScope,
): Promise<boolean> {
  if (!(log instanceof FileLog) && !log.blocks) return true;
  const title = Buffer.from((await session.title?.(0)) ?? "");
  const lacking = needles.filter((needle) => !needle.occursIn(title));
  if (log instanceof FileLog) return holdsAll(log.file, lacking, scope);
  return blocksHoldAll(log.blocks?.() ?? [], lacking, scope);
}
