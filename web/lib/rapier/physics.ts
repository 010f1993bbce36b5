// The game's Rapier world, and the colliders that a bridge keeps in it.
// Only Rapier's types are imported, and no public declaration names them: they differ between its builds.

import type * as Rapier from "@dimforge/rapier3d-compat";

export type { Collider, RigidBody, Shape } from "@dimforge/rapier3d-compat";
export type Module = typeof Rapier;

/** Rapier has 16 groups, which are our first 16 layers. */
export const ALL_GROUPS = 0xffff;

/**
 * The force threshold of a bridge's own colliders, which no contact reaches. Unlike `userData` it survives a Rapier
 * snapshot, and so tells the copies in a restored world.
 */
const MARK = Math.fround(5.07e37);

/** The marked colliders that some bridge is using. */
const inUse = new WeakSet<Rapier.Collider>();

/** 1 along each axis on which a body may move, and 0 along those that are locked. */
export function freeAxes(body: Rapier.RigidBody): Rapier.Vector {
  const { x, y, z } = body.effectiveInvMass();
  return { x: Math.sign(x), y: Math.sign(y), z: Math.sign(z) };
}

export class Physics {
  readonly rapier: Module;
  readonly world: Rapier.World;
  // @react-three/rapier's world is a proxy, which makes a new world if it is touched after the old one was freed.
  readonly #bodies: Rapier.RigidBodySet;
  readonly #colliders: Rapier.ColliderSet;

  constructor(rapier: Module, world: Rapier.World) {
    this.rapier = rapier;
    this.world = world;
    this.#bodies = world.bodies;
    this.#colliders = world.colliders;
  }

  get freed(): boolean {
    return !this.#bodies.raw;
  }

  /** A call on a removed body or collider would trap in Rapier's wasm, and leave its world unusable. */
  hasBody(body: Rapier.RigidBody): boolean {
    return !this.freed && this.#bodies.get(body.handle) === body;
  }

  hasCollider(collider: Rapier.Collider): boolean {
    return !this.freed && this.#colliders.get(collider.handle) === collider;
  }

  /** Adds a collider that is never mirrored. */
  addOwn(desc: Rapier.ColliderDesc, body: Rapier.RigidBody): Rapier.Collider {
    const collider = this.world.createCollider(desc.setContactForceEventThreshold(MARK), body);
    inUse.add(collider);
    return collider;
  }

  isOwn(collider: Rapier.Collider): boolean {
    return collider.contactForceEventThreshold() === MARK;
  }

  /** Takes out the stand-ins and riders that came with a snapshot. A rider is a sensor on a body of the game's. */
  removeLeftovers(): void {
    for (const collider of this.#colliders.getAll()) {
      if (!this.hasCollider(collider) || !this.isOwn(collider) || inUse.has(collider)) continue;
      const body = collider.parent();
      if (body && !collider.isSensor()) this.world.removeRigidBody(body);
      else this.world.removeCollider(collider, true);
    }
  }

  /** Whether one of the game's colliders touches this one. */
  isTouched(collider: Rapier.Collider): boolean {
    const others: Rapier.Collider[] = [];
    this.world.contactPairsWith(collider, (other) => others.push(other));
    let touched = false;
    for (const other of others.filter((each) => each && this.hasCollider(each) && !this.isOwn(each))) {
      this.world.contactPair(collider, other, (manifold) => {
        touched ||= manifold.numSolverContacts() > 0;
      });
    }
    return touched;
  }

  hasJoints({ handle }: Rapier.RigidBody): boolean {
    let found = false;
    for (const joints of [this.world.impulseJoints, this.world.multibodyJoints]) {
      joints.forEachJointHandleAttachedToRigidBody(handle, () => {
        found = true;
      });
    }
    return found;
  }
}
