import { ok } from "neverthrow";
import { inspectPrompt, renderPrompt, resolveSkill, skillSection } from "../../handoff";
import type { Command } from "../program";
import { PROMPT_FLAGS, promptOptions, RENDER_FLAGS, renderOptions, SKILL_FLAGS, skillOptions } from "./flags";
import { printPrompt, report } from "./report";

export const PROMPT_COMMANDS: readonly Command[] = [
  {
    name: "render",
    summary: "Fill a role prompt with inputs, and print it",
    flags: RENDER_FLAGS,
    examples: [
      `echo '{"error":"EADDRINUSE :3000"}' | sitrep-handoff render --role developer --prompt explain-error --inputs-json -`,
    ],
    run: async (args) =>
      report(args, await renderOptions(args).andThen(renderPrompt), ({ rendered }) => printPrompt(rendered)),
  },
  {
    name: "inspect",
    summary: "Print what a role prompt asks for, as JSON",
    flags: PROMPT_FLAGS,
    examples: ["sitrep-handoff inspect --role developer --prompt explain-error"],
    run: async (args) => report(args, await inspectPrompt(promptOptions(args))),
  },
  {
    name: "skill",
    summary: "Print a skill as it is attached to a prompt, or the note that replaces it",
    operands: ["ID"],
    flags: SKILL_FLAGS,
    examples: ["sitrep-handoff skill evidence-first"],
    async run(args) {
      const skill = await resolveSkill(args.operands[0] ?? "", skillOptions(args));
      const json = skill.match(
        (found) => ({ found: true, ...found }),
        ({ reason, message }) => ({ found: false, reason, note: message }),
      );
      return report(args, ok(json), () => printPrompt(skillSection(skill)));
    },
  },
];
