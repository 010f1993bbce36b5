// Gravity, its fields, and angles about an axis.

import { checkObject, checkOptions, checkWord, required } from "./arguments.ts";
import { anyEngine, type Engine } from "./engine.ts";
import { SurefootError } from "./error.ts";
import { rotationAt } from "./replies.ts";
import type { Quat, QuatLike, Vec3Like } from "./vectors.ts";

export interface Gravity {
  /** Takes (0, -1, 0) to down. */
  rotation: Quat;
  /** In m/s². */
  strength: number;
}

/** What is left out stays as it is. */
export interface GravityOptions {
  /** Takes (0, -1, 0) to down. */
  rotation?: QuatLike;
  /** The new down, reached by the shortest turn from the present one. Give this or `rotation`. */
  direction?: Vec3Like;
  /** In m/s². */
  strength?: number;
}

interface FieldPlace {
  position?: Vec3Like;
  rotation?: QuatLike;
  /** Where fields overlap, the highest wins. */
  priority?: number;
  /** In m/s². The default is the world's. */
  strength?: number;
}

/** A region with a gravity of its own. Sizes default to a reach of 10 m. */
export type FieldOptions = FieldPlace &
  (
    | { type: "zone"; halfExtents?: Vec3Like /** Down, in the field's frame. */; direction?: Vec3Like }
    | { type: "planet" /** How far from its centre it pulls. */; radius?: number }
    | { type: "cylinder"; radius?: number; height?: number /** Pulls away from its y axis. */; outward?: boolean }
  );

const GRAVITY = ["rotation", "direction", "strength"];
const PLACE = ["type", "position", "rotation", "priority", "strength"];
const FIELDS = {
  zone: [...PLACE, "halfExtents", "direction"],
  planet: [...PLACE, "radius"],
  cylinder: [...PLACE, "radius", "height", "outward"],
};

/** @internal */
export function writeGravity(engine: Engine, gravity: GravityOptions): void {
  checkOptions(gravity, GRAVITY, "gravity");
  const { rotation, direction, strength } = gravity;
  if (rotation !== undefined && direction !== undefined) {
    throw new SurefootError("gravity takes a rotation or a direction, not both");
  }
  engine.args().rotation(rotation, "rotation").vector(direction, "direction").number(strength);
}

/** @internal */
export function readGravity({ reply }: Engine): Gravity {
  return { rotation: rotationAt(reply, 0), strength: reply[4] };
}

/** @internal Writes a field's options, and returns the index of its type. */
export function writeField(engine: Engine, field: FieldOptions): number {
  checkObject(field, "field");
  const kind = checkWord(field.type, Object.keys(FIELDS), "type");
  checkOptions(field, FIELDS[field.type], `a ${field.type} field`);
  const all: Record<string, unknown> = { ...field };
  const args = engine.args().vector(all.halfExtents, "halfExtents").vector(all.direction, "direction");
  args.number(all.radius).number(all.height).flag(all.outward, "outward");
  args.vector(all.position, "position").rotation(all.rotation, "rotation");
  args.whole(all.priority, "priority", -(2 ** 31), 2 ** 31 - 1).number(all.strength);
  return kind;
}

function isQuaternion(value: Vec3Like | QuatLike): boolean {
  return (value as ArrayLike<number>)?.length === 4 || (value as { w?: number })?.w !== undefined;
}

/**
 * The turn about `axis` from one direction to another, or from one rotation to another.
 * It is in radians, over -π and up to π, and positive when anticlockwise seen from the tip of the axis.
 */
export function signedAngle(from: Vec3Like, to: Vec3Like, axis: Vec3Like): number;
export function signedAngle(from: QuatLike, to: QuatLike, axis: Vec3Like): number;
export function signedAngle(from: Vec3Like | QuatLike, to: Vec3Like | QuatLike, axis: Vec3Like): number {
  const engine = anyEngine();
  if (isQuaternion(from)) {
    engine.args().rotation(from, "from").rotation(required(to), "to").vector(required(axis), "axis");
    return engine.glue.signedTwist();
  }
  engine.args().vector(required(from), "from").vector(required(to), "to").vector(required(axis), "axis");
  return engine.glue.signedAngle();
}
