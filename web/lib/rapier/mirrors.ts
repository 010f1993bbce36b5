// The copies of all of a Rapier world's colliders, and which of them to look at in a step.
// Rapier tells nobody of a change, and to read every collider would cost more than its own step.

import { checkOptions } from "../arguments.ts";
import { SURFACE, type SurfaceOptions } from "../colliders.ts";
import { SurefootError } from "../error.ts";
import type { Vector } from "./math.ts";
import { Mirror, type Worlds } from "./mirror.ts";
import type { Collider, RigidBody } from "./physics.ts";
import { nameOf } from "./shapes.ts";

export type Choose = (collider: Collider) => SurfaceOptions | boolean | undefined;

/** Colliders that are at rest and far from every character take turns, so that each is reviewed in this many steps. */
const ROTA = 100;
/** A small world is gone through sooner. */
const FEWEST_TURNS = 8;

export class Mirrors {
  readonly #worlds: Worlds;
  readonly #choose: Choose;
  /** Rapier's colliders in its own order, and the mirror of each that has one. */
  #known: Collider[] = [];
  readonly #byCollider = new Map<Collider, Mirror | null>();
  #byBody = new Map<RigidBody, Mirror[]>();
  #all: Mirror[] = [];
  #turn = 0;

  #step = 0;
  #dt = 0;
  #everyone = 0;
  #touched: Mirror[] = [];
  #awake: Mirror[] = [];
  #near: Mirror[] = [];
  #wereNear: Mirror[] = [];
  #failures: unknown[] = [];

  constructor(worlds: Worlds, choose: Choose) {
    this.#worlds = worlds;
    this.#choose = choose;
  }

  /** The mirror that one of our colliders belongs to, unless the game has since removed Rapier's. */
  withId(id: number | null): Mirror | undefined {
    const collider = id === null ? undefined : this.#worlds.colliders.get(id);
    return (collider && this.#worlds.physics.hasCollider(collider) && this.#byCollider.get(collider)) || undefined;
  }

  /** Begins a step with the colliders that came, went or are awake. `everyone` is the layers of all characters. */
  begin(dt: number, everyone: number): void {
    const regrouped = everyone !== this.#everyone;
    this.#dt = dt;
    this.#everyone = everyone;
    this.#wereNear = this.#near;
    this.#near = [];
    this.#step++;
    if (!this.#knowsAll()) this.#recount();
    this.#followAwake();
    if (regrouped) this.reviewAll();
  }

  reviewAll(): void {
    for (const mirror of this.#all) this.#review(mirror);
  }

  /** Reviews and lists the mirrors in a box round a character. */
  near(centre: Vector, halfExtents: Vector, layers: number): Mirror[] {
    const found: Mirror[] = [];
    this.#worlds.physics.world.collidersWithAabbIntersectingAabb(centre, halfExtents, (collider) => {
      const mirror = this.#byCollider.get(collider);
      if (mirror) found.push(mirror);
      return true;
    });
    for (const mirror of found) {
      this.#review(mirror);
      mirror.nearLayers |= layers;
      this.#near.push(mirror);
    }
    return found;
  }

  /** Moves the copies. Only then does it throw what went wrong, so that one collider holds up no other. */
  end(): void {
    for (const mirror of this.#wereNear) this.#review(mirror);
    const count = this.#all.length;
    for (let left = Math.min(Math.max(Math.ceil(count / ROTA), FEWEST_TURNS), count); left > 0; left--) {
      this.#turn = (this.#turn + 1) % count;
      this.#review(this.#all[this.#turn]);
    }
    for (const mirror of this.#touched.splice(0)) {
      try {
        mirror.commit(this.#everyone);
      } catch (cause) {
        this.#fail(mirror.collider, cause);
      }
    }
    if (this.#failures.length > 0) throw report(this.#failures.splice(0));
  }

  clear(): void {
    for (const mirror of this.#all) mirror.clear();
  }

  #knowsAll(): boolean {
    const known = this.#known;
    let [at, same] = [0, true];
    this.#worlds.physics.world.forEachCollider((collider) => {
      if (known[at++] !== collider) same = false;
    });
    return same && at === known.length;
  }

  #recount(): void {
    const { physics } = this.#worlds;
    for (const [collider, mirror] of this.#byCollider) {
      if (physics.hasCollider(collider)) continue;
      this.#byCollider.delete(collider);
      mirror?.clear();
    }
    this.#known = physics.world.colliders.getAll();
    this.#all = [];
    this.#byBody = new Map();
    for (const collider of this.#known) {
      const mirror = this.#byCollider.has(collider) ? this.#byCollider.get(collider) : this.#add(collider);
      if (!mirror) continue;
      this.#all.push(mirror);
      if (!mirror.body) continue;
      if (!this.#byBody.get(mirror.body)?.push(mirror)) this.#byBody.set(mirror.body, [mirror]);
    }
  }

  #add(collider: Collider): Mirror | null {
    this.#byCollider.set(collider, null);
    if (this.#worlds.physics.isOwn(collider)) return null;
    try {
      const chosen = this.#choose(collider);
      if (chosen === false) return null;
      const options = chosen === true ? {} : (chosen ?? {});
      checkOptions(options, SURFACE, "a Rapier collider");
      const mirror = new Mirror(this.#worlds, collider, { ...options });
      this.#byCollider.set(collider, mirror);
      this.#review(mirror);
      return mirror;
    } catch (cause) {
      this.#fail(collider, cause);
      return null;
    }
  }

  #followAwake(): void {
    const before = this.#awake;
    const awake: Mirror[] = [];
    this.#worlds.physics.world.forEachActiveRigidBody((body) => {
      for (const mirror of this.#byBody.get(body) ?? []) awake.push(mirror);
    });
    this.#awake = awake;
    for (const mirror of awake) {
      // A body that the game has just made dynamic, or enabled, needs a new copy.
      if (mirror.touched < this.#step - 1) this.#review(mirror);
      else this.#follow(mirror);
    }
    // One that is no longer awake has made its last move, or was disabled.
    for (const mirror of before) if (mirror.touched !== this.#step) this.#review(mirror);
  }

  #follow(mirror: Mirror): void {
    if (mirror.touched === this.#step) return;
    mirror.touched = this.#step;
    mirror.follow(this.#dt);
    this.#touched.push(mirror);
  }

  #review(mirror: Mirror): void {
    if (mirror.reviewed === this.#step || !this.#worlds.physics.hasCollider(mirror.collider)) return;
    mirror.reviewed = this.#step;
    this.#follow(mirror);
    try {
      mirror.review(this.#everyone);
    } catch (cause) {
      this.#fail(mirror.collider, cause);
    }
  }

  #fail(collider: Collider, cause: unknown): void {
    this.#byCollider.get(collider)?.clear();
    if (!(cause instanceof SurefootError)) {
      this.#failures.unshift(cause);
      return;
    }
    const { x, y, z } = collider.translation();
    const name = nameOf(this.#worlds.physics.rapier, collider.shape);
    const place = [x, y, z].map((at) => +at.toFixed(2));
    const message = `Rapier's ${name} collider at (${place.join(", ")}) cannot be mirrored: ${cause.message}`;
    this.#failures.push(new SurefootError(message, { cause }));
  }
}

/** An error of the game's own comes first, and passes as it is. */
function report([first, ...others]: unknown[]): unknown {
  if (!(first instanceof SurefootError)) return first;
  const more = others.length > 0 ? `. Nor can ${others.length} more` : "";
  const advice = "To leave a collider out, return false for it from mirrorRapier's last argument";
  return new SurefootError(`${first.message}${more}. ${advice}`, { cause: first.cause });
}
