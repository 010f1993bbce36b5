// The options of colliders, and their way into wasm memory.

import { type Arguments, checkOptions } from "./arguments.ts";
import type { Engine } from "./engine.ts";
import type { Shape, ShapeOptions } from "./shapes.ts";
import type { QuatLike, Vec3Like } from "./vectors.ts";

/** What is left out stays as it is. */
export interface PoseOptions {
  position?: Vec3Like;
  rotation?: QuatLike;
}

/** What can be changed on a collider that exists. */
export interface SurfaceOptions {
  /** Turns a character's up to the surface's normal. */
  align?: boolean;
  /** Solid only from its own +y side. */
  oneWay?: boolean;
  /** The velocity at which its surface carries a rider, in m/s in its own frame. */
  conveyor?: Vec3Like;
  /** The layers that it is on, one a bit. The default is 1. */
  layers?: number;
  /** Multiplies a walker's acceleration and braking. Under 1, an idle one slides down a slope whose tangent is greater. */
  friction?: number;
  /** `false` makes all of it too steep to stand on. */
  walkable?: boolean;
  /** A character that pushes into its steep faces climbs them. */
  climbable?: boolean;
  /** Blocks nothing, and a character that is chest deep in it swims. A mesh must be closed. `conveyor` is its current. */
  water?: boolean;
}

export interface ColliderOptions extends PoseOptions, SurfaceOptions {
  shape: Shape | ShapeOptions;
  scale?: number | Vec3Like;
  /** Lets `moveCollider` move it. */
  kinematic?: boolean;
  /** Blocks nothing, and reports the characters that enter and leave it. */
  sensor?: boolean;
  /** In kg. Makes a prop, which needs `surefoot/dynamics`. */
  mass?: number;
  /** An axis through a prop's origin, in its own frame. It can only turn about that. */
  hinge?: Vec3Like;
  /**
   * The game's own whole number for it, the same in every world. Worlds that hold the same keyed colliders near a
   * character give it the same bits, in whatever order they were added.
   */
  key?: number;
}

const POSE = ["position", "rotation"];
/** @internal */
export const SURFACE = ["align", "oneWay", "conveyor", "layers", "friction", "walkable", "climbable", "water"];
/** @internal */
export const COLLIDER = ["shape", ...POSE, "scale", "kinematic", "sensor", "mass", "hinge", "key", ...SURFACE];

function surface(engine: Engine, options: SurfaceOptions): Arguments {
  const { align, oneWay, conveyor, layers, friction, walkable, climbable, water } = options;
  const args = engine.args().flag(align, "align").flag(oneWay, "oneWay").vector(conveyor, "conveyor");
  args.bits(layers, "layers").number(friction).flag(walkable, "walkable");
  return args.flag(climbable, "climbable").flag(water, "water");
}

/** @internal */
export function writeSurface(engine: Engine, options: SurfaceOptions): void {
  checkOptions(options, SURFACE, "configureCollider");
  surface(engine, options);
}

/** @internal */
export function writePose(engine: Engine, pose: PoseOptions): void {
  checkOptions(pose, POSE, "a pose");
  const { position, rotation } = pose;
  engine.args().vector(position, "position").rotation(rotation, "rotation");
}

/** @internal */
export function writeCollider(engine: Engine, options: ColliderOptions): void {
  const { position, rotation, scale, kinematic, sensor, mass, hinge, key } = options;
  const args = surface(engine, options).vector(position, "position").rotation(rotation, "rotation");
  args.vector(typeof scale === "number" ? [scale, scale, scale] : scale, "scale");
  args.flag(kinematic, "kinematic").flag(sensor, "sensor").number(mass).vector(hinge, "hinge");
  args.whole(key, "key", 0, Number.MAX_SAFE_INTEGER);
}
