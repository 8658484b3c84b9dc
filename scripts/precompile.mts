// Building a zod schema and running it cold costs a command more than reading its sessions. So each module that only
// asks whether a value fits is replaced with plain code for the same schema. zod is loaded when there is a fault to explain.
import { basename } from "node:path";
import { type Schema, validator } from "@exodus/schemasafe";
import type { Options } from "tsup";
import * as z from "zod/mini";
import { recordSchema } from "../src/store/record-schema";
import { optionsSchema } from "../src/system/options-schema";

const CHECKS: Record<string, readonly [name: string, schema: z.ZodMiniType]> = {
  "is-record.ts": ["isRecord", recordSchema],
  "are-options.ts": ["areOptions", optionsSchema],
};

export const precompile: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "precompile",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const [name, schema] = CHECKS[basename(path)] ?? [];
      if (!schema) return null;
      // With these, a key whose value is `undefined` counts as absent, as it does for zod.
      const check = validator(z.toJSONSchema(schema) as Schema, { isJSON: true, unmodifiedPrototypes: true });
      return { contents: `export const ${name} = ${check.toModule()}` };
    });
  },
};
