// What a bridge to a rigid-body engine reads of a character at every step, beyond its public state.

import { Character } from "./character.ts";
import { vectorAt } from "./replies.ts";
import type { Settings } from "./settings.generated.ts";
import type { Vec3 } from "./vectors.ts";

type Needed = "radius" | "mass" | "pushForce" | "maxSlopeDegrees" | "layers" | "mask" | "collideWithCharacters";

/** The settings are here because `character.settings` is too slow to read at every step. */
export interface Effort extends Pick<Settings, Needed> {
  /** The velocity that its input asks for, within its frame and across its up. */
  wanted: Vec3;
  /** The velocity of whatever carries it. */
  frame: Vec3;
  /** The acceleration of its weight. */
  gravity: Vec3;
}

/** Whether its world still has a character. It is quicker than listing them. */
export function exists(character: Character): boolean {
  const { engine, raw } = Character.worldOf(character);
  if (raw.characterEffort(character.id)) return true;
  engine.glue.takeFailure();
  return false;
}

export function effortOf(character: Character): Effort {
  const { engine, raw } = Character.worldOf(character);
  engine.check(raw.characterEffort(character.id));
  const { reply } = engine;
  return {
    wanted: vectorAt(reply, 0),
    frame: vectorAt(reply, 3),
    gravity: vectorAt(reply, 6),
    radius: reply[9],
    mass: reply[10],
    pushForce: reply[11],
    maxSlopeDegrees: reply[12],
    layers: reply[13],
    mask: reply[14],
    collideWithCharacters: reply[15] !== 0,
  };
}
