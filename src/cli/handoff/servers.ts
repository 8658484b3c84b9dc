import { once } from "node:events";
import { print, printJson } from "../output";
import type { Command } from "../program";
import { ROOT_FLAG, SKILL_FLAGS, skillOptions, TIMEOUT_FLAG } from "./flags";
import { stopSignal } from "./interrupt";
import { fail, warn } from "./report";

const DEFAULT_PORT = 7423;

// Each server is imported by its own command, so that the others start without it.
export const SERVER_COMMANDS: readonly Command[] = [
  {
    name: "mcp",
    summary: "Serve role prompts and skills to an MCP client, on stdio",
    flags: {
      ...ROOT_FLAG,
      ...SKILL_FLAGS,
      "content-root": { value: "DIR", help: "also serve its commands/, rules/ and guidelines/" },
    },
    examples: ["sitrep-handoff mcp --root agents/roles"],
    async run(args) {
      const { serveMcp } = await import("../../handoff/mcp/server");
      const options = { root: args.text("root"), contentRoot: args.text("content-root"), ...skillOptions(args) };
      serveMcp(options, ({ message }) => warn(`left out: ${message}`));
      return 0;
    },
  },
  {
    name: "serve",
    summary: "Serve render, inbox and launch over HTTP, on loopback",
    flags: {
      port: { value: "N", help: `0 picks a free one (default: ${DEFAULT_PORT})` },
      ...ROOT_FLAG,
      ...SKILL_FLAGS,
      ...TIMEOUT_FLAG,
    },
    examples: ["sitrep-handoff serve --port 0"],
    async run(args) {
      const { serve } = await import("../../handoff/http/serve");
      const options = { root: args.text("root"), timeoutSeconds: args.seconds("timeout"), ...skillOptions(args) };
      const service = await serve(args.count("port") ?? DEFAULT_PORT, options);
      if (service.isErr()) return fail(args, service.error);
      const { url, newToken, close } = service.value;
      const stopped = once(stopSignal(), "abort");
      if (args.has("json")) printJson({ url, token: newToken });
      else print(newToken ? `${url}\nBearer token: ${newToken}` : url);
      await stopped;
      await close();
      return 0;
    },
  },
];
