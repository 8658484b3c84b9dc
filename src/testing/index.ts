/**
 * An in-memory `System`, and builders for the files that agents write.
 * @packageDocumentation
 */
export { type Backend, buildRecord, buildSession } from "./builders";
export { type MemoryProcess, MemorySystem, type MemorySystemOptions } from "./memory-system";
export type { SocketBehaviour } from "./memory-tree";
export type { BuiltFile, Script, Step } from "./script";
