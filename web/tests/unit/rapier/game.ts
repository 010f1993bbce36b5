// A small game with a Rapier world and a character, on each build of Rapier.

import { createRequire } from "node:module";
import plain from "@dimforge/rapier3d/rapier.js";
import compat from "@dimforge/rapier3d-compat";
import simd from "@dimforge/rapier3d-simd-compat";
import { Quaternion, Vector3 } from "three";
import { init, World } from "../../../lib/index.ts";
import { mirrorRapier } from "../../../lib/rapier.ts";

const require = createRequire(import.meta.url);
const pinned = createRequire(require.resolve("@react-three/rapier"))("@dimforge/rapier3d-compat");

await Promise.all([init(), compat.init(), simd.init(), pinned.init()]);

export const CURRENT = compat;
/** The current version, and the one that @react-three/rapier pins. Their solvers differ. */
export const VERSIONS = [compat, pinned].map((rapier) => [rapier.version(), rapier]);
export const BUILDS = [...VERSIONS, ["simd-compat", simd], ["without compat", plain]];

export const xyz = ([x, y, z]) => ({ x, y, z });
export const about = (axis, degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), (degrees * Math.PI) / 180);

/**
 * A floor whose top is at y = 0, and a character at the origin. All places are in the scene's own frame, which `turn`
 * turns together with gravity. `slope` tilts all but gravity, so that +x is uphill.
 */
export function game(
  rapier,
  { rate = 60, turn = new Quaternion(), slope = 0, floor = true, options, ...settings } = {},
) {
  const frame = turn.clone().multiply(about([0, 0, 1], slope));
  const toWorld = (vector) => new Vector3(...vector).applyQuaternion(frame);
  const toScene = (vector) =>
    (Array.isArray(vector) ? new Vector3(...vector) : new Vector3().copy(vector))
      .applyQuaternion(frame.clone().invert())
      .toArray();
  const physics = new rapier.World(new Vector3(0, -9.81, 0).applyQuaternion(turn));
  physics.timestep = 1 / rate;
  const world = new World({ gravity: { rotation: turn }, stepRate: rate });

  const add = (type, at, ...colliders) => {
    const desc = typeof type === "string" ? rapier.RigidBodyDesc[type]() : type;
    const body = physics.createRigidBody(desc.setTranslation(...toWorld(at)).setRotation(frame));
    for (const collider of colliders) physics.createCollider(collider, body);
    return body;
  };
  const cuboid = (...half) => rapier.ColliderDesc.cuboid(...half);
  const ground = floor && add("fixed", [0, -0.5, 0], cuboid(100, 0.5, 100));
  const bridge = mirrorRapier(world, rapier, physics, options);
  const hero = world.addCharacter({
    ...settings,
    position: toWorld(settings.position ?? [0, slope ? 0.06 : 0.005, 0]),
  });

  return {
    physics,
    world,
    bridge,
    hero,
    ground,
    add,
    cuboid,
    toWorld,
    toScene,
    crate: (at, mass, half = 0.5) => add("dynamic", at, cuboid(half, half, half).setMass(mass)),
    /** Where a body is, or without one the character. */
    at: (body) => toScene(body ? body.translation() : hero.position),
    /** How far a body has turned, in degrees. */
    tilt: (body) => (frame.angleTo(new Quaternion().copy(body.rotation())) * 180) / Math.PI,
    walk: (velocity) => hero.setInput({ velocity: new Vector3(...velocity).applyQuaternion(turn) }),
    hinge(body, anchor, axis) {
      const post = add(
        "fixed",
        toScene(body.translation()).map((value, at) => value + anchor[at]),
      );
      return [rapier.JointData.revolute(xyz(anchor), xyz(anchor), xyz(axis)), post, body, true];
    },
    /** Gives what `each` returns after every step. */
    play(seconds, each = () => {}) {
      return Array.from({ length: Math.round(seconds * rate) }, (_, tick) => {
        physics.step();
        bridge.update();
        world.step(1 / rate);
        return each((tick + 1) / rate);
      });
    },
  };
}

export const spread = (numbers) => Math.max(...numbers) - Math.min(...numbers);
export const speeds = (places, rate = 60) => places.slice(1).map((place, at) => (place - places[at]) * rate);
