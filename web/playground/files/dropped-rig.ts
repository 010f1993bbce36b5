/** A dropped character: what was read from its file, what the user corrected, and its way into the simulation. */

import { type RigAnalysis, readAnalysis } from "../../lib/footing-analysis.ts";
import { buildRawRig, type RigData } from "../../lib/footing-rig.ts";
import type { ParsedRig, RigMesh, TextureWrap } from "../../lib/import.ts";
import type { RigFile } from "../../scenarios/index.ts";
import type { RawRig } from "../../wasm/core/surefoot.js";
import type { Host } from "../app/host.ts";
import { messageOf } from "../ui/dom.ts";
import { decodeTextures, type Texels } from "./texture.ts";

/** A scenario's `rig.options`. */
export type Corrections = Pick<RigData, "legs" | "roles" | "up" | "forward" | "scale" | "borrow">;

/** In the order of the draw list's codes. */
const WRAPS: TextureWrap[] = ["repeat", "clamp", "mirror"];
const ALPHA_MODES = [undefined, "mask", "blend"];

/** A mesh's alpha mode and cutoff, its wraps along u and v, and whether its texels are squares. */
function styleOf({ alpha, texture }: RigMesh): Float32Array {
  const wraps = (texture?.wrap ?? ["repeat", "repeat"]).map((wrap) => WRAPS.indexOf(wrap));
  const cutoff = alpha?.mode === "mask" ? alpha.cutoff : 0;
  return Float32Array.of(ALPHA_MODES.indexOf(alpha?.mode), cutoff, ...wraps, texture?.nearest ? 1 : 0);
}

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
    const texels = await decodeTextures(rig.meshes.map(({ texture }) => texture?.image));
    if (rig.meshes.some(({ texture }, at) => texture && texels[at].width === 0)) {
      rig.warnings.push("A texture could not be decoded, so its surfaces are plain.");
    }
    return new DroppedRig(file, rig, texels);
  }

  get file(): RigFile {
    return { name: this.name, data: this.data, options: this.corrections };
  }

  /** Puts it on the simulation's characters. If it cannot be used, they stay as they are and `problem` says why. */
  applyTo({ engine, simulation }: Host): boolean {
    const { joints, clips, arms, meshes, inverseBinds } = this.rig;
    const { legs = this.rig.legs, forward = this.rig.forward, roles, up, scale, borrow = true } = this.corrections;
    try {
      if (legs?.some(({ hip, knee, ankle }) => Math.min(hip, knee, ankle) < 0)) {
        throw new Error("each leg needs a hip, a knee and an ankle");
      }
      const build = (): RawRig => buildRawRig(engine, { joints, clips, legs, arms, roles, up, forward, scale, borrow });
      const raw = build();
      try {
        simulation.setRig(raw, inverseBinds);
        this.found = readAnalysis(raw, build);
      } finally {
        raw.free();
      }
      for (const [at, { positions, indices, joints, weights, colors, texture }] of meshes.entries()) {
        const { bytes, width } = this.#texels[at];
        const uvs = texture && width > 0 ? texture.uvs : new Float32Array();
        simulation.addRigMesh(positions, indices, joints, weights, colors, uvs, bytes, width, styleOf(meshes[at]));
      }
      this.problem = undefined;
    } catch (error) {
      this.problem = `${this.name} cannot be the character: ${messageOf(error).replace(/\.$/, "")}.`;
    }
    return this.problem === undefined;
  }
}
