// Guesses a level's unit and up axis from its shape, since neither format is trusted to say.

import { headroom } from "./headroom.ts";
import type { Level, Triangles } from "./types.ts";

/** Enough triangles for a steady guess, however large the level. */
const SAMPLES = 50_000;
/** A face within about 25° of an axis counts as facing it. */
const FACING = 0.9;
/** How much likelier than Y the Z axis must look: Y is the convention, and a wrong hint annoys. */
const Z_UP_MARGIN = 1.5;
/** A level narrower than this many units is never thought too large: a hangar in metres has a high ceiling too. */
const WIDE = 500;
/** Metres, millimetres, centimetres, and a 1-2-5 series for the units of game engines. */
const ROUND_SCALES = [1, 0.001, 0.01, 0.02, 0.05, 0.1];
/** From a low room to a hall, in metres. */
const CEILING = { min: 2, max: 6 };

export interface Box {
  min: number[];
  max: number[];
}

export function boundingBox(positions: Float32Array): Box {
  const box: Box = { min: [], max: [] };
  for (let axis = 0; axis < 3; axis++) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (let at = axis; at < positions.length; at += 3) {
      low = Math.min(low, positions[at]);
      high = Math.max(high, positions[at]);
    }
    box.min.push(low);
    box.max.push(high);
  }
  return box;
}

type Vector = [number, number, number];

/** The area that faces each way along Y and Z, and the median length of an edge. */
function survey({ positions, indices }: Triangles): { y: number; z: number; edge: number } {
  const edgeOf = (from: number, to: number): Vector => {
    const [a, b] = [indices[from] * 3, indices[to] * 3];
    const along = (axis: number): number => positions[b + axis] - positions[a + axis];
    return [along(0), along(1), along(2)];
  };
  const count = indices.length / 3;
  const edges = new Float32Array(Math.min(count, SAMPLES));
  const facing = { y: 0, z: 0 };
  for (let sample = 0; sample < edges.length; sample++) {
    const at = Math.floor((sample * count) / edges.length) * 3;
    const [ax, ay, az] = edgeOf(at, at + 1);
    const [bx, by, bz] = edgeOf(at, at + 2);
    const [x, y, z] = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
    const area = Math.hypot(x, y, z);
    if (Math.abs(y) > FACING * area) facing.y += area;
    if (Math.abs(z) > FACING * area) facing.z += area;
    edges[sample] = Math.hypot(ax, ay, az);
  }
  return { ...facing, edge: edges.sort()[edges.length >> 1] };
}

/** The first round scale that gives the level ceilings that people build. */
function scaleFromRooms(height: number | undefined): number | undefined {
  return ROUND_SCALES.find((scale) => height && height * scale >= CEILING.min && height * scale <= CEILING.max);
}

/** Levels are tens or hundreds of metres across, over a metre tall unless flat, and made of pieces of a few metres. */
function scaleFromSize(width: number, height: number, edge: number): number {
  if (width >= 60_000 && edge >= 40) return 0.001;
  if (width >= WIDE && (edge >= 100 || (edge >= 4 && height >= 100))) return 0.01;
  if (width >= 2000 && height >= 200) return 0.01;
  if (width > 1e-4 && width < 2) return 10 ** Math.ceil(Math.log10(10 / width));
  return 1;
}

/** A level is wider than it is tall, and has more floor than walls that face any one way. */
export function suggest(triangles: Triangles, box: Box): Level["suggested"] {
  const size = box.max.map((high, axis) => high - box.min[axis]);
  const [, y, z] = size;
  const facing = survey(triangles);
  const zUp = z < y && facing.z > facing.y && facing.z * y > Z_UP_MARGIN * facing.y * z;
  const [up, width] = [zUp ? 2 : 1, Math.max(...size)];
  const rooms = width >= WIDE ? headroom(triangles, box.min, size, up) : undefined;
  return { scale: scaleFromRooms(rooms) ?? scaleFromSize(width, size[up], facing.edge), up: zUp ? "z" : "y" };
}
