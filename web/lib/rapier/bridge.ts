// The bridge between a surefoot world and a game's Rapier world: its public face, and the order of a step.

import { invalid } from "../arguments.ts";
import { Character } from "../character.ts";
import type { SurfaceOptions } from "../colliders.ts";
import { exists } from "../effort.ts";
import { SurefootError } from "../error.ts";
import { BaseWorld } from "../world.ts";
import { Actor } from "./actor.ts";
import { type Choose, Mirrors } from "./mirrors.ts";
import { ALL_GROUPS, type Collider, type Module, Physics, type RigidBody } from "./physics.ts";

/** Gives each of Rapier's colliders its options, or `false` to leave it out. It is asked once for each. */
export type RapierOptions<RapierCollider> = (collider: RapierCollider) => SurfaceOptions | boolean | undefined;

export interface RapierBridge<RapierCollider = unknown, RapierBody = unknown> {
  /** Each of Rapier's colliders, by the id that hits, contacts, sensor events and `groundCollider` give. */
  readonly colliders: ReadonlyMap<number, RapierCollider>;
  /** Call it once after each of Rapier's steps, before a step of the same length of the surefoot world. */
  update(): void;
  /** The capsule that stands for a character in Rapier, to exclude from a query or to know in an event. */
  bodyOf(character: Character): RapierBody;
  /** Takes out of both worlds all that the bridge put there. */
  remove(): void;
}

/** Two step lengths that differ by less than this share are the same. */
const SAME_STEP = 0.01;

class Bridge implements RapierBridge<Collider, RigidBody> {
  readonly colliders = new Map<number, Collider>();
  readonly #world: BaseWorld;
  readonly #physics: Physics;
  readonly #mirrors: Mirrors;
  readonly #actors = new Map<Character, Actor>();
  /** The length of Rapier's last step, how many of ours there have been since, and the length of the last of those. */
  #timestep = 0;
  #steps = 0;
  #stepLength = 0;
  #removed = false;

  constructor(world: BaseWorld, physics: Physics, choose: Choose) {
    this.#world = world;
    this.#physics = physics;
    this.#mirrors = new Mirrors({ world, physics, colliders: this.colliders }, choose);
    world.afterStep.push(this.#afterStep);
  }

  readonly update = (): void => {
    this.#checkAlive();
    const dt = this.#physics.world.timestep;
    const expected = this.#timestep;
    const stepped = this.#stepLength;
    const mismatched = this.#steps === 1 && expected > 0 && Math.abs(stepped - expected) > SAME_STEP * expected;
    this.#timestep = dt;
    this.#steps = 0;
    this.mirror(dt);
    if (mismatched) {
      const [theirs, ours] = [expected, stepped].map((seconds) => +seconds.toPrecision(3));
      throw new SurefootError(
        `Rapier's timestep is ${theirs} s and the world's step was ${ours} s: they must be equal`,
      );
    }
  };

  readonly bodyOf = (character: Character): RigidBody => {
    this.#checkAlive();
    Character.worldOf(character);
    this.#countCharacters();
    const actor = this.#actors.get(character);
    if (!actor) throw invalid("character", "one of this world's");
    return actor.body;
  };

  readonly remove = (): void => {
    if (this.#removed) return;
    this.#removed = true;
    this.#world.afterStep.splice(this.#world.afterStep.indexOf(this.#afterStep), 1);
    for (const actor of this.#actors.values()) actor.remove();
    this.#actors.clear();
    if (!this.#world.freed) this.#mirrors.clear();
    this.colliders.clear();
  };

  /** Brings the copies up to date after a step of Rapier's. */
  mirror(dt: number): void {
    this.#countCharacters();
    let layers = 0;
    for (const actor of this.#actors.values()) {
      actor.refresh();
      layers |= actor.stance.layers;
    }
    this.#mirrors.begin(dt, layers || ALL_GROUPS);
    for (const actor of this.#actors.values()) actor.meetBodies(dt);
    this.#mirrors.end();
  }

  /** Characters act on Rapier's next step as they are after ours. From `update` they would be a step behind. */
  readonly #afterStep = (dt: number): void => {
    this.#stepLength = dt;
    // Without a step of Rapier's in between, impulses would pile up.
    if (!(dt > 0) || this.#steps++ > 0 || this.#physics.freed) return;
    for (const [character, actor] of this.#actors) if (exists(character)) actor.actOnBodies(dt);
  };

  #checkAlive(): void {
    if (this.#removed) throw new SurefootError("the bridge has been removed");
    if (this.#physics.freed) throw new SurefootError("the Rapier world has been freed");
  }

  #countCharacters(): void {
    const actors = this.#actors;
    const characters = this.#world.characters();
    for (const character of characters) {
      if (!actors.has(character)) actors.set(character, new Actor(character, this.#physics, this.#mirrors));
    }
    if (actors.size === characters.length) return;
    const present = new Set(characters);
    for (const [character, actor] of actors) {
      if (present.has(character)) continue;
      actor.remove();
      actors.delete(character);
    }
  }
}

/**
 * Gives `world` a copy of every collider in a Rapier world, and gives that a body for every character.
 * `rapier` is the module that made `physics`: any 3D build of Rapier.
 */
export function mirrorRapier<RapierCollider, RapierBody>(
  world: BaseWorld,
  rapier: { readonly ColliderDesc: unknown; readonly RigidBodyDesc: unknown },
  physics: { getCollider(handle: number): RapierCollider; getRigidBody(handle: number): RapierBody },
  options: RapierOptions<RapierCollider> = () => true,
): RapierBridge<RapierCollider, RapierBody> {
  const module = rapier as Module;
  const theirs = physics as unknown as Physics["world"];
  if (!(world instanceof BaseWorld)) throw invalid("world", "a World from surefoot");
  if (typeof module?.ColliderDesc?.cylinder !== "function")
    throw invalid("rapier", "a 3D build of Rapier, as imported");
  if (!module.RigidBody?.prototype.effectiveWorldInvInertia) throw invalid("rapier", "version 0.19 or later");
  if (typeof theirs?.forEachCollider !== "function") throw invalid("physics", "a World from Rapier");
  if (!theirs.bodies) throw new SurefootError("the Rapier world has been freed");
  if (!(theirs.bodies instanceof module.RigidBodySet)) throw invalid("rapier", "the build of Rapier that made physics");
  if (typeof options !== "function") throw invalid("options", "a function of a Rapier collider");

  const source = new Physics(module, theirs);
  source.removeLeftovers();
  // A body that the game has just placed has not yet brought its colliders along.
  theirs.propagateModifiedBodyPositionsToColliders();
  const bridge = new Bridge(world, source, options as Choose);
  try {
    bridge.mirror(theirs.timestep);
  } catch (error) {
    bridge.remove();
    throw error;
  }
  return bridge as RapierBridge as RapierBridge<RapierCollider, RapierBody>;
}
