import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { resolveSkill, type Skill, skillSection } from "../../src/handoff";
import { Sandbox } from "./support/sandbox";
import { SAVED_AS } from "./support/saved";
import { SKILL } from "./support/stand-ins";

const BODY = "THE SKILL'S BODY";
const find = (box: Sandbox, id = "care"): ReturnType<typeof resolveSkill> =>
  resolveSkill(id, { skillsRoots: [box.path("skills")] });

async function skillOf(content: string | Uint8Array): Promise<Skill> {
  const box = new Sandbox();
  box.write("skills/care/SKILL.md", content);
  return (await find(box))._unsafeUnwrap();
}

test("the section has the name, the description, the real folder and the body", async () => {
  const box = new Sandbox();
  box.write("elsewhere/SKILL.md", SKILL);
  symlinkSync(box.path("elsewhere"), box.place("skills/care"));
  expect(skillSection(await find(box))).toBe(
    `## Skill context: Care\n\n_Go slowly_\n\nRelative paths below start at ${box.path("elsewhere")}\n\n${BODY}`,
  );
});

test.each(SAVED_AS)("a skill saved with %s is the same", async (_, save) => {
  expect(await skillOf(save(SKILL))).toMatchObject({ name: "Care", description: "Go slowly", body: BODY });
});

test.each([
  ["description: >-\n  folded\n\n  text\nlicense: MIT", "care", "folded text"],
  ["description:\n  plain on\n  two lines", "care", "plain on two lines"],
  ["metadata:\n  name: inner\nname: 1.10", "1.10", ""],
  ['name: "quoted"\ndescription: Use it: often\nhint: [a] [b]', "quoted", "Use it: often"],
  ["description: `tick` first", "care", "`tick` first"],
  ['description: "C:\\Users"', "care", "C:\\Users"],
  ["description: [draft]", "care", "[draft]"],
  ["name:\n\t{{{", "{{{", ""],
])("the frontmatter %j gives its fields and the body", async (header, name, description) => {
  expect(await skillOf(`---\n${header}\n---\n\n${BODY}\n`)).toMatchObject({ name, description, body: BODY });
});

test("a body of 64 KiB is whole, and a longer one is cut between characters", async () => {
  expect(await skillOf("x".repeat(65_536))).toMatchObject({ truncated: false, body: "x".repeat(65_536) });
  const { body, truncated } = await skillOf(`${"x".repeat(65_533)}😀`);
  expect([truncated, body]).toEqual([true, `${"x".repeat(65_533)}\n\n… (skill body truncated)`]);
});

test("a cut closes the code fence that it falls in, however long the file", async () => {
  const { body } = await skillOf(`~~~\nclosed\n~~~\n\`\`\`\`md\n\`\`\`\n${"语\n".repeat(5_000_000)}`);
  expect(body).toMatch(/\n````\n\n… \(skill body truncated\)$/);
});

test.each([
  ["absent", "not-found"],
  ["../secret", "invalid-id"],
  ["Care\nmore", "invalid-id"],
  ["linked", "unreadable"],
  ["folder", "unreadable"],
  ["latin", "not-text"],
  ["empty", "unreadable"],
])("the skill %j is %s, and a one-line note", async (id, reason) => {
  const box = new Sandbox();
  box.write("secret/SKILL.md", SKILL);
  symlinkSync(box.write("private.txt", BODY), box.place("skills/linked/SKILL.md"));
  box.place("skills/folder/SKILL.md/file");
  box.write("skills/latin/SKILL.md", Buffer.from("Grüße", "latin1"));
  box.write("skills/empty/SKILL.md", "");
  const skill = await find(box, id);
  expect(skill._unsafeUnwrapErr().reason).toBe(reason);
  expect(skillSection(skill)).toMatch(/^> Skill context: skill `.*proceed without it\.$/);
});

test("by default the repository's skill beats the user's, which beats a packaged one", async () => {
  const box = new Sandbox();
  box.place("project/.git/HEAD");
  box.write("project/deep/.pi", "a file where a folder could be");
  for (const folder of ["project/deep/dist/agent-src", ".codex", "project/.claude"]) {
    box.write(`${folder}/skills/care/SKILL.md`, folder);
    const skill = await resolveSkill("care", { env: box.env, cwd: box.path("project/deep") });
    expect(skill._unsafeUnwrap().body).toBe(folder);
  }
});

test.each([
  ["CLAUDE_CONFIG_DIR", "moved"],
  ["CODEX_HOME", "moved"],
  ["COPILOT_HOME", "moved"],
  ["GEMINI_CLI_HOME", "moved/.gemini"],
  ["PI_CODING_AGENT_DIR", "moved"],
])("a ~ in %s is the home folder, as it is for the reading side", async (variable, folder) => {
  const box = new Sandbox();
  box.write(`${folder}/skills/care/SKILL.md`, "The body.");
  const skill = await resolveSkill("care", { env: { ...box.env, [variable]: "~/moved" } });
  expect(skill._unsafeUnwrap().folder).toBe(box.path(`${folder}/skills/care`));
});
