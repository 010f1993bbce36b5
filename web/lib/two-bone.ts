// Two-bone IK by itself, for arms and for legs that footing does not drive.

import { checkOptions, required } from "./arguments.ts";
import { anyEngine } from "./engine.ts";
import { rotationAt, vectorAt } from "./replies.ts";
import type { Quat, Vec3, Vec3Like } from "./vectors.ts";

/** A limb of two bones and where its end should go, all in one space. */
export interface TwoBone {
  hip: Vec3Like;
  knee: Vec3Like;
  ankle: Vec3Like;
  target: Vec3Like;
  /** The direction that the knee should point in. Without one the knee keeps its bend and swings with the limb. */
  pole?: Vec3Like;
  /** The last share of full reach, over which the knee straightens gradually. The default is 0.03. */
  softness?: number;
}

/** The limb's new joints. A bone's new rotation is its turn times its old one. */
export interface Bent {
  knee: Vec3;
  ankle: Vec3;
  hipTurn: Quat;
  kneeTurn: Quat;
}

const LIMB_POINTS = ["hip", "knee", "ankle", "target"] as const;

/** Bends a limb towards its target, keeping both bones' lengths. */
export function solveTwoBone(limb: TwoBone): Bent {
  checkOptions(limb, [...LIMB_POINTS, "pole", "softness"], "a limb");
  const engine = anyEngine();
  const args = engine.args();
  for (const name of LIMB_POINTS) args.vector(required(limb[name]), name);
  args.vector(limb.pole, "pole").number(limb.softness);
  engine.check(engine.glue.solveTwoBone());
  const { reply } = engine;
  return {
    knee: vectorAt(reply, 0),
    ankle: vectorAt(reply, 3),
    hipTurn: rotationAt(reply, 6),
    kneeTurn: rotationAt(reply, 10),
  };
}
