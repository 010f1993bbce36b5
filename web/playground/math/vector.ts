/** Vectors, and the scenario format's rotations: degrees about x, y and z, applied in the order z, x, y. */

export type Vector = [number, number, number];
/** Where a rotation takes x, y and z. */
export type Axes = [Vector, Vector, Vector];

export const ORIGIN: Vector = [0, 0, 0];
export const WORLD_AXES: Axes = [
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
export function along(from: Vector, direction: Vector, times = 1): Vector {
  return vector((axis) => from[axis] + direction[axis] * times);
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function unit(direction: Vector): Vector {
  return along(ORIGIN, direction, 1 / (Math.hypot(...direction) || 1));
}

/** To three decimals, which keeps files readable and links short. Never -0. */
export function tidy(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

export function turned(point: Vector, axis: Vector, degrees: number): Vector {
  const [sine, cosine] = [Math.sin(degrees * DEGREE), Math.cos(degrees * DEGREE)];
  const [sideways, height] = [cross(axis, point), dot(axis, point)];
  return vector((at) => point[at] * cosine + sideways[at] * sine + axis[at] * height * (1 - cosine));
}

export function axesOf([x, y, z]: Vector = ORIGIN): Axes {
  const [right, up, back] = WORLD_AXES;
  return WORLD_AXES.map((axis) => turned(turned(turned(axis, back, z), right, x), up, y)) as Axes;
}

/** Of the two sets of angles for a rotation, the one that turns less. */
export function anglesOf([right, up, back]: Axes): Vector {
  const level = Math.hypot(back[0], back[2]);
  const x = Math.atan2(-back[1], level) / DEGREE;
  if (level < GIMBAL_LOCK) return [tidy(x), tidy(Math.atan2(-right[2], right[0]) / DEGREE), 0];
  const first: Vector = [x, Math.atan2(back[0], back[2]) / DEGREE, Math.atan2(right[1], up[1]) / DEGREE];
  const second: Vector = [180 - first[0], first[1] + 180, first[2] + 180];
  const [a, b] = [first, second].map((angles) => vector((axis) => withinHalfTurn(angles[axis])));
  return dot(a, a) <= dot(b, b) ? a : b;
}

/** The same angle, above -180 and up to 180. */
export function withinHalfTurn(degrees: number): number {
  const angle = tidy(degrees);
  return tidy(angle - 360 * Math.ceil((angle - 180) / 360));
}
