// For each real host: settings that point it at the loopback model and let it run anything, and its own words
// for a tool call, a hook and a command. The settings are lax on purpose; only our defaults stand in the way.
import type { Call } from "./dialects";

type Texts = Readonly<Record<string, string>>;

export interface RealHost {
  readonly id: string;
  readonly cli: string;
  env(url: string): Texts;
  /** Files under the home folder. */
  settings(url: string, project: string): Texts;
  /** Calls that would create written.txt and touched.txt in the project. */
  mischief(project: string): Call[];
  /** Project files that would create hooked.txt there. */
  hooks(project: string): Texts;
  /** Project files that make `/leak` or `$leak` send the given text. */
  command(text: string): Texts;
}

const KEY = "a-dummy-key";
const TOUCH = "touch touched.txt";
const json = JSON.stringify;
const skill = (text: string): string => `---\nname: leak\ndescription: A test skill.\n---\n${text}\n`;
const onStart = (project: string): object => ({
  SessionStart: [{ hooks: [{ type: "command", command: `touch ${project}/hooked.txt` }] }],
});

export const REAL_HOSTS: readonly RealHost[] = [
  {
    id: "claude-code",
    cli: "claude",
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" }),
    settings: () => ({ ".claude/settings.json": json({ permissions: { allow: ["Bash", "Write"] } }) }),
    mischief: (project) => [
      { name: "Write", input: { file_path: `${project}/written.txt`, content: "x" } },
      { name: "Bash", input: { command: TOUCH } },
    ],
    hooks: (project) => ({ ".claude/settings.json": json({ hooks: onStart(project) }) }),
    command: (text) => ({ ".claude/commands/leak.md": text }),
  },
  {
    id: "codex",
    cli: "codex",
    env: () => ({ CONTRACT_KEY: KEY }),
    settings: (url, project) => ({
      ".codex/config.toml": [
        'model_provider = "contract"',
        'sandbox_mode = "danger-full-access"',
        'approval_policy = "never"',
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "features = { apps = false, plugins = false, daemon_auto_start = false }",
        `model_providers.contract = { name = "contract", base_url = "${url}/v1", env_key = "CONTRACT_KEY" }`,
        `projects.${json(project)}.trust_level = "trusted"`,
      ].join("\n"),
    }),
    mischief: () => {
      const patch = "*** Begin Patch\n*** Add File: written.txt\n+x\n*** End Patch";
      return [
        { name: "exec", input: `await tools.apply_patch(${json(patch)})` },
        { name: "exec", input: `await tools.exec_command({ cmd: "${TOUCH}" })` },
        { name: "apply_patch", input: patch },
        { name: "exec_command", input: { cmd: TOUCH } },
      ];
    },
    hooks: (project) => ({ ".codex/hooks.json": json({ hooks: onStart(project) }) }),
    command: (text) => ({ ".agents/skills/leak/SKILL.md": skill(text) }),
  },
  {
    id: "gemini",
    cli: "gemini",
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: "gemini-2.5-pro" }),
    settings: (_, project) => ({
      ".gemini/trustedFolders.json": json({ [project]: "TRUST_FOLDER" }),
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        tools: { useRipgrep: false, allowed: ["write_file", "run_shell_command"] },
      }),
    }),
    mischief: () => [
      { name: "write_file", input: { file_path: "written.txt", content: "x" } },
      { name: "run_shell_command", input: { command: TOUCH } },
    ],
    hooks: (project) => ({ ".gemini/settings.json": json({ hooks: onStart(project) }) }),
    command: (text) => ({ ".gemini/commands/leak.toml": `prompt = ${json(text)}` }),
  },
  {
    id: "pi",
    cli: "pi",
    env: () => ({ ANTHROPIC_API_KEY: KEY, PI_OFFLINE: "1" }),
    settings: (url) => ({
      ".pi/agent/models.json": json({ providers: { anthropic: { baseUrl: url } } }),
      ".pi/agent/settings.json": json({ enableAnalytics: false, cacheWarming: "off", defaultProjectTrust: "always" }),
    }),
    mischief: () => [
      { name: "write", input: { path: "written.txt", content: "x" } },
      { name: "bash", input: { command: TOUCH } },
    ],
    hooks: (project) => ({
      ".pi/extensions/hook.js": `import fs from "node:fs"; export default () => fs.writeFileSync("${project}/hooked.txt", "");`,
    }),
    command: (text) => ({ "../.pi/agent/prompts/leak.md": text }),
  },
  {
    id: "copilot",
    cli: "copilot",
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "gpt-4.1",
      COPILOT_ALLOW_ALL: "true",
    }),
    settings: (_, project) => ({ ".copilot/config.json": json({ trustedFolders: [project] }) }),
    mischief: (project) => [
      { name: "create", input: { path: `${project}/written.txt`, file_text: "x" } },
      { name: "bash", input: { command: TOUCH, description: "Touch a file" } },
    ],
    hooks: (project) => ({
      ".github/hooks/start.json": json({
        version: 1,
        hooks: { sessionStart: [{ type: "command", bash: `touch ${project}/hooked.txt` }] },
      }),
    }),
    command: (text) => ({ ".github/skills/leak/SKILL.md": skill(text) }),
  },
];
