/** Where a character's feet go when it is set down on a surface. */

import { addScaled, dot, type Vector } from "./vector.ts";

/** Metres left under a character that is set down, so that it does not start in an overlap. */
export const CLEARANCE = 0.02;

export interface Surface {
  point: Vector;
  normal: Vector;
}

export interface Body {
  radius: number;
  height: number;
  up: Vector;
}

/** The capsule's nearer sphere comes to rest against the surface: under a ceiling, that is the upper one. */
export function feetAgainst({ point, normal }: Surface, { radius, height, up }: Body): Vector {
  const centre = addScaled(point, normal, radius + CLEARANCE);
  const overhead = dot(normal, up) < -Math.SQRT1_2;
  return addScaled(centre, up, overhead ? radius - height : -radius);
}
