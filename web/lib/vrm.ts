// A VRM avatar's own map of its bones, in version 0 or 1, as the legs, arms and facing of a rig.

import type { ArmJoints, LegJoints } from "./footing-rig.ts";
import type { Vec3 } from "./vectors.ts";

export interface VrmBones<Node> {
  /** By VRM's name for each bone. */
  nodes: Map<string, Node>;
  forward: Vec3;
}

const SIDES = ["left", "right"];

/** Reads the map from a glTF's top-level extensions. Its nodes are indices. */
export function vrmBones(extensions: unknown): VrmBones<number> | undefined {
  type Extension = { humanoid?: { humanBones?: unknown } } | undefined;
  const { VRMC_vrm: current, VRM: legacy } = (extensions ?? {}) as Record<string, Extension>;
  const bones = (current ?? legacy)?.humanoid?.humanBones;
  if (typeof bones !== "object" || bones === null) return undefined;
  // Version 0 has a list of { bone, node }, and version 1 an object by bone.
  const entries = Object.entries(bones).map(([key, value]): [string, number] => [value?.bone ?? key, value?.node]);
  return { nodes: new Map(entries.filter(([, node]) => Number.isInteger(node))), forward: [0, 0, current ? 1 : -1] };
}

/** Limbs that the map lacks, or whose bones do not hang from one another, are left out. */
export function vrmLimbs<Node>(
  { nodes, forward }: VrmBones<Node>,
  joints: readonly { parent: number }[],
  jointOf: (node: Node) => number | undefined,
): { legs?: LegJoints[]; arms?: ArmJoints[]; forward: Vec3 } {
  const hangsFrom = (joint: number, above: number): boolean =>
    joint > above && (joints[joint].parent === above || hangsFrom(joints[joint].parent, above));
  /** For each side, the joints of as many of the bones as form a chain. */
  const chains = (...bones: string[]): number[][] =>
    SIDES.map((side) => {
      const chain: number[] = [];
      for (const node of bones.map((bone) => nodes.get(side + bone))) {
        const joint = node === undefined ? undefined : jointOf(node);
        if (joint === undefined || (chain.length > 0 && !hangsFrom(joint, chain[chain.length - 1]))) break;
        chain.push(joint);
      }
      return chain;
    });
  const areWhole = (limbs: number[][]): boolean => limbs.every((chain) => chain.length >= 3);
  const [legs, arms] = [chains("UpperLeg", "LowerLeg", "Foot", "Toes"), chains("UpperArm", "LowerArm", "Hand")];
  return {
    ...(areWhole(legs) && { legs: legs.map(([hip, knee, ankle, toe]) => ({ hip, knee, ankle, ...(toe && { toe }) })) }),
    ...(areWhole(arms) && { arms: arms.map(([shoulder, elbow, wrist]) => ({ shoulder, elbow, wrist })) }),
    forward,
  };
}
