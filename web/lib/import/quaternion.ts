// The few operations on unit quaternions that moving clips between skeletons takes.

import type { Quat, Vec3 } from "../vectors.ts";

export const NO_TURN: Quat = [0, 0, 0, 1];

export function product(...turns: Quat[]): Quat {
  return turns.reduce(([ax, ay, az, aw], [bx, by, bz, bw]) => [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ]);
}

export function inverse([x, y, z, w]: Quat): Quat {
  return [-x, -y, -z, w];
}

export function rotate(turn: Quat, vector: Vec3): Vec3 {
  const [x, y, z] = product(turn, [...vector, 0], inverse(turn));
  return [x, y, z];
}
