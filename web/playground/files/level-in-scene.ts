/** Finds the dropped level in a scene, whichever way the scene came. */

import type { Level } from "../../lib/import.ts";
import type { Scene, SceneMesh } from "../app/host.ts";
import { AS_READ, meshNameOf } from "../project/level.ts";
import { byTag, LEVEL_MESHES } from "../project/level-tags.ts";
import type { FittedLevel } from "../project/scene.ts";

/** Each of a level's meshes is one run of its triangles. What the file called its parts is not kept in a link. */
function runName(mesh: string): string {
  const tags = LEVEL_MESHES.get(mesh)?.join(", ");
  return tags ? `${tags[0].toUpperCase()}${tags.slice(1)} part` : "Level";
}

const recovered = new WeakMap<SceneMesh, FittedLevel>();

/** A scene's level, if it has one. One that came in a link, a draft or a file has its present size as its scale 1. */
export function levelIn({ scenario, meshes, level }: Scene): FittedLevel | undefined {
  const own = new Map<string, SceneMesh>();
  for (const name of LEVEL_MESHES.keys()) {
    const mesh = meshes?.get(name);
    if (mesh && scenario.pieces?.some((piece) => meshNameOf(piece) === name)) own.set(name, mesh);
  }
  const [first] = own.values();
  if (!first || level) return first && level;
  if (!recovered.has(first)) recovered.set(first, joined(own));
  return recovered.get(first);
}

function joined(own: Map<string, SceneMesh>): FittedLevel {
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
    runs.push({ name: runName(name), start, count: mesh.indices.length });
    vertices += mesh.positions.length / 3;
    start += mesh.indices.length;
  }
  const tagsOfRuns = [...own.keys()].map((name) => LEVEL_MESHES.get(name));
  const tagging = byTag((tag) => new Set(tagsOfRuns.flatMap((tags, run) => (tags?.includes(tag) ? [run] : []))));
  return {
    level: { positions, indices, meshes: runs, warnings: [], suggested: { scale: 1, up: "y" } },
    fit: { ...AS_READ, ...tagging },
  };
}
