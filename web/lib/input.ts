// A character's input, and its way into wasm memory.

import type { Arguments } from "./arguments.ts";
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

/** @internal */
export function writeInput(args: Arguments, input: Input): void {
  const { move, velocity, yaw, jump, jumpHeld, crouch, face, rise } = input;
  if (move !== undefined && velocity !== undefined) throw new SurefootError("input takes move or velocity, not both");
  args.pair(move, "move").vector(velocity, "velocity").number(yaw);
  args.flag(jump, "jump").flag(jumpHeld, "jumpHeld").flag(crouch, "crouch").number(rise);
  args.flag(face !== undefined, "face").vector(face ?? undefined, "face");
}
