// Messages to the model: who gave each, and whether it makes the model run. OMP says the first in `attribution`.

import { extensionMessage } from "../../entwurf/pi-extension";
import { type Event, prompt } from "../../format/events";
import { asObject, asText, type Entry, textOf } from "../../source/json";
import { agentNotice, newTurn } from "../events";

// No field says that a custom message wakes the model. These are OMP's own that do, or arrive only mid-turn.
const WAKING = new Set<unknown>([
  "async-result",
  "irc:incoming",
  "launch-completion",
  "live-delegation",
  "goal-continuation",
  "autoresearch-resume",
]);
const CONTINUING = new Set<unknown>(["session-stop-continuation", "prewalk-continue", "plan-yolo-handoff"]);
// It is the person's doing, but only notes that a side task was sent off.
const SIDE_TASK = "background-tan-dispatch";
const SKILL_START = /^<skill name="([^"]+)" location="[^"]*">\n/;
const SKILL_END = "\n</skill>";
const FILE_START = /^<file name="([^"]+)">/;
const FILE_END = "</file>\n";

/** For a `user` or `developer` message, or a custom one. */
export function startsTurn(message: Entry): boolean {
  return messageEvents(message, undefined).some(({ kind }) => kind === "turn-start");
}

/** Whether it sends the model back to work in the same turn, as a reminder of open tasks does. */
export function continuesTurn({ role, attribution, synthetic, customType }: Entry): boolean {
  if (role === "developer") return !synthetic && attribution !== "user";
  return CONTINUING.has(customType);
}

export function messageEvents(message: Entry, at: unknown): Event[] {
  const { role, attribution, synthetic, steering } = message;
  if (message.customType) return extensionMessage(message, at) ?? customEvents(message, at);
  // An approved plan and the `.` shortcut are synthetic prompts.
  if (synthetic) return [{ kind: "turn-start", maySteer: true, at }];
  if (role !== "user") return [];
  const text = typedText(textOf(message.content));
  if (attribution === "agent") return prompt("agent", text, at);
  // OMP marks what is typed into a running turn, and pi does not.
  const maySteer = attribution !== "user" || steering === true;
  return maySteer ? prompt("person", text, at) : newTurn("person", text, at);
}

function customEvents({ customType, display, attribution, content, details }: Entry, at: unknown): Event[] {
  const wakes = WAKING.has(customType);
  if (display !== true) return wakes ? [{ kind: "turn-start", maySteer: true, at }] : [];
  const text = textOf(content);
  if (attribution === "user" && customType !== SIDE_TASK) {
    const { prompt: typed, name, args } = asObject(details);
    const isSkill = customType === "skill-prompt" && typeof name === "string";
    return prompt("person", asText(typed) ?? (isSkill ? skillCommand(name, asText(args) ?? "") : text), at);
  }
  return wakes ? prompt("agent", text, at) : [agentNotice(text, at)];
}

/** pi stores a skill's body, or the files named on the command line, in front of what was typed. */
function typedText(stored: string): string {
  const skill = SKILL_START.exec(stored)?.[1];
  const skillEnd = skill ? stored.indexOf(SKILL_END) : -1;
  if (skill && skillEnd >= 0) return skillCommand(skill, stored.slice(skillEnd + SKILL_END.length));
  const files: string[] = [];
  let rest = stored;
  for (let file = FILE_START.exec(rest); file && rest.includes(FILE_END); file = FILE_START.exec(rest)) {
    files.push(`@${file[1]}`);
    rest = rest.slice(rest.indexOf(FILE_END) + FILE_END.length);
  }
  return rest || files.join(" ");
}

function skillCommand(name: string, args: string): string {
  return `/skill:${name} ${args.trim()}`.trimEnd();
}
