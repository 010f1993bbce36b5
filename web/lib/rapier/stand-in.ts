// The body that Rapier knows a character by: a frictionless capsule of its mass, which is put back at every step.
// A kinematic one would stop a boulder dead, and push with no limit.

import { distance, isSame, length, type Placement, sub, type Vector, ZERO } from "./math.ts";
import { ALL_GROUPS, type Collider, type Physics, type RigidBody } from "./physics.ts";
import type { Stance } from "./stance.ts";

export interface Drive extends Placement {
  velocity: Vector;
  force: Vector;
}

/** A stand-in that is this near to its place, in metres, and this slow, in m/s, is left to sleep. */
const IN_PLACE = 2e-4;
const AT_REST = 2e-3;
/** Solver groups that meet every collider, and those that meet all but each other. */
const SOCIABLE = 0xffffffff;
const UNSOCIABLE = 0x80007fff;

export class StandIn {
  readonly body: RigidBody;
  readonly #physics: Physics;
  readonly #collider: Collider;
  #stance?: Stance;
  #halfHeight = 0;
  #drive?: Drive;

  constructor(physics: Physics, stance: Stance, { position, rotation }: Placement) {
    const { RigidBodyDesc, ColliderDesc, CoefficientCombineRule } = physics.rapier;
    const body = RigidBodyDesc.dynamic().setTranslation(position.x, position.y, position.z).setRotation(rotation);
    this.#physics = physics;
    this.body = physics.world.createRigidBody(body.setGravityScale(0).lockRotations());
    const capsule = ColliderDesc.capsule(stance.halfHeight, stance.outerRadius).setFriction(0);
    this.#collider = physics.addOwn(capsule.setFrictionCombineRule(CoefficientCombineRule.Multiply), this.body);
  }

  /** A game that empties its world removes this too. */
  get exists(): boolean {
    return this.#physics.hasCollider(this.#collider);
  }

  /** How far Rapier has moved it since `drive`. */
  get displacement(): Vector {
    return this.#drive ? sub(this.body.translation(), this.#drive.position) : ZERO;
  }

  /** Gives it a character's size, mass and groups. */
  fit(stance: Stance, halfHeight: number): void {
    const collider = this.#collider;
    const old = this.#stance;
    const { outerRadius, mass, layers, mask, collideWithCharacters } = stance;
    if (old?.outerRadius !== outerRadius || this.#halfHeight !== halfHeight) {
      collider.setShape(new this.#physics.rapier.Capsule(halfHeight, outerRadius));
    }
    if (old?.mass !== mass) collider.setMass(mass);
    if (old?.layers !== layers || old.mask !== mask)
      collider.setCollisionGroups(((layers << 16) | (mask & ALL_GROUPS)) >>> 0);
    if (old?.collideWithCharacters !== collideWithCharacters) {
      collider.setSolverGroups(collideWithCharacters ? SOCIABLE : UNSOCIABLE);
    }
    this.#stance = stance;
    this.#halfHeight = halfHeight;
  }

  /** Sets it up for Rapier's next step. It and what it touches wake only if the character has done something. */
  drive(drive: Drive): void {
    const { body } = this;
    const old = this.#drive;
    const { position, rotation, force } = drive;
    const velocity = length(drive.velocity) > AT_REST ? drive.velocity : ZERO;
    const turned = !old || !isSame(old.rotation, rotation);
    const acts = turned || distance(old.position, position) > IN_PLACE || length(force) > 0;
    const place = acts ? position : old.position;
    if (distance(body.translation(), place) > (acts ? 0 : IN_PLACE)) body.setTranslation(place, acts);
    if (!isSame(body.linvel(), velocity)) body.setLinvel(velocity, acts);
    if (turned) body.setRotation(rotation, true);
    if (length(old?.force ?? ZERO) > 0) body.resetForces(true);
    if (length(force) > 0) body.addForce(force, true);
    this.#drive = { position: place, rotation, velocity, force };
  }

  remove(): void {
    if (this.#physics.hasBody(this.body)) this.#physics.world.removeRigidBody(this.body);
  }
}
