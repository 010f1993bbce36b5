/** Moving, turning, resizing and setting down an item. Each gives a new item, with tidy numbers. */

import { type Body, feetAgainst, type Surface } from "../math/placement.ts";
import {
  addScaled,
  type Basis,
  basisToEuler,
  cross,
  DEGREE,
  dot,
  eulerToBasis,
  normalize,
  ORIGIN,
  rotateAbout,
  round3,
  type Vector,
  vector,
  WORLD_AXES,
  wrapDegrees,
} from "../math/vector.ts";
import { type Item, type List, positionOf, shapeOf, withFields, withShape } from "./items.ts";

/** Metres. No drag makes a size smaller. */
const LEAST_SIZE = 0.02;
/** Metres of a goal that gives none. */
export const GOAL_RADIUS = 0.6;
/** Metres from a surface to a goal or a label that is set on it. */
const FLOAT_HEIGHT = 1.2;

export function movedTo(item: Item, position: Vector): Item {
  const about = item.repeat?.about;
  const moved = { ...item, position: vector((axis) => round3(position[axis])) };
  if (!about) return moved;
  // The centre of a ring of copies goes along, or the ring would change its size.
  const centre = vector((axis) => round3(about[axis] + position[axis] - positionOf(item)[axis]));
  return withFields(moved, { repeat: { ...item.repeat, about: centre } });
}

/** The world's axes that it can turn about. */
export function rotationAxes(list: List): number[] {
  return list === "characters" ? [1] : list === "pieces" || list === "fields" ? [0, 1, 2] : [];
}

export function rotatedBy(item: Item, list: List, axis: number, degrees: number): Item {
  if (list === "characters") return { ...item, yawDegrees: wrapDegrees((item.yawDegrees ?? 0) + degrees) };
  const axes = eulerToBasis(item.rotation).map((own) => rotateAbout(own, WORLD_AXES[axis], degrees));
  return { ...item, rotation: basisToEuler(axes as Basis) };
}

/** Tips an upright item over by the shortest way, until its own y is `up`. */
export function alignedTo(item: Item, up: Vector): Item {
  const [hinge, degrees] = [cross(WORLD_AXES[1], up), Math.round(Math.acos(Math.max(-1, Math.min(1, up[1]))) / DEGREE)];
  if (degrees === 0) return item;
  const axis = degrees === 180 ? WORLD_AXES[2] : normalize(hinge);
  return { ...item, rotation: basisToEuler(WORLD_AXES.map((own) => rotateAbout(own, axis, degrees)) as Basis) };
}

/** The number that sets each shape's size along x, y and z. A shape that is not here has a `size`, or only a scale. */
const SIZED_BY: Record<string, [string, string, string]> = {
  sphere: ["radius", "radius", "radius"],
  planet: ["radius", "radius", "radius"],
  capsule: ["radius", "height", "radius"],
  cylinder: ["radius", "height", "radius"],
  stairs: ["width", "rise", "run"],
  pipe: ["width", "radius", "radius"],
  bowl: ["floorRadius", "radius", "floorRadius"],
};

export function canResize(list: List): boolean {
  return list !== "characters" && list !== "labels";
}

/**
 * Stretches an item along its own axes. The shape's own numbers change where it has them, so that stairs stay stairs.
 * Those that come to more than `grid` are rounded to it.
 */
export function resizedBy(item: Item, list: List, factors: Vector, grid = 0): Item {
  const grown = (size: unknown, factor: number): number => {
    const exact = Number(size ?? 0) * factor;
    if (factor === 1 || exact === 0) return exact;
    return round3(grid > 0 && exact > 2 * grid ? Math.round(exact / grid) * grid : Math.max(exact, LEAST_SIZE));
  };
  const stretched = (sizes: Vector): Vector => vector((axis) => grown(sizes[axis], factors[axis]));
  const [kind, numbers] = shapeOf(item);
  if (list === "goals")
    return { ...item, radius: grown(item.radius ?? GOAL_RADIUS, factors.find((f) => f !== 1) ?? 1) };
  if ("size" in numbers) return withShape(item, { size: stretched(numbers.size as Vector) });
  if (kind === "ramp") {
    const length = grown(numbers.length, factors[2]);
    const height = Number(numbers.length) * Math.tan(Number(numbers.degrees) * DEGREE) * factors[1];
    const degrees = Math.min(89, Math.max(1, Math.round((10 * Math.atan2(height, length)) / DEGREE) / 10));
    const steepness = factors[1] === factors[2] ? {} : { degrees };
    return withShape(item, { width: grown(numbers.width, factors[0]), length, ...steepness });
  }
  const names = SIZED_BY[kind];
  if (!names) {
    const scale = item.scale ?? [1, 1, 1];
    return { ...item, scale: vector((axis) => Number((scale[axis] * factors[axis]).toPrecision(4))) };
  }
  const changed = names.flatMap((name, axis) =>
    factors[axis] === 1 ? [] : [[name, grown(numbers[name], factors[axis])]],
  );
  const sizes = { ...numbers, ...Object.fromEntries(changed) };
  // A capsule is never shorter than its two ends.
  if (kind === "capsule") sizes.height = Math.max(sizes.height, round3(2 * sizes.radius));
  return withShape(item, sizes);
}

/** How far an item reaches from its origin against a direction. Ramps and their kin have their origin at the foot. */
function depthOf(item: Item, normal: Vector): number {
  const [kind, { size, radius, height }] = shapeOf(item);
  const shares = eulerToBasis(item.rotation).map((axis, at) => Math.abs(dot(axis, normal)) * (item.scale?.[at] ?? 1));
  if (size) return dot(shares as Vector, size as Vector) / 2;
  if (kind === "sphere" || kind === "planet") return Number(radius) * Math.hypot(...shares);
  if (kind === "cylinder") return (Number(height) / 2) * shares[1] + Number(radius) * Math.hypot(shares[0], shares[2]);
  if (kind === "capsule")
    return (Number(height) / 2 - Number(radius)) * shares[1] + Number(radius) * Math.hypot(...shares);
  return 0;
}

/** Sets an item down on a surface. */
export function placedOn(item: Item, list: List, surface: Surface, body: Body): Item {
  if (list === "characters") return movedTo(item, feetAgainst(surface, body));
  const height = list === "goals" || list === "labels" ? FLOAT_HEIGHT : depthOf(item, surface.normal);
  return movedTo(item, addScaled(surface.point, surface.normal, height));
}

/** A copy that stands beside the item, along whichever of its own level axes it is thinner. */
export function copyBeside(item: Item): Item {
  const [right, , back] = eulerToBasis(item.rotation);
  const width = Number(shapeOf(item)[1].width ?? 0);
  const [across, deep] = [right, back].map((axis) => 2 * depthOf(item, axis));
  const offset = deep < across ? addScaled(ORIGIN, back, deep) : addScaled(ORIGIN, right, across || width || 1);
  return movedTo(item, addScaled(positionOf(item), offset));
}
