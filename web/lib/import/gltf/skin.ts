// A skin's joints, and vertices blended between them.

import { SurefootError } from "../../error.ts";
import type { AccessorReader, Numbers } from "./accessors.ts";
import { entry, type Gltf } from "./container.ts";
import { IDENTITY, type Matrix, transformAxis } from "./matrix.ts";
import type { Influences } from "./primitive.ts";
import type { PlacedNode } from "./scene.ts";

export interface Skin {
  joints: PlacedNode[];
  /** From the mesh's space to that of the joint at `place`. Works once the reader has read. */
  inverseBind(place: number): Matrix;
}

export function wantSkin({ json }: Gltf, reader: AccessorReader, index: number, nodes: Map<number, PlacedNode>): Skin {
  const { joints = [], inverseBindMatrices } = entry(json, "skins", index);
  const matrices = inverseBindMatrices === undefined ? undefined : reader.want(inverseBindMatrices, "MAT4");
  if (matrices && entry(json, "accessors", inverseBindMatrices).count < joints.length) {
    throw new SurefootError(`skins[${index}] has fewer inverse bind matrices than joints`);
  }
  return {
    joints: joints.map((joint) => {
      const placed = nodes.get(joint);
      if (placed) return placed;
      throw new SurefootError(`skins[${index}] has the joint nodes[${joint}], which is missing or in a cycle`);
    }),
    inverseBind: (place) =>
      matrices ? Array.from((matrices() as Float32Array).subarray(place * 16, place * 16 + 16)) : IDENTITY,
  };
}

/** Calls `visit` for each joint that pulls on a vertex. */
export function forEachInfluence(
  sets: Influences[],
  vertex: number,
  visit: (place: number, weight: number) => void,
): void {
  for (const { joints, weights } of sets) {
    for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
      if (weights[at] > 0) visit(joints[at], weights[at]);
    }
  }
}

/** Blends each vertex between its joints' matrices. Weights are normalised; a vertex with none follows the first joint. */
export function skinVertices(positions: Numbers, sets: Influences[], matrices: Matrix[]): Float64Array {
  const skinned = new Float64Array(positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    let total = 0;
    const add = (place: number, weight: number): void => {
      const matrix = matrices[place];
      if (!matrix) throw new SurefootError(`a vertex follows joint ${place}, but its skin has ${matrices.length}`);
      for (let axis = 0; axis < 3; axis++) {
        skinned[at + axis] += weight * transformAxis(matrix, positions, at, axis);
      }
      total += weight;
    };
    forEachInfluence(sets, at / 3, add);
    if (total === 0) add(0, 1);
    for (let axis = 0; axis < 3; axis++) skinned[at + axis] /= total;
  }
  return skinned;
}
