// How a character pushes the bodies in its way. Its stand-in leans on them, so Rapier passes the force on through
// joints and to whatever lies behind.

import { findContact } from "./contact.ts";
import {
  addScaled,
  cross,
  dot,
  flatten,
  length,
  multiply,
  type Placement,
  scale,
  sub,
  unitOrZero,
  type Vector,
  ZERO,
} from "./math.ts";
import type { Mirror } from "./mirror.ts";
import { freeAxes, type Physics, type RigidBody } from "./physics.ts";
import { capsuleAt, type Stance } from "./stance.ts";
import type { Drive } from "./stand-in.ts";

export interface Push {
  mirror: Mirror;
  body: RigidBody;
  point: Vector;
  /** Along the ground, and into the body. */
  way: Vector;
  /** How fast the character wants to go that way. */
  speed: number;
  /** Whether nothing but its contacts holds the body. */
  free: boolean;
  /** The stand-in's force along `way`, and its speed when the step began. */
  force: number;
  began: number;
}

/** A push goes on over a gap of this share of the radius, as arms would. Else it would stop and start at every step. */
const REACH = 0.25;
/** How far, in metres, the stand-in starts inside what it pushes, so that no force is spent on closing a gap. */
const BITE = 2e-4;
/** The least cosine between a push and a contact that the stand-in moves up to. A glancing one would take it far. */
const MIN_FACING = 0.5;
/** Running into a body gives it at most the impulse of pushing for this many seconds. */
const BUMP_TIME = 0.1;
/** A slower approach, in m/s, is a walk along the body. */
const MIN_SPEED = 1e-3;
/** How far to the side of a push, in radii, the centre of mass may be for two hands to hold the body's heading. */
const HANDS = 1.5;

/** The wanted velocity, tilted into the ground at its full length. */
function wantedAlongGround({ wanted, up, normal }: Stance): Vector {
  const tilted = addScaled(wanted, up, -dot(wanted, normal) / dot(up, normal));
  return scale(unitOrZero(tilted), length(wanted));
}

/** The push on a body that the character touches, if it wants to go into it. */
export function findPush(physics: Physics, mirror: Mirror, stance: Stance): Push | undefined {
  const { body, collider } = mirror;
  if (!body || body.dominanceGroup() > 0) return;
  const contact = findContact(physics, collider, capsuleAt(stance), stance, REACH * stance.radius);
  if (!contact) return;
  const level = Math.abs(dot(contact.normal, stance.up)) >= Math.cos((stance.maxSlopeDegrees * Math.PI) / 180);
  if (level && mirror.walkable) return;
  const way = unitOrZero(flatten(scale(contact.normal, -1), stance.normal));
  const speed = dot(wantedAlongGround(stance), way);
  if (!(speed > MIN_SPEED)) return;
  const free = !physics.hasJoints(body) && length(multiply(way, freeAxes(body))) > 0;
  return { mirror, body, point: contact.point, way, speed, free, force: 0, began: 0 };
}

/** How fast the body gives way, in the character's frame. */
export function paceOf({ body, point, way }: Push, stance: Stance): number {
  return dot(sub(body.velocityAtPoint(point), stance.frame), way);
}

/**
 * Shares the momentum of a character that ran into a body at `velocity`, so that a light one does not stop it.
 * A free body is hit through its centre of mass: at one point it would topple or spin.
 */
export function bump(push: Push, velocity: Vector, stance: Stance): void {
  const { body, way, free } = push;
  const closing = Math.min(dot(velocity, way), push.speed) - paceOf(push, stance);
  if (closing <= 0) return;
  const point = free ? body.worldCom() : push.point;
  const { x, y, z } = cross(sub(point, body.worldCom()), way);
  const { m11, m12, m13, m22, m23, m33 } = body.effectiveWorldInvInertia();
  const turning = m11 * x * x + m22 * y * y + m33 * z * z + 2 * (m12 * x * y + m13 * x * z + m23 * y * z);
  const yielding = dot(way, multiply(way, body.effectiveInvMass())) + turning;
  const impulse = Math.min(closing / (1 / stance.mass + yielding), stance.pushForce * BUMP_TIME);
  body.applyImpulseAtPoint(scale(way, impulse), point, true);
}

/** Pushed at one point, a crate would turn aside and slip away. */
export function holdHeading({ body, point, way, free }: Push, { normal, radius }: Stance): void {
  const aside = dot(sub(body.worldCom(), point), cross(way, normal));
  if (free && Math.abs(aside) <= HANDS * radius) body.setAngvel(flatten(body.angvel(), normal), true);
}

/** The force with which the body pushed back in the last step, which the stand-in ended at `velocity` in its frame. */
export function resistance({ force, began, way }: Push, velocity: Vector, mass: number, dt: number): number {
  return force - (mass * (dot(velocity, way) - began)) / dt;
}

/**
 * Where the stand-in pushes from: against the bodies, and square to the ground. Upright on a hill it would meet a
 * crate's top edge, and tip it.
 */
export function leanOn(physics: Physics, pushes: Push[], stance: Stance): Placement {
  const placement = capsuleAt(stance, stance.normal);
  for (const { mirror, way } of pushes) {
    const contact = findContact(physics, mirror.collider, placement, stance, stance.radius + stance.halfHeight);
    const facing = contact ? -dot(contact.normal, way) : 0;
    if (!contact || facing < MIN_FACING) continue;
    const gap = contact.gap - mirror.collider.contactSkin();
    placement.position = addScaled(placement.position, way, (gap + BITE) / facing);
  }
  return placement;
}

/**
 * The stand-in goes at the bodies' pace, and pushes as hard as makes up for their `resistance` and brings it to the
 * wanted speed, but no harder than `pushForce`. `velocity` is what it would have without them, in its frame.
 */
export function exert(
  pushes: Push[],
  resistances: number[],
  velocity: Vector,
  stance: Stance,
  dt: number,
): Pick<Drive, "velocity" | "force"> {
  let force = ZERO;
  pushes.forEach((push, at) => {
    const { way, speed } = push;
    const pace = Math.min(paceOf(push, stance), speed);
    const needed = Math.max(resistances[at] + (stance.mass * (speed - pace)) / dt, 0);
    velocity = addScaled(velocity, way, pace - dot(velocity, way));
    force = addScaled(force, way, Math.max(Math.min(needed, stance.pushForce) - dot(force, way), 0));
  });
  if (length(force) > stance.pushForce) force = scale(unitOrZero(force), stance.pushForce);
  for (const push of pushes) [push.force, push.began] = [dot(force, push.way), dot(velocity, push.way)];
  return { velocity, force };
}
