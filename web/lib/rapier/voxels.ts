// The surface of a set of voxels, as triangles.

import type { ShapeOptions } from "../shapes.ts";
import type { Vector } from "./math.ts";

/** A face's two triangles, as steps along the two axes in its plane. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 0],
  [1, 1],
  [0, 1],
];

/** As in Rapier, an `Int32Array` holds cells, and any other list holds points that fill the cells they are in. */
export function voxelSurface(data: ArrayLike<number>, { x, y, z }: Vector): ShapeOptions | undefined {
  const size = [x, y, z].map(Math.fround);
  const cells = new Map<string, number[]>();
  for (let at = 0; at < data.length; at += 3) {
    const cell = size.map((side, axis) =>
      data instanceof Int32Array ? data[at + axis] : Math.floor(Math.fround(data[at + axis] / side)),
    );
    cells.set(cell.join(), cell);
  }
  const positions: number[] = [];
  for (const cell of cells.values()) {
    for (let face = 0; face < 6; face++) {
      const [axis, far] = [face >> 1, face & 1];
      if (cells.has(cell.map((index, each) => (each === axis ? index + 2 * far - 1 : index)).join())) continue;
      for (const corner of CORNERS) {
        const steps = [far, corner[1 - far], corner[far]];
        for (let each = 0; each < 3; each++) positions.push((cell[each] + steps[(each + 3 - axis) % 3]) * size[each]);
      }
    }
  }
  return positions.length > 0 ? { type: "mesh", positions } : undefined;
}
