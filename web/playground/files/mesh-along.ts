/** Which of a dropped level's own meshes lies under a click. */

import { orient } from "../../lib/import/cleanup.ts";
import type { Level } from "../../lib/import.ts";
import type { Piece } from "../../scenarios/index.ts";
import { addScaled, cross, dot, eulerToBasis, ORIGIN, type Vector, vector } from "../math/vector.ts";
import { meshNameOf } from "../project/level.ts";
import { groupOf } from "../project/level-tags.ts";
import type { Fit } from "../project/scene.ts";

/** A ray (origin, then direction) in a piece's own frame. Its direction is scaled too, so distances stay the world's. */
function rayWithin(piece: Piece, ray: ArrayLike<number>): { origin: Vector; direction: Vector } {
  const axes = eulerToBasis(piece.rotation);
  const within = (offset: Vector): Vector => vector((axis) => dot(axes[axis], offset) / (piece.scale?.[axis] ?? 1));
  return {
    origin: within(addScaled([ray[0], ray[1], ray[2]], piece.position ?? ORIGIN, -1)),
    direction: within([ray[3], ray[4], ray[5]]),
  };
}

/** The first of the level's own meshes along a ray, which the simulation cannot tell apart. `pieces` place them. */
export function meshAlong(level: Level, fit: Fit, pieces: Piece[], ray: ArrayLike<number>): number | undefined {
  const positions = level.positions.slice();
  orient(positions, fit.scale, fit.up);
  let nearest: { mesh?: number; distance: number } = { distance: Number.POSITIVE_INFINITY };
  for (const piece of pieces.filter(meshNameOf)) {
    const { origin, direction } = rayWithin(piece, ray);
    const fromOrigin = (corner: number): Vector => {
      const at = level.indices[corner] * 3;
      return [positions[at] - origin[0], positions[at + 1] - origin[1], positions[at + 2] - origin[2]];
    };
    for (const [mesh, { start, count }] of level.meshes.entries()) {
      if (groupOf(fit, mesh) !== meshNameOf(piece)) continue;
      for (let at = start; at < start + count; at += 3) {
        const [a, b, c] = [fromOrigin(at), fromOrigin(at + 1), fromOrigin(at + 2)];
        // The ray is inside a triangle when it passes all three edges on the same side.
        const [ab, bc, ca] = [dot(cross(a, b), direction), dot(cross(b, c), direction), dot(cross(c, a), direction)];
        if (Math.min(ab, bc, ca) < 0 && Math.max(ab, bc, ca) > 0) continue;
        const distance = dot(cross(a, b), c) / (ab + bc + ca);
        if (distance > 0 && distance < nearest.distance) nearest = { mesh, distance };
      }
    }
  }
  return nearest.mesh;
}
