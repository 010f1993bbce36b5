/** Cuts a level that is too large for a link down to the triangles near the recorded path. */

import { keepUsed } from "../../lib/import/cleanup.ts";
import type { Piece } from "../../scenarios/index.ts";
import type { Scene, SceneMesh } from "../app/host.ts";
import { eulerToBasis, ORIGIN } from "../math/vector.ts";
import type { Work } from "../project/work.ts";
import { writeLink } from "./link.ts";
import { LinkError } from "./link-errors.ts";

/** Metres that are kept beyond the character's own height, tried in turn. The last still holds all that it touched. */
const MARGINS = [30, 15, 8, 4, 2, 1];
/** Points of the path in a leaf of its tree. */
const LEAF_POINTS = 8;

/** The least x, y and z, and then the greatest. */
type Box = number[];

/** A stretch of the path. Neighbours in time are neighbours in space, so halving it makes a good tree. */
interface PathNode {
  box: Box;
  halves: PathNode[];
}

function stretchOf(path: Float32Array): PathNode {
  const box = [path[0], path[1], path[2], path[0], path[1], path[2]];
  for (let at = 0; at < path.length; at++) {
    box[at % 3] = Math.min(box[at % 3], path[at]);
    box[3 + (at % 3)] = Math.max(box[3 + (at % 3)], path[at]);
  }
  const middle = 3 * Math.floor(path.length / 6);
  const halves = path.length > 3 * LEAF_POINTS ? [path.subarray(0, middle), path.subarray(middle)] : [];
  return { box, halves: halves.map(stretchOf) };
}

function gapBetween(a: Box, b: Box): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) squared += Math.max(0, a[axis] - b[axis + 3], b[axis] - a[axis + 3]) ** 2;
  return Math.sqrt(squared);
}

/** Never more than the true distance, so that nothing near is lost. `best` if nothing is nearer than that. */
function distanceTo(stretch: PathNode, box: Box, best: number): number {
  const gap = gapBetween(stretch.box, box);
  if (gap >= best) return best;
  const [first, second] = stretch.halves;
  return first ? distanceTo(second, box, distanceTo(first, box, best)) : gap;
}

function placed(positions: Float32Array, { position = ORIGIN, rotation, scale }: Piece): Float32Array {
  const [x, y, z] = eulerToBasis(rotation).map((axis, index) => axis.map((part) => part * (scale?.[index] ?? 1)));
  return positions.map((_, at) => {
    const [axis, vertex] = [at % 3, at - (at % 3)];
    return (
      position[axis] + x[axis] * positions[vertex] + y[axis] * positions[vertex + 1] + z[axis] * positions[vertex + 2]
    );
  });
}

/** The six triangles that reach furthest each way. */
function outermost({ positions, indices }: SceneMesh): number[] {
  const furthest = (axis: number, sign: number): number => {
    const reach = (corner: number): number => sign * positions[3 * indices[corner] + axis];
    return Math.floor(indices.reduce((best, _, corner) => (reach(corner) > reach(best) ? corner : best), 0) / 3);
  };
  return [0, 1, 2].flatMap((axis) => [furthest(axis, -1), furthest(axis, 1)]);
}

/** For each triangle, how near the path any piece brings it. A piece that moves or repeats may bring it anywhere. */
function distances(mesh: SceneMesh, pieces: Piece[], path: PathNode, farthest: number): Float32Array {
  const nearest = new Float32Array(mesh.indices.length / 3);
  if (pieces.some(({ motion, on, repeat, mass }) => motion || on || repeat || mass)) return nearest;
  nearest.fill(farthest);
  const box: Box = [0, 0, 0, 0, 0, 0];
  for (const piece of pieces) {
    const [positions, { indices }] = [placed(mesh.positions, piece), mesh];
    for (let at = 0; at < indices.length; at += 3) {
      for (let axis = 0; axis < 3; axis++) {
        const a = positions[3 * indices[at] + axis];
        const b = positions[3 * indices[at + 1] + axis];
        const c = positions[3 * indices[at + 2] + axis];
        box[axis] = Math.min(a, b, c);
        box[axis + 3] = Math.max(a, b, c);
      }
      nearest[at / 3] = distanceTo(path, box, nearest[at / 3]);
    }
  }
  // A character that falls off comes back on leaving the level's box, so the box must not shrink.
  for (const triangle of outermost(mesh)) nearest[triangle] = 0;
  return nearest;
}

/** Measures a scene once, and gives a function that cuts it to any reach up to `farthest`. */
export function trimmer(scene: Scene, feet: Float32Array, farthest: number): (reach: number) => Scene {
  const { pieces = [], tilt } = scene.scenario;
  // A level that tilts is not where its file says, so nothing of it can be spared.
  if (tilt) return () => scene;
  const path = stretchOf(feet);
  const measured = [...(scene.meshes ?? [])].map(([name, mesh]) => {
    const users = pieces.filter(({ shape }) => "mesh" in shape && shape.mesh === name);
    return { name, mesh, nearest: distances(mesh, users, path, farthest + 1) };
  });
  return (reach) => {
    const meshes = measured.map(({ name, mesh, nearest }) => {
      const indices = mesh.indices.filter((_, corner) => nearest[Math.floor(corner / 3)] <= reach);
      return [name, keepUsed(mesh.positions, indices)] as const;
    });
    return { ...scene, meshes: new Map(meshes) };
  };
}

export interface Trimmed {
  fragment: string;
  /** Metres about the feet that are kept. It is infinite if leaving out the rig was enough. */
  reach: number;
}

/** The link that keeps most of the level, without the rig. Undefined if even the least is too long. */
export async function trimmedLink(shared: Work, feet: Float32Array, height: number): Promise<Trimmed | undefined> {
  const { rig: _, ...scenario } = shared.scene.scenario;
  const whole = { ...shared.scene, scenario };
  const cut = trimmer(whole, feet, height + MARGINS[0]);
  for (const margin of [Number.POSITIVE_INFINITY, ...MARGINS]) {
    const reach = height + margin;
    try {
      return { fragment: await writeLink({ ...shared, scene: Number.isFinite(reach) ? cut(reach) : whole }), reach };
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
    }
  }
  return undefined;
}
