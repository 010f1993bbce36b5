/** The edges of a gravity field, which may be hidden and is never solid, so that its size can be seen while it is set. */

import { addScaled, eulerToBasis, ORIGIN, rotateAbout, type Vector, vector, WORLD_AXES } from "../math/vector.ts";
import { type Item, positionOf, shapeOf } from "./items.ts";

const RING_POINTS = 48;
/** An edge is drawn in parts, so that only those behind the eye go missing. */
const EDGE_POINTS = 16;

/** A circle about one of the world's axes. */
export function ring(centre: Vector, axis: number, radius: number): Vector[] {
  return Array.from({ length: RING_POINTS + 1 }, (_, at) => {
    const spoke = rotateAbout(WORLD_AXES[(axis + 1) % 3], WORLD_AXES[axis], (360 * at) / RING_POINTS);
    return addScaled(centre, spoke, radius);
  });
}

/** The four edges of a box that run along an axis. */
function edges(size: Vector, axis: number): Vector[][] {
  return [0, 1, 2, 3].map((corner) =>
    Array.from({ length: EDGE_POINTS + 1 }, (_, at) => {
      const shares = [at / EDGE_POINTS, corner & 1, corner >> 1];
      return vector((each) => size[each] * (shares[(each + 3 - axis) % 3] - 0.5));
    }),
  );
}

function ownLines(field: Item): Vector[][] {
  const [kind, numbers] = shapeOf(field);
  const [radius, height] = [Number(numbers.radius), Number(numbers.height)];
  if (kind === "zone") return [0, 1, 2].flatMap((axis) => edges(numbers.size as Vector, axis));
  if (kind === "planet") return [0, 1, 2].map((axis) => ring(ORIGIN, axis, radius));
  const ends = [-0.5, 0.5].map((share) => ring([0, share * height, 0], 1, radius));
  return [...ends, ...edges([Math.SQRT2 * radius, height, Math.SQRT2 * radius], 1)];
}

export function wireframe(field: Item): Vector[][] {
  const axes = eulerToBasis(field.rotation);
  const placed = (point: Vector): Vector =>
    axes.reduce((sum, axis, at) => addScaled(sum, axis, point[at]), positionOf(field));
  return ownLines(field).map((points) => points.map(placed));
}
