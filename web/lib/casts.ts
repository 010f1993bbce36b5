// Ray and shape casts: their options and their hits.

import type { Arguments } from "./arguments.ts";
import type { Engine } from "./engine.ts";
import { checkOut, fill } from "./replies.ts";
import type { Shape, ShapeOptions } from "./shapes.ts";
import type { QuatLike, Vec3, Vec3Like } from "./vectors.ts";

export interface RayOptions {
  origin?: Vec3Like;
  /** Of any length. The default is the world's down. */
  direction?: Vec3Like;
  /** In metres. The default is 1000. */
  maxDistance?: number;
  /** The layers that can be hit. The default is all. */
  mask?: number;
}

export interface ShapeCastOptions extends RayOptions {
  /** Its centre starts at `origin`. A handle saves building the shape for each cast. */
  shape: Shape | ShapeOptions;
  rotation?: QuatLike;
}

export interface Hit {
  distance: number;
  point: Vec3;
  /** Points back against the cast. On an edge it differs from `surfaceNormal`. */
  normal: Vec3;
  /** The normal of the face that was hit. */
  surfaceNormal: Vec3;
  collider: number;
}

/** @internal */
export const RAY = ["origin", "direction", "maxDistance", "mask"];
/** @internal */
export const SHAPE_CAST = ["shape", "rotation", ...RAY];

/** @internal */
export function writeRay(engine: Engine, { origin, direction, maxDistance, mask }: RayOptions): Arguments {
  return engine.args().vector(origin, "origin").vector(direction, "direction").number(maxDistance).bits(mask, "mask");
}

/** @internal */
export function readHit({ reply }: Engine, out?: Partial<Hit>): Hit | null {
  if (out !== undefined) checkOut(out);
  if (Number.isNaN(reply[0])) return null;
  const hit = out ?? {};
  hit.distance = reply[0];
  hit.point = fill(hit.point, reply, 1, 3, "out.point");
  hit.normal = fill(hit.normal, reply, 4, 3, "out.normal");
  hit.surfaceNormal = fill(hit.surfaceNormal, reply, 7, 3, "out.surfaceNormal");
  hit.collider = reply[10];
  return hit as Hit;
}
