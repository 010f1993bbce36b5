// What goes into and comes out of the parsers.

import type { ArmJoints, LegJoints } from "../footing-rig.ts";
import type { Quat, Vec3 } from "../vectors.ts";

export type FileBytes = ArrayBuffer | ArrayBufferView;

export interface FileOptions {
  /** The file's name, for messages. The format is told from the content. */
  name?: string;
  /** Gives a companion file's bytes. The path is relative, percent-decoded, and never a URL. */
  resolve?: (path: string) => Promise<FileBytes> | FileBytes;
  /** Hears the share done, from 0 to 1. Given this, parsing pauses now and then so a page can paint. */
  onProgress?: (share: number) => void;
}

/** A glTF file whose animations are for the same skeleton. Its `name` names a clip that has no telling name. */
export interface ClipFile extends Pick<FileOptions, "name" | "resolve"> {
  bytes: FileBytes;
}

export interface RigOptions extends FileOptions {
  /** Files of further clips. Their joints are matched to the model's by name. */
  clips?: readonly (FileBytes | ClipFile)[];
}

export type UpAxis = "x" | "y" | "z";

export interface LevelOptions extends FileOptions {
  /** Metres to one unit of the file. Default 1. */
  scale?: number;
  /** The file's up axis, which is turned to +Y. Default "y". */
  up?: UpAxis;
}

/** A glTF node, or an OBJ object or group: a run of a level's triangles. */
export interface LevelMesh {
  name: string;
  /** Where the run starts in `indices`. */
  start: number;
  /** How many of `indices` it holds: three a triangle. */
  count: number;
}

/** A level's triangles, ready for `{ type: "mesh", positions, indices }`. */
export interface Level {
  positions: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
  meshes: LevelMesh[];
  /** What was left out or assumed. */
  warnings: string[];
  /** A guess, from the level's shape, at the options that suit the file. It is never applied. */
  suggested: { scale: number; up: UpAxis };
}

/** @internal Triangles as a reader found them: vertices may be unused, or not finite. */
export type Triangles = Pick<Level, "positions" | "indices" | "meshes">;

/** @internal One file being read, and the reader's ways out. */
export interface Source {
  bytes: Uint8Array;
  /** Rejects when there is no such file. */
  companion(path: string): Promise<Uint8Array>;
  warn(message: string): void;
  progress(share: number): Promise<void>;
}

export type TextureWrap = "repeat" | "clamp" | "mirror";

/** The part of a rig's skin that has one material, in the space that `inverseBinds` start from. */
export interface RigMesh {
  positions: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
  /** Four of the rig's joints a vertex. */
  joints: Uint16Array<ArrayBuffer>;
  /** Four a vertex, which sum to 1. */
  weights: Float32Array<ArrayBuffer>;
  /** sRGB and opacity, four bytes a vertex: the material's base colour times the vertex's own. Opaque without `alpha`. */
  colors: Uint8Array<ArrayBuffer>;
  /** The base colour texture, if it was found: an image file, and two coordinates a vertex. */
  texture?: {
    image: Uint8Array<ArrayBuffer>;
    uvs: Float32Array<ArrayBuffer>;
    /** Along u and v, unless both repeat. */
    wrap?: [TextureWrap, TextureWrap];
    /** Whether texels are magnified as squares. */
    nearest?: boolean;
  };
  /** Absent for an opaque material, whose texture's alpha means nothing. */
  alpha?: { mode: "mask"; cutoff: number } | { mode: "blend" };
}

export interface RigJoint {
  name: string;
  /** An earlier joint, or -1. */
  parent: number;
  translation: Vec3;
  rotation: Quat;
  scale: Vec3;
  /** The vertices that follow this joint most, in its own space. */
  points: Float32Array<ArrayBuffer>;
}

export interface RigTrack {
  joint: number;
  path: "translation" | "rotation" | "scale";
  times: Float32Array<ArrayBuffer>;
  values: Float32Array<ArrayBuffer>;
  step: boolean;
}

/** A character, ready for `world.addFooting(hero, { rig })`, with the skin to draw it by. */
export interface ParsedRig {
  joints: RigJoint[];
  clips: { name: string; tracks: RigTrack[] }[];
  /** From a VRM file's own map of its bones. */
  legs?: LegJoints[];
  arms?: ArmJoints[];
  forward?: Vec3;
  meshes: RigMesh[];
  /** A column-major matrix a joint, from the meshes' space to the joint's. */
  inverseBinds: Float32Array<ArrayBuffer>;
  /** What was left out or assumed. */
  warnings: string[];
}
