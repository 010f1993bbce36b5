/** A parsed level as the meshes of a scene, under the choices made in the panel. */

import { keepUsed, orient } from "../../lib/import/cleanup.ts";
import type { Level, UpAxis } from "../../lib/import.ts";
import type { Piece } from "../../scenarios/index.ts";
import type { Scene, SceneMesh } from "../app/host.ts";
import { addScaled, cross, dot, eulerToBasis, ORIGIN, type Vector, vector } from "../math/vector.ts";

export interface Fit {
  scale: number;
  up: UpAxis;
  /** Indices into the level's `meshes`. */
  aligning: ReadonlySet<number>;
}

export const AS_READ: Fit = { scale: 1, up: "y", aligning: new Set() };

/** A level, and the meshes that it gives under a fit. */
export interface FittedLevel {
  level: Level;
  fit: Fit;
  meshes: ReadonlyMap<string, SceneMesh>;
}

const PLAIN = "level";
const ALIGNING = "level-aligning";

function gather(level: Level, wanted: (mesh: number) => boolean): Uint32Array {
  const runs = level.meshes.filter((_, mesh) => wanted(mesh));
  const indices = new Uint32Array(runs.reduce((sum, { count }) => sum + count, 0));
  let end = 0;
  for (const { start, count } of runs) {
    indices.set(level.indices.subarray(start, start + count), end);
    end += count;
  }
  return indices;
}

/** At most two meshes, however many the file has: one tree is faster to query than many. */
export function meshesOf(level: Level, { scale, up, aligning }: Fit): Map<string, SceneMesh> {
  if (scale === 1 && up === "y" && aligning.size === 0) return new Map([[PLAIN, level]]);
  const meshes = new Map<string, SceneMesh>();
  for (const name of [PLAIN, ALIGNING]) {
    const indices = gather(level, (mesh) => aligning.has(mesh) === (name === ALIGNING));
    if (indices.length === 0) continue;
    const mesh = keepUsed(level.positions, indices);
    orient(mesh.positions, scale, up);
    meshes.set(name, mesh);
  }
  return meshes;
}

/** Each of a level's meshes is one run of its triangles. What the file called its parts is not kept in a scene. */
const RUN_NAMES = { [PLAIN]: "Level", [ALIGNING]: "Aligning part" };

/** The level in a scene that came from a link, a draft or a file, if there is one. Its present size is its scale 1. */
export function levelIn({ scenario, meshes }: Scene): FittedLevel | undefined {
  const own = new Map<keyof typeof RUN_NAMES, SceneMesh>();
  for (const name of [PLAIN, ALIGNING] as const) {
    const mesh = meshes?.get(name);
    if (mesh && scenario.pieces?.some((piece) => meshNameOf(piece) === name)) own.set(name, mesh);
  }
  if (own.size === 0) return undefined;
  const total = (array: keyof SceneMesh): number =>
    [...own.values()].reduce((sum, mesh) => sum + mesh[array].length, 0);
  const [positions, indices] = [new Float32Array(total("positions")), new Uint32Array(total("indices"))];
  const runs: Level["meshes"] = [];
  let [vertices, start] = [0, 0];
  for (const [name, mesh] of own) {
    positions.set(mesh.positions, 3 * vertices);
    indices.set(
      mesh.indices.map((index) => index + vertices),
      start,
    );
    runs.push({ name: RUN_NAMES[name], start, count: mesh.indices.length });
    vertices += mesh.positions.length / 3;
    start += mesh.indices.length;
  }
  return {
    level: { positions, indices, meshes: runs, warnings: [], suggested: { scale: 1, up: "y" } },
    fit: { ...AS_READ, aligning: new Set(own.has(ALIGNING) ? [own.size - 1] : []) },
    meshes: own,
  };
}

function meshNameOf({ shape }: Piece): string | undefined {
  return "mesh" in shape && (shape.mesh === PLAIN || shape.mesh === ALIGNING) ? shape.mesh : undefined;
}

/** A scene's pieces, with some for each of the level's meshes. What the editor did to those that it had stays. */
export function piecesOf(meshes: ReadonlyMap<string, SceneMesh>, before: Piece[] = []): Piece[] {
  const { align: _, ...edits } = before.find(meshNameOf) ?? {};
  const added = [...meshes.keys()]
    .filter((mesh) => !before.some((piece) => meshNameOf(piece) === mesh))
    .map((mesh) => ({ ...edits, name: mesh, shape: { mesh }, ...(mesh === ALIGNING && { align: true }) }));
  const isGone = (mesh?: string): boolean => mesh !== undefined && !meshes.has(mesh);
  return [...added, ...before.filter((piece) => !isGone(meshNameOf(piece)))];
}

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
      if (fit.aligning.has(mesh) !== (meshNameOf(piece) === ALIGNING)) continue;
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
