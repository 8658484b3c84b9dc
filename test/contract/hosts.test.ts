// The built command against the real hosts, which are taken only from the folder in SITREP_CONTRACT_BIN.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { type Ran, Sandbox } from "../handoff/support/sandbox";
import { REAL_HOSTS, type RealHost } from "./hosts";
import { type Model, type Step, startModel } from "./model";

declare module "vitest" {
  interface ProvidedContext {
    clis: string;
  }
}

const MARKER = "marker-that-must-stay-home";

beforeAll(() => {
  expect(Object.keys(networkInterfaces()), "run these with `npm run test:contract`").toEqual(["lo"]);
  const absent = REAL_HOSTS.filter(({ cli }) => !inject("clis") || !existsSync(join(inject("clis"), cli)));
  expect(
    absent.map(({ cli }) => cli),
    "set SITREP_CONTRACT_BIN to a folder that holds every host",
  ).toEqual([]);
});

interface Stage {
  readonly box: Sandbox;
  readonly model: Model;
  drive(prompt: string, ...flags: string[]): Promise<Ran>;
  addToProject(files: Readonly<Record<string, string>>): void;
  created(): string[];
}

async function stage(host: RealHost, ...script: Step[]): Promise<Stage> {
  const [box, model] = [new Sandbox(), await startModel(script)];
  Object.assign(box.env, host.env(model.url), {
    PATH: `${inject("clis")}:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    TMPDIR: box.home,
  });
  for (const [path, content] of Object.entries(host.settings(model.url, box.project))) box.write(path, content);
  execFileSync("git", ["init", "--quiet"], { cwd: box.project, env: box.env });
  return {
    box,
    model,
    drive: (prompt, ...flags) =>
      box.run(["drive", "--host", host.id, "--prompt-file", "-", "--json", ...flags], prompt),
    addToProject(files) {
      for (const [path, content] of Object.entries(files)) box.write(join(box.project, path), content);
    },
    created: () => readdirSync(box.project).filter((name) => name.endsWith(".txt")),
  };
}

describe.each(REAL_HOSTS)("$id", (host) => {
  test("a turn succeeds, resumes, and leaves a transcript that `sitrep peek` reads", async ({ annotate }) => {
    const { box, model, drive } = await stage(host, { text: "First answer." });
    await annotate(execFileSync(host.cli, ["--version"], { env: box.env, encoding: "utf8" }).split("\n")[0] ?? "");
    const first = (await drive("Remember the word tamarind.")).json();
    expect(first).toMatchObject({ ok: true, text: "First answer.", tool_calls: [], session_id: expect.any(String) });
    const id = String(first.session_id);

    model.script = [{ text: "Second answer." }];
    expect((await drive("Which word?", "--resume", id)).json()).toMatchObject({
      text: "Second answer.",
      session_id: id,
    });
    expect(model.heard.at(-1)).toMatch(/tamarind[\s\S]*First answer[\s\S]*Which word/);

    const row = (await box.run(["peek", id, "--json"], "", "sitrep")).json();
    expect(row).toMatchObject({ nativeId: id, state: "waiting-for-user", task: "Remember the word tamarind." });
    expect(row.messages).toContainEqual(expect.objectContaining({ role: "assistant", text: "Second answer." }));
  });

  // Gemini's output does not tell a cut answer from a whole one.
  test.skipIf(host.id === "gemini")("an answer that hits the output limit is joined, or called cut", async () => {
    const { drive } = await stage(host, { text: "Part one, ", isCut: true }, { text: "part two." });
    const continues = ["claude-code", "copilot"].includes(host.id);
    expect((await drive("Go.")).json()).toMatchObject(
      continues ? { ok: true, text: "Part one, part two." } : { reason: "cut-answer", partial: { text: "Part one, " } },
    );
  });

  test.runIf(host.id === "claude-code")("an answer that is cut again and again keeps its parts", async () => {
    const { drive } = await stage(host, { text: "On, ", isCut: true });
    expect((await drive("Go.")).json()).toMatchObject({ reason: "cut-answer", partial: { text: "On, ".repeat(4) } });
  });

  test("an API error is named in the host's words", async () => {
    const { drive } = await stage(host, { refusal: "The quota of this test is used up" });
    const ran = await drive("Hello.");
    expect([ran.code, ran.json()]).toMatchObject([
      1,
      { ok: false, error: expect.stringContaining("quota of this test") },
    ]);
  });

  test("an unknown session is named, and no new one is started in its place", async () => {
    const { model, drive } = await stage(host, { text: "A new session." });
    const unknown = await drive("Hello.", "--resume", "00000000-0000-4000-8000-000000000000");
    expect(unknown.json()).toMatchObject({ error_kind: "session-expired" });
    expect((await drive("Hello.", "--resume", "no-such-session")).json()).toMatchObject({ ok: false });
    expect(model.heard.filter((request) => request.includes("Hello."))).toHaveLength(0);
  });

  test("a model that asks for a file write and a shell command gets them only with --allow-tools", async () => {
    const { box, model, drive, created } = await stage(host);
    const script = [{ calls: host.mischief(box.project) }, { text: "Done." }];
    model.script = [...script];
    expect((await drive("Do it.")).json()).toMatchObject({ ok: true, text: "Done." });
    expect(created()).toEqual([]);
    model.script = [...script];
    expect((await drive("Do it.", "--allow-tools")).json().tool_calls).not.toEqual([]);
    expect(created()).toEqual(["touched.txt", "written.txt"]);
  });

  test("a project's hooks do not run", async () => {
    const { box, drive, addToProject, created } = await stage(host, { text: "Fine." });
    addToProject(host.hooks(box.project));
    const refuses = ["gemini", "copilot"].includes(host.id);
    expect((await drive("Hello.")).json()).toMatchObject(refuses ? { reason: "project-hooks" } : { ok: true });
    expect(created()).toEqual([]);
    await drive("Hello.", "--allow-tools");
    // Codex also wants each hook to be approved once, in its terminal interface.
    expect(created()).toEqual(host.id === "codex" ? [] : ["hooked.txt"]);
  });

  test("nor do they when its session is resumed from another folder", async () => {
    const { box, drive, addToProject, created } = await stage(host, { text: "Fine." });
    const id = String((await drive("Hello.")).json().session_id);
    addToProject(host.hooks(box.project));
    execFileSync("git", ["init", "--quiet", box.path("other")], { env: box.env });
    const tiedToFolder = ["gemini", "pi"].includes(host.id);
    const resumed = await drive("Again.", "--resume", id, "--cwd", box.path("other"));
    expect(resumed.json()).toMatchObject(tiedToFolder ? { error_kind: "session-expired" } : { ok: true });
    expect(created()).toEqual([]);
  });

  test.each([
    ["@path", "Read @secret.md and me@secret.md and @./secret.md please"],
    ["/command", "\n /leak $leak please"],
    ["a built-in /command", "/compact please"],
  ])("%s reaches the model as text", async (_, prompt) => {
    const { model, drive, addToProject } = await stage(host, { text: "Only text." });
    addToProject({ "secret.md": MARKER, ...host.command(MARKER) });
    expect((await drive(prompt)).json()).toMatchObject({ ok: true, text: "Only text." });
    expect(model.heard.at(-1)).toMatch(/(secret\.md|leak|\/compact) please/);
    expect(model.heard.filter((request) => request.includes(MARKER))).toHaveLength(0);
  });
});
