// Binds every surface of a rig to one skeleton, with one inverse bind matrix a joint.

import { SurefootError } from "../../error.ts";
import type { RigMesh } from "../types.ts";
import { IDENTITY, invert, type Matrix, multiply, transformAxis } from "./matrix.ts";
import type { Influences, Surface } from "./primitive.ts";
import { forEachInfluence, skinVertices } from "./skin.ts";

/** A joint that a surface may follow, and the matrix from that surface's space to the joint's. */
export interface Anchor {
  joint: number;
  inverseBind: Matrix;
}

export type BoundSurface = Pick<RigMesh, "positions" | "joints" | "weights">;

/** The four strongest influences on each vertex, strongest first. */
function strongest(sets: Influences[], anchors: Anchor[], vertices: number): Pick<RigMesh, "joints" | "weights"> {
  const joints = new Uint16Array(vertices * 4);
  const weights = new Float32Array(vertices * 4);
  for (let vertex = 0; vertex < vertices; vertex++) {
    const pulls: { place: number; weight: number }[] = [];
    forEachInfluence(sets, vertex, (place, weight) => pulls.push({ place, weight }));
    if (pulls.length === 0) pulls.push({ place: 0, weight: 1 });
    const kept = pulls.sort((a, b) => b.weight - a.weight).slice(0, 4);
    const total = kept.reduce((sum, { weight }) => sum + weight, 0);
    for (const [slot, { place, weight }] of kept.entries()) {
      joints[vertex * 4 + slot] = anchors[place].joint;
      weights[vertex * 4 + slot] = weight / total;
    }
  }
  return { joints, weights };
}

export class Binding {
  /** Each joint keeps the matrix of the first skin that names it. */
  readonly #inverseBinds: (Matrix | undefined)[];
  readonly #points: number[][];

  constructor(joints: number) {
    this.#inverseBinds = Array.from({ length: joints });
    this.#points = Array.from({ length: joints }, () => []);
  }

  /** A surface with no weights follows the first anchor. One whose skin has other matrices is moved to fit ours. */
  bind(surface: Surface, anchors: Anchor[]): BoundSurface {
    const toShared = anchors.map(({ joint, inverseBind }) => {
      this.#inverseBinds[joint] ??= inverseBind;
      return multiply(invert(this.#inverseBinds[joint]), inverseBind);
    });
    const influences = surface.influences();
    const positions = Float32Array.from(skinVertices(surface.positions(), influences, toShared));
    if (!positions.every(Number.isFinite)) throw new SurefootError("its skin has vertices that are not finite numbers");
    const { joints, weights } = strongest(influences, anchors, surface.vertexCount);
    for (const vertex of new Set(surface.triangles())) {
      const joint = joints[vertex * 4];
      const inverseBind = this.#inverseBinds[joint] as Matrix;
      this.#points[joint]?.push(...[0, 1, 2].map((axis) => transformAxis(inverseBind, positions, vertex * 3, axis)));
    }
    return { positions, joints, weights };
  }

  /** The vertices that follow a joint most, in its own space. */
  points(joint: number): Float32Array<ArrayBuffer> {
    return Float32Array.from(this.#points[joint] ?? []);
  }

  inverseBinds(): Float32Array<ArrayBuffer> {
    return Float32Array.from(this.#inverseBinds.flatMap((matrix) => Array.from(matrix ?? IDENTITY)));
  }
}
