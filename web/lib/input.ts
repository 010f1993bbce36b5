// A character's input, and its way into wasm memory.

import { type Arguments, checkFlag, checkObject, checkOptions } from "./arguments.ts";
import { SurefootError } from "./error.ts";
import type { Vec2Like, Vec3Like } from "./vectors.ts";

/** Input is kept until it is set again, and what is left out stays. */
export interface Input {
  /** A stick, as right and forward. Length 1 is the setting `speed`. It replaces `velocity`. */
  move?: Vec2Like;
  /** In world space. Its part along up is dropped, except in `fly` and `swim`. It replaces `move`. */
  velocity?: Vec3Like;
  /** The view's yaw about the body's up, in radians. At 0, forward is the body's -z. */
  yaw?: number;
  /** `true` asks for one jump, until it is used or the jump buffer runs out. `false` does not cancel that. */
  jump?: boolean;
  /** It starts `true`. Making it `false` cuts a rising jump short. */
  jumpHeld?: boolean;
  crouch?: boolean;
  /** A direction in the world for the model to turn to, or `null` to face the way that it moves. */
  face?: Vec3Like | null;
  /** From -1 to 1 along up, in `fly` and `swim`. */
  rise?: number;
}

/** @internal */
export const INPUT = ["move", "velocity", "yaw", "jump", "jumpHeld", "crouch", "face", "rise"];

/** The same names. Comparing them here spares every call a search through the list. */
function isInput(name: string): boolean {
  return (
    name === "velocity" ||
    name === "move" ||
    name === "yaw" ||
    name === "jump" ||
    name === "jumpHeld" ||
    name === "crouch" ||
    name === "face" ||
    name === "rise"
  );
}

/** @internal */
export function checkInput(input: Input): void {
  checkObject(input, "input");
  for (const name in input) if (!isInput(name)) checkOptions(input, INPUT, "input");
}

const bit = (value: unknown): number => (value === undefined ? 0 : 1);

/** A bit for whether a flag is given, and one for its value. */
const flagBits = (value: unknown, field: string): number => (value === undefined ? 0 : checkFlag(value, field) ? 3 : 1);

/**
 * A game calls this for every character at every step, so only what is given is written, after the bits that say so.
 * @internal
 */
export function writeInput(args: Arguments, input: Input): void {
  const { move, velocity, yaw, jump, jumpHeld, crouch, face, rise } = input;
  if (move !== undefined && velocity !== undefined) throw new SurefootError("input takes move or velocity, not both");
  const given = bit(move) | (bit(velocity) << 1) | (bit(yaw) << 2) | (bit(rise) << 3) | (bit(face) << 4);
  const flags = flagBits(jump, "jump") | (flagBits(jumpHeld, "jumpHeld") << 2) | (flagBits(crouch, "crouch") << 4);
  args.number(given | (flags << 5));
  if (move !== undefined) args.pair(move, "move");
  if (velocity !== undefined) args.vector(velocity, "velocity");
  if (yaw !== undefined) args.number(yaw);
  if (rise !== undefined) args.number(rise);
  if (face !== undefined) args.vector(face ?? undefined, "face");
}
