/** Vectors, and the scenario format's rotations: degrees about x, y and z, applied in the order z, x, y. */

export type Vector = [number, number, number];
/** Where a rotation takes x, y and z. */
export type Basis = [Vector, Vector, Vector];

export const ORIGIN: Vector = [0, 0, 0];
export const WORLD_AXES: Basis = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const DEGREE = Math.PI / 180;
/** The cosine of a turn about x below which those about y and z cannot be told apart. */
const GIMBAL_LOCK = 1e-6;

export function vector(component: (axis: number) => number): Vector {
  return [component(0), component(1), component(2)];
}

/** `from`, moved by a multiple of `direction`. */
export function addScaled(from: Vector, direction: Vector, times = 1): Vector {
  return vector((axis) => from[axis] + direction[axis] * times);
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function normalize(direction: Vector): Vector {
  return addScaled(ORIGIN, direction, 1 / (Math.hypot(...direction) || 1));
}

/** To three decimals, which keeps files readable and links short. Never -0. */
export function round3(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

export function rotateAbout(point: Vector, axis: Vector, degrees: number): Vector {
  const [sine, cosine] = [Math.sin(degrees * DEGREE), Math.cos(degrees * DEGREE)];
  const [sideways, height] = [cross(axis, point), dot(axis, point)];
  return vector((at) => point[at] * cosine + sideways[at] * sine + axis[at] * height * (1 - cosine));
}

export function eulerToBasis([x, y, z]: Vector = ORIGIN): Basis {
  const [right, up, back] = WORLD_AXES;
  return WORLD_AXES.map((axis) => rotateAbout(rotateAbout(rotateAbout(axis, back, z), right, x), up, y)) as Basis;
}

/** Of the two sets of angles for a rotation, the one that turns less. */
export function basisToEuler([right, up, back]: Basis): Vector {
  const level = Math.hypot(back[0], back[2]);
  const x = Math.atan2(-back[1], level) / DEGREE;
  if (level < GIMBAL_LOCK) return [round3(x), round3(Math.atan2(-right[2], right[0]) / DEGREE), 0];
  const first: Vector = [x, Math.atan2(back[0], back[2]) / DEGREE, Math.atan2(right[1], up[1]) / DEGREE];
  const second: Vector = [180 - first[0], first[1] + 180, first[2] + 180];
  const [a, b] = [first, second].map((angles) => vector((axis) => wrapDegrees(angles[axis])));
  return dot(a, a) <= dot(b, b) ? a : b;
}

/** The same angle, above -180 and up to 180. */
export function wrapDegrees(degrees: number): number {
  const angle = round3(degrees);
  return round3(angle - 360 * Math.ceil((angle - 180) / 360));
}
