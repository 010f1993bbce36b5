// Where a character's capsule is nearest to one of Rapier's colliders.

import { addScaled, distance, dot, type Placement, rotate, sub, unitOrZero, type Vector, Y } from "./math.ts";
import type { Collider, Physics } from "./physics.ts";
import { nameOf } from "./shapes.ts";
import type { Stance } from "./stance.ts";

export interface Contact {
  /** Negative in an overlap. */
  gap: number;
  /** On the collider. */
  point: Vector;
  /** Points at the capsule. */
  normal: Vector;
}

/** Rapier's `contactShape` finds nothing on voxels, and in 0.19 it has the two sides of a mesh's contact swapped. */
const PROJECTED = ["Voxels", "TriMesh", "HeightField", "Polyline"];

/** Goes back and forth between the surface and the capsule's axis, from its middle and from each end. */
function byProjection(collider: Collider, { position, rotation }: Placement, stance: Stance): Contact | undefined {
  const { halfHeight, outerRadius } = stance;
  const axis = rotate(rotation, Y);
  const project = (from: Vector): Vector | undefined => collider.projectPoint(from, false)?.point;
  let best: Contact | undefined;
  for (const start of [0, -halfHeight, halfHeight]) {
    const first = project(addScaled(position, axis, start));
    if (!first) continue;
    const along = Math.min(Math.max(dot(sub(first, position), axis), -halfHeight), halfHeight);
    const onAxis = addScaled(position, axis, along);
    const point = project(onAxis) ?? first;
    const gap = distance(onAxis, point) - outerRadius;
    if (!best || gap < best.gap) best = { gap, point, normal: unitOrZero(sub(onAxis, point)) };
  }
  return best;
}

/** The contact with a character's capsule at a placement, if the gap is within `reach`. */
export function findContact(
  { rapier }: Physics,
  collider: Collider,
  placement: Placement,
  stance: Stance,
  reach: number,
): Contact | undefined {
  if (PROJECTED.includes(nameOf(rapier, collider.shape))) {
    const contact = byProjection(collider, placement, stance);
    return contact && contact.gap <= reach ? contact : undefined;
  }
  const capsule = new rapier.Capsule(stance.halfHeight, stance.outerRadius);
  const found = collider.contactShape(capsule, placement.position, placement.rotation, reach);
  return found ? { gap: found.distance, point: found.point1, normal: found.normal1 } : undefined;
}
