// Copies results out of wasm memory, into new arrays or into the caller's own.

import { invalid } from "./arguments.ts";
import type { NumberList, Pose, PoseTarget, Quat, Vec3 } from "./vectors.ts";

export function vectorAt(numbers: Float64Array, at: number): Vec3 {
  return [numbers[at], numbers[at + 1], numbers[at + 2]];
}

export function rotationAt(numbers: Float64Array, at: number): Quat {
  return [numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]];
}

/** The shortest decimal that is the same 32-bit float, so that a radius set to 0.3 reads as 0.3. */
export function shortest(value: number): number {
  if (Number.isInteger(value)) return value;
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/** NaN stands for no id. */
export function idAt(numbers: Float64Array, at: number): number | null {
  return Number.isNaN(numbers[at]) ? null : numbers[at];
}

/** Whether `count` numbers can be written into something by index. A plain array grows. */
export function hasRoom(list: unknown, count: number): list is NumberList {
  return (
    Array.isArray(list) || ((list instanceof Float32Array || list instanceof Float64Array) && list.length >= count)
  );
}

export function checkTarget(target: unknown, count: 3 | 4, field: string): void {
  if (target === undefined || hasRoom(target, count)) return;
  const named = target as { z?: unknown; w?: unknown } | null;
  if (typeof (count === 3 ? named?.z : named?.w) === "number") return;
  throw invalid(field, `an array with room for ${count} numbers, or { x, y, z${count === 3 ? "" : ", w"} }`);
}

/** Fills an array or an `{x, y, z}` with three or four numbers, and returns it. A missing one is made. */
export function fill<T>(target: T | undefined, numbers: Float64Array, at: number, count: 3 | 4, field: string): T {
  if (target === undefined) return (count === 3 ? vectorAt(numbers, at) : rotationAt(numbers, at)) as T;
  if (hasRoom(target, count)) {
    for (let i = 0; i < count; i++) target[i] = numbers[at + i];
    return target;
  }
  checkTarget(target, count, field);
  const named = target as { x: number; y: number; z: number; w: number };
  named.x = numbers[at];
  named.y = numbers[at + 1];
  named.z = numbers[at + 2];
  if (count === 4) named.w = numbers[at + 3];
  return target;
}

export function checkOut(out: unknown): void {
  if (typeof out !== "object" || out === null) throw invalid("out", "an object");
}

/** The pose that starts at `at`, in `out` if there is one. */
export function poseAt(numbers: Float64Array, at: number, out?: PoseTarget): Pose | PoseTarget {
  if (out === undefined) return { position: vectorAt(numbers, at), rotation: rotationAt(numbers, at + 3) };
  checkOut(out);
  // Before the position is written: a three.js object has one that fits, and an Euler for its rotation.
  checkTarget(out.rotation, 4, "out.rotation");
  const position = fill(out.position, numbers, at, 3, "out.position");
  const rotation = fill(out.rotation, numbers, at + 3, 4, "out.rotation");
  // Assigning only what was missing leaves read-only properties alone.
  out.position ??= position;
  out.rotation ??= rotation;
  return out;
}
