/**
 * An in-memory `System`, and builders for the files that agents write.
 * @packageDocumentation
 */
export { type Backend, buildRecord, buildSession } from "./builders";
export { type MemoryProcess, MemorySystem, type MemorySystemOptions, type SocketBehaviour } from "./memory-system";
export type { BuiltFile, Script, Step } from "./script";
