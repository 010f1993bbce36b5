/** A dropped character: what was read from its file, what the user corrected, and its way into the simulation. */

import { type RigAnalysis, readAnalysis } from "../../lib/footing-analysis.ts";
import { buildRawRig, type RigData } from "../../lib/footing-rig.ts";
import type { ParsedRig } from "../../lib/import.ts";
import type { RigFile } from "../../scenarios/index.ts";
import type { Host } from "../app/host.ts";
import { messageOf } from "../ui/dom.ts";
import { decodeTexture, type Texels } from "./texture.ts";

/** A scenario's `rig.options`. */
export type Corrections = Pick<RigData, "legs" | "roles" | "up" | "forward" | "scale">;

export class DroppedRig {
  readonly name: string;
  /** The file, as a scenario holds it. */
  readonly data: string;
  readonly rig: ParsedRig;
  readonly #texels: Texels[];
  corrections: Corrections = {};
  /** The last analysis that succeeded. */
  found: RigAnalysis | undefined;
  /** Why the rig cannot be used with the present corrections. */
  problem: string | undefined;

  private constructor({ name, data }: RigFile, rig: ParsedRig, texels: Texels[]) {
    this.name = name;
    this.data = data;
    this.rig = rig;
    this.#texels = texels;
  }

  static async create(file: RigFile, rig: ParsedRig): Promise<DroppedRig> {
    const texels = await Promise.all(rig.meshes.map(({ texture }) => decodeTexture(texture?.image)));
    return new DroppedRig(file, rig, texels);
  }

  get file(): RigFile {
    return { name: this.name, data: this.data, options: this.corrections };
  }

  /** Puts it on the simulation's characters. If it cannot be used, they stay as they are and `problem` says why. */
  applyTo({ engine, simulation }: Host): boolean {
    const { joints, clips, meshes, inverseBinds } = this.rig;
    const { legs, roles, up, forward, scale } = this.corrections;
    try {
      if (legs?.some(({ hip, knee, ankle }) => Math.min(hip, knee, ankle) < 0)) {
        throw new Error("each leg needs a hip, a knee and an ankle");
      }
      const raw = buildRawRig(engine, { joints, clips, legs, roles, up, forward, scale });
      try {
        simulation.setRig(raw, inverseBinds);
        this.found = readAnalysis(raw);
      } finally {
        raw.free();
      }
      for (const [at, { positions, indices, joints, weights, colors, texture }] of meshes.entries()) {
        const { bytes, width } = this.#texels[at];
        const uvs = texture && width > 0 ? texture.uvs : new Float32Array();
        simulation.addRigMesh(positions, indices, joints, weights, colors, uvs, bytes, width);
      }
      this.problem = undefined;
    } catch (error) {
      this.problem = `${this.name} cannot be the character: ${messageOf(error).replace(/\.$/, "")}.`;
    }
    return this.problem === undefined;
  }
}
