// Cuts a polygon into triangles that keep its winding and stay inside it.

import earcut from "earcut";
import { checkCount } from "../limits.ts";
import type { List } from "../list.ts";

/** The sine of the smallest turn that counts as concave. Below it a fan covers nothing extra. */
const STRAIGHT = 1e-5;

/** The polygon seen along its main axis, from the side where it runs anticlockwise: x, y, x, y… */
function flatten(positions: Float32Array, corners: Uint32Array): number[] {
  const origin = corners[0] * 3;
  const at = (corner: number, axis: number): number =>
    positions[corners[corner % corners.length] * 3 + (axis % 3)] - positions[origin + (axis % 3)];

  let main = 0;
  let mainArea = 0;
  for (let axis = 0; axis < 3; axis++) {
    let area = 0;
    for (let corner = 1; corner < corners.length - 1; corner++) {
      area += at(corner, axis + 1) * at(corner + 1, axis + 2);
      area -= at(corner, axis + 2) * at(corner + 1, axis + 1);
    }
    if (Math.abs(area) > Math.abs(mainArea)) [main, mainArea] = [axis, area];
  }

  const flat: number[] = [];
  for (let corner = 0; corner < corners.length; corner++) {
    flat.push(at(corner, main + 1), at(corner, main + 2) * Math.sign(mainArea));
  }
  return flat;
}

/** Whether every triangle of the fan from the first corner (the origin) runs anticlockwise. */
function fanFits(flat: number[]): boolean {
  for (let at = 2; at < flat.length - 2; at += 2) {
    const ax = flat[at];
    const ay = flat[at + 1];
    const bx = flat[at + 2];
    const by = flat[at + 3];
    const turn = ax * by - ay * bx;
    if (turn < 0 && turn < -STRAIGHT * Math.hypot(ax, ay) * Math.hypot(bx, by)) return false;
  }
  return true;
}

export function triangulate(positions: Float32Array, corners: Uint32Array, out: List<Uint32Array<ArrayBuffer>>): void {
  const flat = flatten(positions, corners);
  if (flat.every(Number.isFinite) && !fanFits(flat)) {
    checkCount("corners in one concave polygon", corners.length);
    for (const corner of earcut(flat)) out.push(corners[corner]);
    return;
  }
  for (let corner = 2; corner < corners.length; corner++) {
    out.push(corners[0]);
    out.push(corners[corner - 1]);
    out.push(corners[corner]);
  }
}
