/**
 * An in-memory `System`, and builders for the files that agents write.
 * @packageDocumentation
 */
export type { Backend } from "../harness/table";
export { buildSession } from "./builders";
export { type MemoryProcess, MemorySystem, type MemorySystemOptions } from "./memory-system";
export type { SocketBehaviour } from "./memory-tree";
export { buildGardenId, buildRecord, type RecordFields } from "./records";
export type { BuiltFile, Script, Step } from "./script";
