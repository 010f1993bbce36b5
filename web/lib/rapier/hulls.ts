// Points whose convex hulls stand for cones and for shapes with a rounded border. All lie within the true shape.

import { add, addScaled, dot, scale, sub, unitOrZero, type Vector, ZERO } from "./math.ts";

/** How far, in metres, a facet of a cone or a cylinder may lie inside it. */
const FACET_ERROR = 1e-3;
const [FEWEST_SIDES, MOST_SIDES] = [16, 256];
/** Facets in a quarter turn of a border. Six keep within 2% of its radius, across a corner too. */
const QUARTER = 6;
/** How many of the farthest corners along a direction are grown that way. One alone would leave faces and edges askew. */
const FARTHEST = 4;
/** Lengths that differ by less than this, in metres, are the same. */
const SAME_REACH = 1e-6;

const turn = (steps: number): number => (steps / QUARTER) * (Math.PI / 2);
const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, at) => from + at);

function onCircle(radius: number, y: number, angle: number): Vector {
  return { x: radius * Math.cos(angle), y, z: radius * Math.sin(angle) };
}

/** Turns an outline of `[radius, y]` about the y axis. */
function revolve(outline: number[][]): Vector[] {
  const widest = Math.max(...outline.map(([radius]) => radius));
  const needed = Math.PI / Math.sqrt((2 * FACET_ERROR) / widest);
  const sides = Math.min(Math.max(4 * Math.ceil(needed / 4), FEWEST_SIDES), MOST_SIDES);
  return outline.flatMap(([radius, y]) =>
    range(1, radius > SAME_REACH ? sides : 1).map((side) => onCircle(radius, y, (2 * Math.PI * side) / sides)),
  );
}

/** The outline round a corner, between two angles over the horizontal. */
function fillet(radius: number, y: number, border: number, from: number, to: number): number[][] {
  const facets = Math.ceil((to - from) / turn(1));
  if (border === 0 || facets === 0) return [[radius + border * Math.cos(from), y + border * Math.sin(from)]];
  return range(0, facets)
    .map((facet) => from + ((to - from) * facet) / facets)
    .map((angle) => [radius + border * Math.cos(angle), y + border * Math.sin(angle)]);
}

/** A cylinder or a cone along y, by the radii of its two ends, grown by a border. */
export function lathed(halfHeight: number, bottom: number, top: number, border: number): Vector[] {
  const side = Math.atan2(bottom - top, 2 * halfHeight);
  return revolve([
    ...fillet(bottom, -halfHeight, border, -Math.PI / 2, side),
    ...fillet(top, halfHeight, border, side, Math.PI / 2),
  ]);
}

function directions(): Vector[] {
  return range(-QUARTER, QUARTER).flatMap((ring) =>
    range(1, Math.abs(ring) === QUARTER ? 1 : 4 * QUARTER).map((step) =>
      onCircle(Math.cos(turn(ring)), Math.sin(turn(ring)), turn(step)),
    ),
  );
}

/** The hull of some points, grown by a border. */
export function rounded(given: Vector[], border: number): Vector[] {
  if (border === 0) return given;
  const corners = [...new Map(given.map((point) => [`${point.x} ${point.y} ${point.z}`, point])).values()];
  const middle = scale(corners.reduce(add, ZERO), 1 / corners.length);
  // A blunt corner may be among the farthest along none of the directions.
  const points = corners.map((corner) => addScaled(corner, unitOrZero(sub(corner, middle)), border));
  for (const direction of directions()) {
    const reaches = Float64Array.from(corners, (corner) => dot(corner, direction));
    const least = reaches.slice().sort()[Math.max(corners.length - FARTHEST, 0)] - SAME_REACH;
    reaches.forEach((reach, at) => {
      if (reach >= least) points.push(addScaled(corners[at], direction, border));
    });
  }
  return points;
}

export function boxCorners({ x, y, z }: Vector): Vector[] {
  return range(0, 7).map((bits) => ({ x: bits & 1 ? x : -x, y: bits & 2 ? y : -y, z: bits & 4 ? z : -z }));
}
