// `surefoot/import`: level and rig files. It runs in Node, pages and workers, and fetches nothing.

export { SurefootError } from "./error.ts";
export { parseLevel } from "./import/level.ts";
export { parseRig } from "./import/rig.ts";
export type {
  ClipFile,
  FileOptions,
  Level,
  LevelMesh,
  LevelOptions,
  ParsedRig,
  RigJoint,
  RigMesh,
  RigOptions,
  RigTrack,
  TextureWrap,
  UpAxis,
} from "./import/types.ts";
