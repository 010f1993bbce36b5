// A character's weight on the body under it. A rider is carried along, so it is made part of that body's mass, as a
// collider that meets nothing. As a mere force it would fling a light body away.

import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  flatten,
  IDENTITY,
  inverse,
  length,
  multiply,
  rotate,
  scale,
  sub,
  type Vector,
  ZERO,
} from "./math.ts";
import { type Collider, freeAxes, type Physics, type RigidBody } from "./physics.ts";
import type { Stance } from "./stance.ts";

/** A rider counts as at most this many times its body's mass. Rapier's contacts and joints give way under more. */
const MAX_MASS_RATIO = 30;
/** A smaller shift of the weight, in metres, is not passed on, so that the body can sleep. */
const SAME_PLACE = 2e-3;
/** A smaller share of its weight is rounding. */
const ROUNDING = 1e-4;
/** A rider's radius of gyration, in its own radii. As a point it would leave a crate quick to rock. */
const GYRATION = 1.5;
/** A gravity that is within this factor of the body's shows in the rider's mass. An impulse would keep the body awake. */
const LIKE_GRAVITY = 4;
/** The share of the body's whole mass that is left after each step once the rider has gone. */
const FADE = 0.6;
/** The collider's radius, in metres. It lies at the body's centre, out of the way of queries. */
const SPECK = 1e-3;

/** Where a character's weight acts. One that hangs over an edge has its feet farther in than its capsule touches. */
export function footprint(ground: Collider, { foot, normal }: Stance): Vector {
  const point = ground.projectPoint(foot, false)?.point ?? foot;
  return addScaled(point, flatten(sub(point, foot), normal), 0.5);
}

export class Rider {
  readonly body: RigidBody;
  readonly #physics: Physics;
  readonly #collider: Collider;
  /** The body's own centre of mass, in its frame. */
  readonly #centre: Vector;
  #mass = 0;
  /** From that centre to the footprint and to the mass, in the body's frame. */
  #lever?: Vector;
  #offset = ZERO;
  #gyrationSquared = 0;

  constructor(physics: Physics, body: RigidBody) {
    this.#physics = physics;
    this.body = body;
    this.#centre = body.localCom();
    const { x, y, z } = this.#centre;
    const speck = physics.rapier.ColliderDesc.ball(SPECK).setTranslation(x, y, z).setDensity(0);
    this.#collider = physics.addOwn(speck.setSensor(true).setCollisionGroups(0), body);
  }

  get exists(): boolean {
    return this.#physics.hasCollider(this.#collider);
  }

  /** Puts the character's weight on a point for the next step. */
  weigh(point: Vector, stance: Stance, dt: number): void {
    const { body } = this;
    const rotation = body.rotation();
    const lever = sub(point, add(body.translation(), rotate(rotation, this.#centre)));
    // A body turns about its centre of mass where it cannot slide, so along a locked axis that must not shift.
    const free = multiply(lever, freeAxes(body));
    const locked = sub(lever, free);

    const given = scale(this.#physics.world.gravity, body.gravityScale());
    const likeness = dot(stance.gravity, given) / dot(given, given);
    const heavier = likeness >= 1 / LIKE_GRAVITY && likeness <= LIKE_GRAVITY ? likeness : 1;
    const mass = Math.min(stance.mass * heavier, MAX_MASS_RATIO * this.#ownMass());
    const local = rotate(inverse(rotation), lever);
    if (!this.#lever || distance(local, this.#lever) > SAME_PLACE || Math.abs(mass - this.#mass) > ROUNDING * mass) {
      this.#lever = local;
      this.#offset = rotate(inverse(rotation), free);
      this.#gyrationSquared = dot(locked, locked) + (GYRATION * stance.radius) ** 2;
      this.#setMass(mass);
    }

    // Rapier's gravity pulls on that mass. The rest of the weight, and of its torque, comes as an impulse.
    const pull = sub(scale(stance.gravity, 1 / heavier), given);
    const twist = cross(locked, given);
    const least = ROUNDING * length(stance.gravity);
    if (length(pull) > least) body.applyImpulseAtPoint(scale(pull, mass * dt), point, true);
    if (length(twist) > least) body.applyTorqueImpulse(scale(twist, mass * dt), true);
  }

  /** A new rider brings its own momentum. It would else be given the body's speed for nothing. */
  board(point: Vector, velocity: Vector, { mass }: Stance): void {
    const { body } = this;
    const impulse = scale(sub(velocity, body.velocityAtPoint(point)), Math.min(mass, this.#mass));
    body.applyImpulseAtPoint(impulse, point, true);
  }

  /**
   * Takes some of the mass away, and tells whether any is left. Rapier starts a step from the last one's contact
   * forces, which would throw the body into the air if it were made light at once.
   */
  fade(): boolean {
    if (!this.exists) return false;
    const own = this.#ownMass();
    const left = (own + this.#mass) * FADE - own;
    if (left > 0 && own > 0) this.#setMass(left);
    else this.remove();
    return this.exists;
  }

  remove(): void {
    if (this.exists) this.#reweigh(() => this.#physics.world.removeCollider(this.#collider, true));
  }

  #ownMass(): number {
    return Math.max(this.body.mass() - this.#mass, 0);
  }

  #setMass(mass: number): void {
    const inertia = mass * this.#gyrationSquared;
    this.#mass = mass;
    this.#reweigh(() => {
      this.#collider.setMassProperties(mass, this.#offset, { x: inertia, y: inertia, z: inertia }, IDENTITY);
    });
  }

  /** Changes the body's mass and leaves its motion. Rapier's velocity is that of the centre of mass, which shifts. */
  #reweigh(change: () => void): void {
    const { body } = this;
    const before = body.localCom();
    change();
    body.recomputeMassPropertiesFromColliders();
    const shift = rotate(body.rotation(), sub(body.localCom(), before));
    // Rapier 0.21 reuses a resting body's contacts, which it measures from the old centre, so the body would fall
    // through its floor for some steps. A collider that has been placed gets new ones.
    for (let at = body.numColliders() - 1; at >= 0; at--) {
      const collider = body.collider(at);
      collider.setTranslationWrtParent(collider.translationWrtParent() ?? ZERO);
    }
    if (body.isDynamic()) body.setLinvel(add(body.linvel(), cross(body.angvel(), shift)), true);
  }
}
