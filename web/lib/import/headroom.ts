// Measures how high a level's ceilings are, in its own units. Nothing else about a level says so well how large it is.

import type { Triangles } from "./types.ts";

/** Vertical probes along each side of the level. */
const GRID = 48;
/** Where a probe stands in its cell, off the lines and diagonals that modellers snap to. */
const OFFSET = [0.37, 0.61];
/** Roofs over less of the ground than this are furniture, bridges and trees. */
const ROOFED_SHARE = 0.2;
/** What hangs higher than this share of the level's width is its sky. */
const SKY_SHARE = 0.25;
/** Tests of a probe against a triangle. It stops a stack of huge triangles from taking minutes. */
const MAX_TESTS = 2_000_000;

interface Crossing {
  height: number;
  floor: boolean;
}

/** The surfaces that each probe passes through, or none if that is too much work. */
function probe({ positions, indices }: Triangles, min: number[], size: number[], up: number): Crossing[][] {
  const probes: Crossing[][] = Array.from({ length: GRID * GRID }, () => []);
  // In this order a triangle that faces up runs anticlockwise.
  const axes = [(up + 1) % 3, (up + 2) % 3];
  const cell = (corner: number, side: number): number =>
    ((positions[indices[corner] * 3 + axes[side]] - min[axes[side]]) * GRID) / size[axes[side]] - OFFSET[side];
  const height = (corner: number): number => positions[indices[corner] * 3 + up];
  let tests = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [ax, bx, cx] = [cell(at, 0), cell(at + 1, 0), cell(at + 2, 0)];
    const [ay, by, cy] = [cell(at, 1), cell(at + 1, 1), cell(at + 2, 1)];
    const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    if (!area) continue;
    for (let x = Math.ceil(Math.min(ax, bx, cx)); x <= Math.max(ax, bx, cx); x++) {
      for (let y = Math.ceil(Math.min(ay, by, cy)); y <= Math.max(ay, by, cy); y++) {
        if (++tests > MAX_TESTS) return [];
        const a = ((bx - x) * (cy - y) - (by - y) * (cx - x)) / area;
        const b = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) / area;
        if (a < 0 || b < 0 || a + b > 1) continue;
        const crossed = height(at + 2) + a * (height(at) - height(at + 2)) + b * (height(at + 1) - height(at + 2));
        probes[x * GRID + y].push({ height: crossed, floor: area > 0 });
      }
    }
  }
  return probes.filter((crossings) => crossings.length > 0);
}

/** The tallest space along a probe from a floor to a ceiling, or 0. */
function tallestRoom(crossings: Crossing[]): number {
  // Of a two-sided sheet, the ceiling is met first.
  crossings.sort((a, b) => a.height - b.height || Number(a.floor) - Number(b.floor));
  let tallest = 0;
  for (let at = 1; at < crossings.length; at++) {
    const gap = crossings[at].height - crossings[at - 1].height;
    if (crossings[at - 1].floor && !crossings[at].floor) tallest = Math.max(tallest, gap);
  }
  return tallest;
}

/** The median height of its rooms, if enough of the level has a roof. `up` is an axis's index. */
export function headroom(triangles: Triangles, min: number[], size: number[], up: number): number | undefined {
  const probes = probe(triangles, min, size, up);
  const rooms = probes.map(tallestRoom).filter((height) => height > 0);
  if (rooms.length <= ROOFED_SHARE * probes.length) return undefined;
  const median = rooms.sort((a, b) => a - b)[rooms.length >> 1];
  return median < SKY_SHARE * Math.max(...size) ? median : undefined;
}
