import * as z from "zod/mini";
import { recordSchema } from "./record";

/** The record schema as generated code, which is several times faster but takes a moment to load and make. */
export function compiledRecordSchema(): ReturnType<typeof recordSchema> {
  return z.compile(recordSchema());
}
