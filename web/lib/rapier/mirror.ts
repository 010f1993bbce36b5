// One Rapier collider's copy in our world. A step first reads Rapier, then may hold the copy back, and then moves it.

import type { SurfaceOptions } from "../colliders.ts";
import { SurefootError } from "../error.ts";
import type { BaseWorld } from "../world.ts";
import {
  add,
  angleBetween,
  dot,
  inverse,
  isSamePlacement,
  length,
  type Placement,
  rotate,
  sub,
  type Vector,
  within,
  ZERO,
} from "./math.ts";
import { ALL_GROUPS, type Collider, type Physics, type RigidBody, type Shape } from "./physics.ts";
import { isSameSize, type Measures, measure, nameOf, partsOf } from "./shapes.ts";

/** What all mirrors of a bridge share. */
export interface Worlds {
  world: BaseWorld;
  physics: Physics;
  /** Each Rapier collider, by the ids of its copies. */
  colliders: Map<number, Collider>;
}

/** What only a new collider of ours can change. */
interface Form {
  shape: Shape;
  measures: Measures;
  sensor: boolean;
  kinematic: boolean;
}

/** A body may go this many times as far in a step as its velocity says. Farther is a teleport. */
const LEEWAY = 2;
/** What contacts may add to a dynamic body's step without a velocity to show for it, in metres and in radians. */
const DYNAMIC_SLACK = { way: 0.2, turn: 0.5 };
/** The same for a kinematic body, where it is only rounding. */
const KINEMATIC_SLACK = { way: 0.005, turn: 0.005 };
/** A dynamic ball with a smaller radius, in metres, is kicked along. Stepped on, it would roll and throw its rider. */
const SMALL_BALL = 0.5;

export class Mirror {
  readonly collider: Collider;
  readonly body: RigidBody | null;
  /** Where Rapier has it. */
  placement: Placement;
  /** How far it went in Rapier's last step. */
  motion: Vector = ZERO;
  dynamic = false;
  walkable = true;
  /** Whether the copy is placed at once in this step, and so carries and pushes nobody. */
  teleports = false;
  /** How far from `placement` the copy goes in this step. */
  heldBack: Vector = ZERO;
  /** The layers of the characters near it in this step, or 0 if there are none. */
  nearLayers = 0;
  /** The last step in which it was looked at, and in which all of it was. */
  touched = -1;
  reviewed = -1;

  readonly #worlds: Worlds;
  readonly #options: SurfaceOptions;
  #form?: Form;
  #parts: { id: number; offset?: Placement }[] = [];
  #shown: Placement;
  /** Whether the copy was made, or Rapier teleported the collider, in this step. */
  #appeared = false;
  #groups = 0;
  #layers = 0;

  constructor(worlds: Worlds, collider: Collider, options: SurfaceOptions) {
    this.#worlds = worlds;
    this.#options = options;
    this.collider = collider;
    this.body = collider.parent() ?? null;
    this.placement = this.#shown = this.#read();
  }

  /** Whether it may block a character with this mask and these layers. */
  blocks(mask: number, layers: number): boolean {
    const solid = this.#parts.length > 0 && !this.#form?.sensor && !this.#options.water;
    return solid && (this.#layersFor(layers) & mask) !== 0;
  }

  /** Whether the copy has anywhere to go in this step. */
  get moves(): boolean {
    return this.#appeared || !isSamePlacement(this.placement, this.#shown);
  }

  /** How far the copy would go along a direction, at a point of the collider. */
  advance(point: Vector, direction: Vector): number {
    if (this.#appeared) return Number.POSITIVE_INFINITY;
    const local = rotate(inverse(this.placement.rotation), sub(point, this.placement.position));
    return dot(sub(point, add(this.#shown.position, rotate(this.#shown.rotation, local))), direction);
  }

  /** Reads its pose. */
  follow(dt: number): void {
    const before = this.placement;
    const travelled = length(this.motion);
    const now = this.#read();
    this.motion = ZERO;
    if (isSamePlacement(before, now)) return;
    this.placement = now;
    this.motion = sub(now.position, before.position);
    this.teleports = !this.#isMotion(angleBetween(before.rotation, now.rotation), travelled, dt);
    if (this.teleports) [this.motion, this.#appeared] = [ZERO, true];
  }

  /** Reads all else, and makes the copy again if it must. `everyone` is the layers of all characters. */
  review(everyone: number): void {
    const { collider, body } = this;
    if (!collider.isEnabled()) {
      this.clear();
      this.#form = undefined;
      return;
    }
    const type = body?.bodyType();
    const { Dynamic, Fixed } = this.#worlds.physics.rapier.RigidBodyType;
    this.dynamic = type === Dynamic;
    const solver = collider.solverGroups();
    const sensor = collider.isSensor();
    const shape = collider.shape;
    const old = this.#form;
    const solved = (solver & ALL_GROUPS) !== 0 && solver >>> 16 !== 0;
    this.#groups = solved || sensor ? collider.collisionGroups() : 0;
    const measures = measure(collider, shape);
    const kinematic = old?.kinematic || (type !== undefined && type !== Fixed);
    if (old?.shape === shape && old.sensor === sensor && old.kinematic === kinematic) {
      if (isSameSize(old.measures, measures)) return;
    }
    this.#build({ shape, measures, sensor, kinematic }, everyone);
  }

  /** Ends the step. */
  commit(everyone: number): void {
    const { world } = this.#worlds;
    const layers = this.#layersFor(this.nearLayers || everyone);
    const held = this.heldBack !== ZERO;
    const { position, rotation } = this.placement;
    const goal = held ? { position: add(position, this.heldBack), rotation } : this.placement;
    const moved = !isSamePlacement(goal, this.#shown);
    const relayered = layers !== this.#layers;
    const jumps = this.teleports || this.#appeared || !this.#form?.kinematic;
    this.#shown = goal;
    this.#layers = layers;
    this.teleports = false;
    this.#appeared = false;
    this.heldBack = ZERO;
    this.nearLayers = 0;
    for (const { id, offset } of this.#parts) {
      if (relayered) world.configureCollider(id, { layers });
      if (moved) world[jumps ? "teleportCollider" : "moveCollider"](id, offset ? within(goal, offset) : goal);
    }
  }

  clear(): void {
    const { world, colliders } = this.#worlds;
    for (let part = this.#parts.pop(); part; part = this.#parts.pop()) {
      colliders.delete(part.id);
      world.removeCollider(part.id);
    }
  }

  #read(): Placement {
    return { position: this.collider.translation(), rotation: this.collider.rotation() };
  }

  /** Its groups are its layers, unless its filter lets in none of the characters'. */
  #layersFor(characters: number): number {
    return this.#options.layers ?? (this.#groups & characters ? this.#groups >>> 16 : 0);
  }

  /** Whether its body's velocity accounts for the last step. It may have been stopped in it, so the one before counts. */
  #isMotion(turn: number, travelled: number, dt: number): boolean {
    const { body, dynamic } = this;
    const travel = length(this.motion);
    if (!body) return false;
    const slack = dynamic ? DYNAMIC_SLACK : KINEMATIC_SLACK;
    const goes = travel <= slack.way + (dynamic ? LEEWAY * travelled : 0);
    const reach = LEEWAY * dt;
    if (!goes && travel > slack.way + reach * length(body.velocityAtPoint(this.placement.position))) return false;
    return turn <= slack.turn || turn <= slack.turn + reach * length(body.angvel());
  }

  /** A form that fails is kept, so that it is reported once. */
  #build(form: Form, everyone: number): void {
    const { world, physics, colliders } = this.#worlds;
    this.clear();
    this.#form = form;
    // Rapier has had soft bodies since 0.21.
    if (this.collider.isDeformable?.() || (this.collider.softBody?.() ?? null) !== null) {
      throw new SurefootError("it belongs to a soft body");
    }
    const { placement } = this;
    this.#shown = placement;
    this.#layers = this.#layersFor(everyone);
    this.#appeared = true;
    const { sensor, kinematic, measures } = form;
    const rolls = this.dynamic && nameOf(physics.rapier, form.shape) === "Ball" && (measures.radius ?? 0) < SMALL_BALL;
    this.walkable = this.#options.walkable ?? !rolls;
    const options = { ...this.#options, walkable: this.walkable, layers: this.#layers, sensor, kinematic };
    for (const { shape, offset } of partsOf(physics.rapier, form.shape, measures)) {
      const id = world.addCollider({ ...options, shape, ...(offset ? within(placement, offset) : placement) });
      this.#parts.push({ id, offset });
      colliders.set(id, this.collider);
    }
  }
}
