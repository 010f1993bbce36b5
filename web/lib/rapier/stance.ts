// A character at one moment, in Rapier's terms.

import type { Character } from "../character.ts";
import { type Effort, effortOf } from "../effort.ts";
import { addScaled, type Placement, sub, upright, type Vector, vector } from "./math.ts";
import { ALL_GROUPS } from "./physics.ts";

export interface Stance extends Omit<Effort, "wanted" | "frame" | "gravity"> {
  /** The centre of the capsule's lower sphere. */
  foot: Vector;
  up: Vector;
  /** Half the length of the capsule's axis. */
  halfHeight: number;
  /** The radius with the skin. */
  outerRadius: number;
  /** The ground's normal, or in the air its up. */
  normal: Vector;
  ground: number | null;
  frame: Vector;
  /** Both are within the frame. */
  velocity: Vector;
  wanted: Vector;
  gravity: Vector;
}

export function stanceOf(character: Character): Stance {
  const effort = effortOf(character);
  const { radius, mass, pushForce, maxSlopeDegrees, mask, collideWithCharacters } = effort;
  const up = vector(character.up);
  const frame = vector(effort.frame);
  const normal = character.groundNormal;
  return {
    radius,
    mass,
    pushForce,
    maxSlopeDegrees,
    // In none of Rapier's groups it would fall through every floor.
    layers: effort.layers & ALL_GROUPS || ALL_GROUPS,
    mask,
    collideWithCharacters,
    foot: addScaled(vector(character.position), up, radius),
    up,
    halfHeight: Math.max(character.height / 2 - radius, 0),
    outerRadius: radius + character.skin,
    normal: normal ? vector(normal) : up,
    ground: character.groundCollider,
    frame,
    velocity: sub(vector(character.velocity), frame),
    wanted: vector(effort.wanted),
    gravity: vector(effort.gravity),
  };
}

/** Its capsule, or the same turned about the foot to lie along another axis. */
export function capsuleAt({ foot, up, halfHeight }: Stance, axis = up): Placement {
  return { position: addScaled(foot, axis, halfHeight), rotation: upright(axis) };
}
