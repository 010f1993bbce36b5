// Passes over a level's arrays, whichever reader made them.

import type { Level, LevelMesh, Triangles, UpAxis } from "./types.ts";

export const MIN_SCALE = 1e-6;
export const MAX_SCALE = 1e6;

/** Drops triangles with a corner that is not finite, and meshes that are left empty. */
export function keepFinite({ positions, indices, meshes }: Triangles): Triangles {
  const sum = (corner: number): number => {
    const at = indices[corner] * 3;
    return positions[at] + positions[at + 1] + positions[at + 2];
  };
  const kept: LevelMesh[] = [];
  let end = 0;
  for (const { name, start, count } of meshes) {
    const first = end;
    for (let at = start; at < start + count; at += 3) {
      if (!Number.isFinite(sum(at) + sum(at + 1) + sum(at + 2))) continue;
      if (end < at) indices.copyWithin(end, at, at + 3);
      end += 3;
    }
    if (end > first) {
      kept.push({ name: name || `Mesh ${kept.length + 1}`, start: first, count: end - first });
    }
  }
  return { positions, indices: indices.subarray(0, end), meshes: kept };
}

/** Copies the vertices that triangles use, in their order, so that strays widen no bounding box. */
export function keepUsed(positions: Float32Array, indices: Uint32Array): Pick<Level, "positions" | "indices"> {
  const places = new Int32Array(positions.length / 3).fill(-1);
  for (const vertex of indices) places[vertex] = 0;
  let used = 0;
  for (let vertex = 0; vertex < places.length; vertex++) {
    if (places[vertex] === 0) places[vertex] = used++;
  }
  const packed = new Float32Array(used * 3);
  for (let at = 0; at < positions.length; at++) {
    const place = places[(at / 3) | 0];
    if (place >= 0) packed[place * 3 + (at % 3)] = positions[at];
  }
  return { positions: packed, indices: indices.map((vertex) => places[vertex]) };
}

/** Scales positions in place, and turns (never mirrors) them so that `up` becomes +Y. */
export function orient(positions: Float32Array, scale: number, up: UpAxis): void {
  if (scale === 1 && up === "y") return;
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at] * scale;
    const y = positions[at + 1] * scale;
    const z = positions[at + 2] * scale;
    positions[at] = up === "x" ? -y : x;
    positions[at + 1] = up === "y" ? y : up === "z" ? z : x;
    positions[at + 2] = up === "z" ? -y : z;
  }
}
