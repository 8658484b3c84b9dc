import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Inputs, inspectPrompt, renderPrompt, renderTemplate, resolveSkill } from "../../src/handoff";
import { MAX_TEXT_BYTES } from "../../src/handoff/input/text";
import { parseInputs } from "../../src/handoff/prompt/inputs";
import { Sandbox } from "./support/sandbox";
import { SAVED_AS } from "./support/saved";
import { TEMPLATE, withPrompt } from "./support/stand-ins";

const FILE = "project/agents/roles/dev/prompts/ask.md";
const taking = (names: string, body: string): string =>
  `---\ninputs:\n${names.replace(/\S+ ?/g, (name) => `  - name: ${name}\n`)}---\n${body}`;
const text = (source: string, inputs: Inputs): string => renderTemplate(source, inputs)._unsafeUnwrap().rendered;

describe("renderTemplate", () => {
  test("leaves an absent optional input empty, and only names the skill", () => {
    expect(renderTemplate(TEMPLATE, { topic: "ports", extra: null })._unsafeUnwrap()).toEqual({
      rendered: "About ports.\nExtra: \n",
      skill_hint: "care",
    });
  });

  test.each<[string, string, Inputs, string]>([
    ["takes values literally", taking("a b", "{{a}}|{{ b }}"), { a: "{{b}} $& $1", b: "B" }, "{{b}} $& $1|B"],
    ["writes other values as JSON", taking("a b c", "{{a}} {{b}} {{c}}"), { a: 0, b: false, c: [1] }, "0 false [1]"],
    [
      "knows names in any script",
      taking("größe 名前 a-b", "{{größe}}{{名前}}{{a-b}}"),
      { größe: 1, 名前: 2, "a-b": 3 },
      "123",
    ],
    ["gives doubled braces as written", taking("a", "{{{{a}}}} {{{{ b }}}}"), { a: "A" }, "{{a}} {{ b }}"],
    ["gives a doubled near miss as written", taking("a-b", "{{{{a.b}}}} {{ .ab }}"), {}, "{{a.b}} {{ .ab }}"],
    ["fills after a backslash", taking("a", "C:\\Users\\{{a}}"), { a: "kim" }, "C:\\Users\\kim"],
    ["leaves other braces alone", "{{a.b}} {{a b}} {{}} {a}", {}, "{{a.b}} {{a b}} {{}} {a}"],
    ["inherits nothing from Object", taking("constructor", "[{{constructor}}]"), {}, "[]"],
    ["keeps the first line's indent", "---\n---\n\n    code\n", {}, "    code\n"],
    ['reads "false" as false', '---\ninputs:\n  - name: a\n    required: "false"\n---\nok', {}, "ok"],
  ])("%s", (_, source, inputs, expected) => expect(text(source, inputs)).toBe(expected));

  test.each<[string, Inputs, string, string[]]>([
    [TEMPLATE, {}, "missing-input", ["topic"]],
    [
      taking("user-name", "{{user-nmae}} {{user name}} {{ User.Name }}"),
      {},
      "undeclared-placeholder",
      ["User.Name", "user name", "user-nmae"],
    ],
    [TEMPLATE, { topic: " \n" }, "missing-input", ["topic"]],
    [`${TEMPLATE}{{z}}{{y}}{{z}}`, { topic: "t" }, "undeclared-placeholder", ["y", "z"]],
    [TEMPLATE, { topic: "t", extar: "a typo" }, "unknown-input", ["extar"]],
  ])("names what does not fit (%#)", (source, inputs, reason, names) => {
    expect(renderTemplate(source, inputs)._unsafeUnwrapErr()).toMatchObject({ reason, names });
  });

  test("ignores a surplus value once no declared input is absent", () => {
    const source = "---\ninputs:\n  - name: topic\n---\n{{topic}}";
    expect(renderTemplate(source, { topic: "t", surplus: "s" })._unsafeUnwrap().rendered).toBe("t");
  });

  test.each([
    ["---\nname: a\nintent: b: c\n---\n{{x}}", 3],
    ["\n---\nname: a\nname: b\n---\n", 4],
    ["---\nname: a\n{{x}}", 1],
    ["---\nname: a\ninputs:\n  - name: x\n  - required: true\n---\n", 5],
    ["---\ninputs:\n  - name: x\n    required: perhaps\n---\n", 4],
    ["---\ninputs:\n  - name: x\n  - name: x\n---\n", 2],
    ["---\n- a list\n---\n", 2],
    ["---\nname: *nowhere\n---\n", 2],
  ])("names broken frontmatter, with its line: %j", (source, line) => {
    const failure = renderTemplate(source)._unsafeUnwrapErr();
    expect(failure).toMatchObject({
      reason: "bad-frontmatter",
      line,
      message: expect.stringContaining(`line ${line}:`),
    });
  });

  test.each(["[1]", "null", "{'topic': 1}", '{"topic": 12345678901234567890}'])("refuses the inputs %s", (json) => {
    const rendered = parseInputs(json).andThen((inputs) => renderTemplate(TEMPLATE, inputs));
    expect(rendered._unsafeUnwrapErr().reason).toBe("bad-inputs");
  });

  test("gives up to 16 MiB, and refuses more without building it", () => {
    const a = "x".repeat(MAX_TEXT_BYTES);
    expect(text(taking("a", "{{a}}"), { a })).toHaveLength(MAX_TEXT_BYTES);
    for (const body of ["{{a}}!", "{{a}}".repeat(10_000)]) {
      expect(renderTemplate(taking("a", body), { a })._unsafeUnwrapErr().reason).toBe("too-large");
    }
  });

  test("takes frontmatter of up to 65,536 characters", () => {
    const source = (length: number): string => `---\n${"intent: ".padEnd(length - 1, "x")}\n---\nok`;
    expect(text(source(65_536), {})).toBe("ok");
    expect(renderTemplate(source(65_537))._unsafeUnwrapErr().message).toMatch(/longer than 65536/);
  });
});

describe("a prompt file", () => {
  test.each(SAVED_AS)("saved with %s gives the same text", async (_, save) => {
    const box = new Sandbox();
    const options = withPrompt(box);
    box.write(FILE, save(`${TEMPLATE}Grüße 😀\n`));
    expect((await renderPrompt(options))._unsafeUnwrap().rendered).toBe("About ports.\nExtra: \nGrüße 😀\n");
  });

  test.each<[string, string, (box: Sandbox, path: string) => unknown]>([
    ["in Latin-1", "not-text", (box, path) => box.write(path, Buffer.from("Grüße", "latin1"))],
    ["in UTF-16 without a mark", "not-text", (box, path) => box.write(path, Buffer.from("Hello", "utf16le"))],
    ["that is a pipe", "unreadable", (_, path) => execFileSync("/usr/bin/mkfifo", [path])],
    ["that links to another kind of file", "unreadable", (box, path) => symlinkSync(box.write("id_rsa", "KEY"), path)],
    ["one byte past 16 MiB", "too-large", (box, path) => box.write(path, "x".repeat(MAX_TEXT_BYTES + 1))],
    ["that is absent", "not-found", () => {}],
  ])("%s is %s", async (_, reason, make) => {
    const box = new Sandbox();
    make(box, box.place("roles/dev/prompts/ask.md"));
    const rendered = await renderPrompt({ role: "dev", prompt: "ask", root: box.path("roles") });
    expect(rendered._unsafeUnwrapErr()).toMatchObject({ reason, message: expect.stringContaining("ask.md") });
  });

  test("of exactly 16 MiB is read", async () => {
    const box = new Sandbox();
    const options = { ...withPrompt(box), inputs: {} };
    box.write(FILE, "x".repeat(MAX_TEXT_BYTES));
    expect((await renderPrompt(options))._unsafeUnwrap().rendered).toHaveLength(MAX_TEXT_BYTES);
  });

  test.each(["..", "../dev", "dev/", "a\\b", "-x", "", "a\0b"])("is never sought under the id %j", async (id) => {
    const options = withPrompt(new Sandbox());
    for (const key of ["role", "prompt"]) {
      expect((await renderPrompt({ ...options, [key]: id }))._unsafeUnwrapErr().reason).toBe("invalid-id");
    }
  });

  test("is inspected with its defaults filled in", async () => {
    expect((await inspectPrompt(withPrompt(new Sandbox())))._unsafeUnwrap()).toEqual({
      name: "ask",
      intent: "",
      inputs: [
        { name: "topic", required: true, shape: "" },
        { name: "extra", required: false, shape: "" },
      ],
      output_shape: "",
      skill_hint: "care",
    });
  });
});

test.each(["developer/explain-error", "developer/take-over", "reviewer/review-diff"])(
  "the sample %s uses every input, and its skill is there",
  async (name) => {
    const [role = "", prompt = ""] = name.split("/");
    const info = (await inspectPrompt({ role, prompt }))._unsafeUnwrap();
    const inputs = Object.fromEntries(info.inputs.map(({ name }) => [name, `<${name}>`]));
    const { rendered } = (await renderPrompt({ role, prompt, inputs }))._unsafeUnwrap();
    expect(rendered.match(/^<\w+>$/gm)?.sort()).toEqual(Object.values(inputs).sort());
    expect((await resolveSkill(info.skill_hint ?? ""))._unsafeUnwrap().description).not.toBe("");
  },
);
