/**
 * Level and rig files. Runs in Node, browsers and workers, and fetches nothing.
 *
 * @module surefoot/import
 */

export { parseLevel } from "./import/level.ts";
export type { FileOptions, Level, LevelMesh, LevelOptions, UpAxis } from "./import/types.ts";
