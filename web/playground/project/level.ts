/** A dropped level as the meshes of a scene, under the choices made for it. */

import { keepUsed, orient } from "../../lib/import/cleanup.ts";
import type { Level } from "../../lib/import.ts";
import type { Piece } from "../../scenarios/index.ts";
import { byTag, groupOf, LEVEL_MESHES } from "./level-tags.ts";
import type { Fit, Scene, SceneMesh } from "./scene.ts";

export const AS_READ: Fit = { scale: 1, up: "y", ...byTag(() => new Set<number>()) };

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

/** One mesh for each set of tags in use, however many the file has: one tree is faster to query than many. */
function meshesOf(level: Level, fit: Fit): Map<string, SceneMesh> {
  const { scale, up } = fit;
  const groups = level.meshes.map((_, mesh) => groupOf(fit, mesh));
  const used = new Set(groups);
  if (scale === 1 && up === "y" && used.size === 1)
    return new Map([[groups[0], { positions: level.positions, indices: level.indices }]]);
  const meshes = new Map<string, SceneMesh>();
  for (const name of [...LEVEL_MESHES.keys()].filter((name) => used.has(name))) {
    const indices = gather(level, (mesh) => groups[mesh] === name);
    if (indices.length === 0) continue;
    const mesh = keepUsed(level.positions, indices);
    orient(mesh.positions, scale, up);
    meshes.set(name, mesh);
  }
  return meshes;
}

/** The meshes of each level's latest fit. The simulation keeps a mesh built for as long as it is the same object. */
const latest = new WeakMap<Level, { fit: Fit; meshes: Map<string, SceneMesh> }>();
const derived = new WeakSet<SceneMesh>();

/** Adds the meshes that follow from the scene's level. */
export function withLevelMeshes(scene: Scene): Scene {
  if (!scene.level) return scene;
  const { level, fit } = scene.level;
  const known = latest.get(level);
  const meshes = known?.fit === fit ? known.meshes : meshesOf(level, fit);
  latest.set(level, { fit, meshes });
  for (const mesh of meshes.values()) derived.add(mesh);
  return { ...scene, meshes: new Map([...meshes, ...(scene.meshes ?? [])]) };
}

/** Leaves them out again: each tag makes new ones, of megabytes, which neither the history nor storage should hold. */
export function withoutLevelMeshes(scene: Scene): Scene {
  return scene.level
    ? { ...scene, meshes: new Map([...(scene.meshes ?? [])].filter(([, mesh]) => !derived.has(mesh))) }
    : scene;
}

export function meshNameOf({ shape }: Piece): string | undefined {
  return "mesh" in shape && LEVEL_MESHES.has(shape.mesh) ? shape.mesh : undefined;
}
