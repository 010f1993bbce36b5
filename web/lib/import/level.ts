// From a file to a level: picks the reader, then tidies and orients what it found.

import { SurefootError } from "../error.ts";
import { counted, spell } from "./limits.ts";
import { type Box, boundingBox, suggest } from "./measure.ts";
import { readObj } from "./obj/read.ts";
import { open } from "./open.ts";
import type { FileBytes, Level, LevelMesh, LevelOptions, Triangles, UpAxis } from "./types.ts";

const MIN_SCALE = 1e-6;
const MAX_SCALE = 1e6;
/** A 32-bit float has 24 bits. This far out for its size, a level keeps only 14 of them. */
const FAR_FOR_ITS_SIZE = 1000;

/** Drops triangles with a corner that is not finite, and meshes that are left empty. */
function keepFinite({ positions, indices, meshes }: Triangles): Triangles {
  const sum = (corner: number): number => {
    const at = (indices[corner] as number) * 3;
    return (positions[at] as number) + (positions[at + 1] as number) + (positions[at + 2] as number);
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
    const place = places[(at / 3) | 0] as number;
    if (place >= 0) packed[place * 3 + (at % 3)] = positions[at] as number;
  }
  return { positions: packed, indices: indices.map((vertex) => places[vertex] as number) };
}

/** Scales positions in place, and turns (never mirrors) them so that `up` becomes +Y. */
export function orient(positions: Float32Array, scale: number, up: UpAxis): void {
  if (scale === 1 && up === "y") return;
  for (let at = 0; at < positions.length; at += 3) {
    const x = (positions[at] as number) * scale;
    const y = (positions[at + 1] as number) * scale;
    const z = (positions[at + 2] as number) * scale;
    positions[at] = up === "x" ? -y : x;
    positions[at + 1] = up === "y" ? y : up === "z" ? z : x;
    positions[at + 2] = up === "z" ? -y : z;
  }
}

function checkRange({ min, max }: Box, scale: number, warnings: string[]): void {
  const reach = Math.max(...min.map(Math.abs), ...max.map(Math.abs));
  const size = Math.max(...max.map((high, axis) => high - (min[axis] as number)));
  if (!Number.isFinite(Math.fround(reach * scale))) {
    throw new SurefootError("at this scale its coordinates are too large for 32-bit numbers");
  }
  if (size > 0 && reach > FAR_FOR_ITS_SIZE * size) {
    warnings.push(
      `The level lies ${spell(Math.round(reach))} units from the origin, where its vertices lose precision. Export it nearer to the origin.`,
    );
  }
}

/**
 * Reads the triangles of a glTF, GLB or OBJ file, or of the model in a zip.
 *
 * Rejects with a `SurefootError` that names the file and the cause.
 */
export async function parseLevel(bytes: FileBytes, options: LevelOptions = {}): Promise<Level> {
  const { scale = 1, up = "y" } = options ?? {};
  if (typeof scale !== "number" || !(scale >= MIN_SCALE && scale <= MAX_SCALE)) {
    throw new SurefootError(`scale must be a number from ${MIN_SCALE} to ${MAX_SCALE}`);
  }
  if (!["x", "y", "z"].includes(up)) throw new SurefootError('up must be "x", "y" or "z"');

  return open(bytes, options, async (source, format, warnings) => {
    const read = format === "obj" ? readObj : (await import("./gltf/level.ts")).readGltfLevel;
    const found = await read(source);
    const finite = keepFinite(found);
    const dropped = (found.indices.length - finite.indices.length) / 3;
    if (dropped > 0) {
      source.warn(`Left out ${counted(dropped, "triangle")} with a corner that is not a finite number.`);
    }
    if (finite.indices.length === 0) {
      const notes = warnings.map((warning) => ` ${warning}`).join("");
      throw new SurefootError(`it has no triangles to walk on.${notes}`.slice(0, -1));
    }

    const triangles = { ...keepUsed(finite.positions, finite.indices), meshes: finite.meshes };
    const box = boundingBox(triangles.positions);
    checkRange(box, scale, warnings);
    const suggested = suggest(triangles, box);
    orient(triangles.positions, scale, up);
    return { ...triangles, warnings, suggested };
  });
}
