// The forms in which vectors and rotations enter and leave the library.

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

export type Vec2Like = ArrayLike<number> | { readonly x: number; readonly y: number };
export type Vec3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
/** A quaternion, with `w` last. It need not be normalised. */
export type QuatLike =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

export interface Pose {
  position: Vec3;
  rotation: Quat;
}

/** An array, typed or not, that a call can fill. */
export interface NumberList {
  readonly length: number;
  [index: number]: number;
}

/** A pose that a call fills in place, such as `{ position: object.position, rotation: object.quaternion }`. */
export interface PoseTarget {
  position: NumberList | { x: number; y: number; z: number };
  rotation: NumberList | { x: number; y: number; z: number; w: number };
}
