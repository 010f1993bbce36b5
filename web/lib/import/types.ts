// What goes into and comes out of the parsers.

export type FileBytes = ArrayBuffer | ArrayBufferView;

export interface FileOptions {
  /** The file's name, for messages. The format is told from the content. */
  name?: string;
  /** Gives a companion file's bytes. The path is relative, percent-decoded, and never a URL. */
  resolve?: (path: string) => Promise<FileBytes> | FileBytes;
  /** Hears the share done, from 0 to 1. Given this, parsing pauses now and then so a page can paint. */
  onProgress?: (share: number) => void;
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

/** Triangles as a reader found them: vertices may be unused, or not finite. */
export type Triangles = Pick<Level, "positions" | "indices" | "meshes">;

/** One file being read, and the reader's ways out. */
export interface Source {
  bytes: Uint8Array;
  /** Rejects when there is no such file. */
  companion(path: string): Promise<Uint8Array>;
  warn(message: string): void;
  progress(share: number): Promise<void>;
}
