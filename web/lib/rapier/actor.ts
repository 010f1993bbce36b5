// One character among Rapier's bodies: what they do to it before our step, and what it does to them after it.

import type { Character } from "../character.ts";
import { findContact } from "./contact.ts";
import { add, addScaled, distance, dot, length, scale, sub, type Vector, ZERO } from "./math.ts";
import type { Mirror } from "./mirror.ts";
import type { Mirrors } from "./mirrors.ts";
import { freeAxes, type Physics, type RigidBody } from "./physics.ts";
import { bump, exert, findPush, holdHeading, leanOn, type Push, paceOf, resistance } from "./pushing.ts";
import { footprint, Rider } from "./rider.ts";
import { capsuleAt, type Stance, stanceOf } from "./stance.ts";
import { StandIn } from "./stand-in.ts";

/** How hard a character's feet hold against bodies, in m/s². A blow that they stop within a step does not move it. */
const GRIP = 8;
/** How far round its capsule, in heights, every change in Rapier is seen at once. */
const NEAR = 0.5;
/** On a dynamic body the stand-in is this share of its radius shorter, or the body would bear its mass twice. */
const CLEARANCE = 0.1;
/** A character that lags a body that it pushes by less than this, in m/s, catches up by itself. */
const KEEPING_UP = 0.05;
/** How fast, in m/s, a body that it pushes may press it back. One that it has rammed into a wall must come out again. */
const REBOUND = 0.2;

export class Actor {
  stance: Stance;
  readonly #character: Character;
  readonly #physics: Physics;
  readonly #mirrors: Mirrors;
  #standIn: StandIn;
  #rider?: Rider;
  /** Its weight on bodies that it has left. */
  #fading: Rider[] = [];
  #pushes: Push[] = [];
  /** The dynamic bodies near it that block it. */
  #bodies: Mirror[] = [];
  /** The velocity at which bodies are forcing it back, within its frame. */
  #knock = ZERO;
  /** Where it last looked round. */
  #looked?: Vector;

  constructor(character: Character, physics: Physics, mirrors: Mirrors) {
    this.#character = character;
    this.#physics = physics;
    this.#mirrors = mirrors;
    this.stance = stanceOf(character);
    this.#standIn = this.#makeStandIn();
  }

  get body(): RigidBody {
    return this.#keepStandIn().body;
  }

  /** Takes in what the game has done to the character since the last step. */
  refresh(): void {
    this.stance = stanceOf(this.#character);
  }

  /** After Rapier's step: brings what is near up to date, and lets bodies move the character only as far as they can. */
  meetBodies(dt: number): void {
    const { stance } = this;
    const { foot, up, mask, layers } = stance;
    const margin = NEAR * 2 * (stance.halfHeight + stance.radius) + 2 * length(add(stance.velocity, stance.frame)) * dt;
    // Where a character is put down, a copy may stand that Rapier no longer has there.
    if (!this.#looked || distance(this.#looked, foot) > margin) this.#mirrors.reviewAll();
    this.#looked = foot;
    const along = (part: number): number => margin + stance.radius + stance.halfHeight * Math.abs(part);
    const halfExtents = { x: along(up.x), y: along(up.y), z: along(up.z) };
    const near = this.#mirrors.near(capsuleAt(stance).position, halfExtents, layers);
    const ground = this.#mirrors.withId(stance.ground)?.body;
    this.#bodies = near.filter((mirror) => mirror.dynamic && mirror.blocks(mask, layers));
    const moving = this.#bodies.filter((mirror) => mirror.moves && mirror.body !== ground);
    const hit = moving.length > 0 && this.#holdBack(moving, this.#takeBlows(dt), dt);
    if (!hit) this.#knock = ZERO;
  }

  /** After our step: weighs on the ground, pushes, and puts the stand-in in place for Rapier's next step. */
  actOnBodies(dt: number): void {
    const before = this.stance;
    this.refresh();
    const ground = this.#mirrors.withId(this.stance.ground);
    this.#weighOn(ground, before, dt);

    const { stance } = this;
    const standIn = this.#keepStandIn();
    const old = this.#pushes;
    const pushes = this.#findPushes(ground?.body);
    const resistances = pushes.map((push) => {
      const last = old.find(({ body }) => body === push.body);
      if (!last) bump(push, add(before.velocity, sub(before.frame, stance.frame)), stance);
      holdHeading(push, stance);
      this.#keepUp(push);
      return last ? resistance(last, sub(standIn.body.linvel(), before.frame), stance.mass, dt) : 0;
    });
    const { velocity, force } = exert(pushes, resistances, this.#knock, stance, dt);
    const { position, rotation } = pushes.length > 0 ? leanOn(this.#physics, pushes, stance) : capsuleAt(stance);
    const lift = this.#rider ? Math.min((CLEARANCE * stance.radius) / 2, stance.halfHeight) : 0;
    standIn.fit(stance, stance.halfHeight - lift);
    standIn.drive({
      position: addScaled(position, stance.up, lift),
      rotation,
      velocity: add(velocity, stance.frame),
      force,
    });
    this.#pushes = pushes;
  }

  remove(): void {
    for (const rider of [this.#rider, ...this.#fading]) rider?.remove();
    this.#standIn.remove();
  }

  #makeStandIn(): StandIn {
    const { stance } = this;
    const standIn = new StandIn(this.#physics, stance, capsuleAt(stance));
    standIn.fit(stance, stance.halfHeight);
    return standIn;
  }

  #keepStandIn(): StandIn {
    if (!this.#standIn.exists) {
      this.#standIn.remove();
      this.#standIn = this.#makeStandIn();
      this.#pushes = [];
    }
    return this.#standIn;
  }

  /** Brakes the velocity that Rapier has given the stand-in. Tells how far the character gives way in this step. */
  #takeBlows(dt: number): Vector {
    const standIn = this.#keepStandIn();
    const { frame, normal, ground } = this.stance;
    let knock = sub(standIn.body.linvel(), frame);
    let moved = addScaled(standIn.displacement, frame, -dt);
    // Its own pushing is no blow, and the ground takes what comes from above.
    for (const way of [...this.#pushes.map((push) => push.way), ground === null ? ZERO : scale(normal, -1)]) {
      knock = addScaled(knock, way, -Math.max(dot(knock, way), 0));
      moved = addScaled(moved, way, -Math.max(dot(moved, way), 0));
    }
    const left = length(knock) - GRIP * dt;
    this.#knock = left > 0 ? scale(knock, left / length(knock)) : ZERO;
    return left > 0 || length(moved) > GRIP * dt * dt ? moved : ZERO;
  }

  /**
   * Rapier notices a fast body only when it is well inside the stand-in, and its copy would shove the character as a
   * platform does. So each copy is kept out of where the character will be. Tells whether a body touches it.
   */
  #holdBack(moving: Mirror[], give: Vector, dt: number): boolean {
    const { stance } = this;
    const { position, rotation } = capsuleAt(stance);
    const shift = addScaled(give, stance.frame, dt);
    const coming = { position: add(position, shift), rotation };
    let touched = false;
    for (const mirror of moving) {
      // A copy that the character does not give way to is not swept against it. In a long move it could take the
      // character along, and in the air a mere touch would hand over its speed.
      const passage = addScaled(mirror.motion, stance.frame, -dt);
      const resisted = dot(give, passage) < dot(passage, passage) / 2;
      mirror.teleports ||= resisted && length(passage) > stance.radius;
      const contact = findContact(this.#physics, mirror.collider, coming, stance, stance.radius);
      if (!contact) continue;
      const { gap, point, normal } = contact;
      // What the character has itself walked into, within its tolerances, is not given up. It would go on and on.
      const advance = mirror.advance(point, normal) - dot(shift, normal);
      const rebound = this.#pushes.some((push) => push.mirror === mirror) ? REBOUND * dt : 0;
      const depth = Math.min(-gap, advance) - rebound;
      if (depth > 0) mirror.heldBack = addScaled(mirror.heldBack, normal, -depth);
      mirror.teleports ||= resisted && stance.ground === null && depth > 0;
      touched ||= gap < length(give);
    }
    return touched;
  }

  #weighOn(ground: Mirror | undefined, before: Stance, dt: number): void {
    const { stance } = this;
    const body = ground?.dynamic ? ground.body : null;
    const old = this.#rider;
    const riders = (old ? [old, ...this.#fading] : this.#fading).filter(({ exists }) => exists);
    this.#rider = riders.find((rider) => rider.body === body);
    this.#fading = riders.filter((rider) => rider !== this.#rider && rider.fade());
    if (!ground || !body) return;
    const point = footprint(ground.collider, stance);
    this.#rider ??= new Rider(this.#physics, body);
    this.#rider.weigh(point, stance, dt);
    if (this.#rider === old) return;
    // A landing sets a seesaw or a raft going. A crate would only be driven into the floor, and spring out askew.
    const physics = this.#physics;
    const gives = physics.hasJoints(body) || length(freeAxes(body)) === 0 || !physics.isTouched(ground.collider);
    const falling = gives && before.ground === null ? Math.min(dot(before.velocity, stance.up), 0) : 0;
    this.#rider.board(point, addScaled(before.frame, stance.up, falling), stance);
  }

  /** One push for each body that it was pushing or has just met. One that it steps on to is not met. */
  #findPushes(ground: RigidBody | null | undefined): Push[] {
    const { stance } = this;
    if (this.#bodies.length === 0 || stance.pushForce === 0 || length(stance.wanted) === 0) return [];
    const met = this.#character.contacts().map(({ collider }) => this.#mirrors.withId(collider));
    const pushes: Push[] = [];
    for (const mirror of new Set([...met, ...this.#pushes.map((push) => push.mirror)])) {
      if (!mirror || !this.#bodies.includes(mirror) || !this.#physics.hasCollider(mirror.collider)) continue;
      if (mirror.body === ground || pushes.some(({ body }) => body === mirror.body)) continue;
      const push = findPush(this.#physics, mirror, stance);
      if (push) pushes.push(push);
    }
    return pushes;
  }

  /** Meeting a body stopped the character as a wall would. This gives it back the speed at which the body yields. */
  #keepUp(push: Push): void {
    const { stance } = this;
    const lag = Math.min(paceOf(push, stance), push.speed) - Math.max(dot(stance.velocity, push.way), 0);
    if (lag < KEEPING_UP) return;
    stance.velocity = addScaled(stance.velocity, push.way, lag);
    this.#character.setVelocity(add(stance.velocity, stance.frame));
  }
}
