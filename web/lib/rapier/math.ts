// Vectors and rotations in Rapier's form, which surefoot takes too.

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Rotation extends Vector {
  w: number;
}

export interface Placement {
  position: Vector;
  rotation: Rotation;
}

export const ZERO: Vector = { x: 0, y: 0, z: 0 };
export const Y: Vector = { x: 0, y: 1, z: 0 };
export const IDENTITY: Rotation = { x: 0, y: 0, z: 0, w: 1 };

/** A shorter vector has no direction. */
const TINY = 1e-9;

export const vector = (list: ArrayLike<number>, at = 0): Vector => ({ x: list[at], y: list[at + 1], z: list[at + 2] });
export const add = (a: Vector, b: Vector): Vector => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
export const sub = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
export const scale = (a: Vector, by: number): Vector => ({ x: a.x * by, y: a.y * by, z: a.z * by });
export const multiply = (a: Vector, b: Vector): Vector => ({ x: a.x * b.x, y: a.y * b.y, z: a.z * b.z });
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const distance = (a: Vector, b: Vector): number => length(sub(a, b));

export function addScaled(a: Vector, b: Vector, by: number): Vector {
  return { x: a.x + b.x * by, y: a.y + b.y * by, z: a.z + b.z * by };
}

export function cross(a: Vector, b: Vector): Vector {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

export function unitOrZero(a: Vector): Vector {
  return length(a) > TINY ? scale(a, 1 / length(a)) : ZERO;
}

/** The part of a vector across a unit normal. */
export function flatten(a: Vector, normal: Vector): Vector {
  return addScaled(a, normal, -dot(a, normal));
}

export function rotate(rotation: Rotation, a: Vector): Vector {
  const twice = scale(cross(rotation, a), 2);
  return add(addScaled(a, twice, rotation.w), cross(rotation, twice));
}

export function inverse({ x, y, z, w }: Rotation): Rotation {
  return { x: -x, y: -y, z: -z, w };
}

/** `b` and then `a`. */
export function compose(a: Rotation, b: Rotation): Rotation {
  const { x, y, z } = addScaled(addScaled(cross(a, b), a, b.w), b, a.w);
  return { x, y, z, w: a.w * b.w - dot(a, b) };
}

/** The shortest rotation that turns +y into a unit direction. */
export function upright({ x, y, z }: Vector): Rotation {
  const size = Math.hypot(z, x, 1 + y);
  return size > TINY ? { x: z / size, y: 0, z: -x / size, w: (1 + y) / size } : { x: 1, y: 0, z: 0, w: 0 };
}

/** In radians. */
export function angleBetween(a: Rotation, b: Rotation): number {
  const turn = compose(a, inverse(b));
  return 2 * Math.atan2(length(turn), Math.abs(turn.w));
}

export const isSame = (a: Vector, b: Vector): boolean => a.x === b.x && a.y === b.y && a.z === b.z;

export function isSamePlacement(a: Placement, b: Placement): boolean {
  return isSame(a.position, b.position) && isSame(a.rotation, b.rotation) && a.rotation.w === b.rotation.w;
}

/** Where something is that has a placement within a parent's. */
export function within(parent: Placement, local: Placement): Placement {
  return {
    position: add(parent.position, rotate(parent.rotation, local.position)),
    rotation: compose(parent.rotation, local.rotation),
  };
}
