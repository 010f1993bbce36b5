// The options and the result of `world.moveAndSlide`, and their way through wasm memory.

import { checkOptions, required } from "./arguments.ts";
import type { Contact } from "./character.ts";
import { checkOut, checkTarget, fill, idAt, vectorAt } from "./replies.ts";
import type { Settings } from "./settings.generated.ts";
import type { Vec3, Vec3Like } from "./vectors.ts";
import type { WorldHandle } from "./world-handle.ts";

export interface MoveOptions
  extends Partial<Pick<Settings, "radius" | "height" | "maxSlopeDegrees" | "stepHeight" | "snapDistance" | "mask">> {
  /** The capsule's feet. */
  position: Vec3Like;
  displacement: Vec3Like;
  /** The capsule's axis, which slopes are judged against. The default is the world's up. */
  up?: Vec3Like;
  /** Whether it was on the ground, which allows steps and snapping. */
  grounded?: boolean;
}

export interface Moved {
  position: Vec3;
  /** Pass it to the next move. */
  grounded: boolean;
  groundNormal: Vec3 | null;
  groundCollider: number | null;
  /** What it touches where it ends. */
  contacts: Contact[];
}

const SIZE = ["radius", "height", "maxSlopeDegrees", "stepHeight", "snapDistance"];
const MOVE = ["position", "displacement", "up", "grounded", ...SIZE, "mask"];

/** Where `moveAndSlide` puts each part of its reply. A contact is a point, a normal and a collider. */
const MOVED = { position: 0, groundNormal: 3, groundCollider: 6, count: 7, contacts: 8 } as const;
const CONTACT_LENGTH = 7;

/** @internal */
export function moveAndSlide({ engine, raw }: WorldHandle, move: MoveOptions, out: Partial<Moved> = {}): Moved {
  checkOptions(move, MOVE, "moveAndSlide");
  checkOut(out);
  checkTarget(out.groundNormal ?? undefined, 3, "out.groundNormal");
  const { position, displacement, up, grounded, radius, height, maxSlopeDegrees, stepHeight, snapDistance, mask } =
    move;
  const args = engine.args().vector(required(position), "position").vector(required(displacement), "displacement");
  args.vector(up, "up").flag(grounded, "grounded").number(radius).number(height).number(maxSlopeDegrees);
  args.number(stepHeight).number(snapDistance).bits(mask, "mask");
  engine.check(raw.moveAndSlide());

  const { reply } = engine;
  const feet = fill(out.position, reply, MOVED.position, 3, "out.position");
  // Assigning only what was missing leaves a three.js object's read-only position alone.
  out.position ??= feet;
  out.grounded = !Number.isNaN(reply[MOVED.groundNormal]);
  out.groundNormal = out.grounded
    ? fill(out.groundNormal ?? undefined, reply, MOVED.groundNormal, 3, "out.groundNormal")
    : null;
  out.groundCollider = idAt(reply, MOVED.groundCollider);
  out.contacts = [];
  for (let index = 0; index < reply[MOVED.count]; index++) {
    const at = MOVED.contacts + CONTACT_LENGTH * index;
    const collider = idAt(reply, at + 6);
    out.contacts.push({ point: vectorAt(reply, at), normal: vectorAt(reply, at + 3), collider, character: null });
  }
  return out as Moved;
}
