import { describe, expect, test } from "vitest";
import { World } from "../../../lib/index.ts";
import { mirrorRapier } from "../../../lib/rapier.ts";
import { expectRefusal } from "../worlds.ts";
import { about, CURRENT, game, spread, VERSIONS, xyz } from "./game.ts";

/** Seeded, from -1 to 1. */
function random(seed = 1) {
  return () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 1073741823.5 - 1;
  };
}

const floats = (count, seed) => Float32Array.from({ length: count }, random(seed * 7919));
const corners = [xyz([-1, 0, -1]), xyz([1, 0.2, -0.5]), xyz([0, 0.5, 1])];

/** Each shape, and how far its copy's surface may be from Rapier's: facets are 1 mm off, and 2% of a border more. */
const SHAPES = {
  ball: [({ ColliderDesc }) => ColliderDesc.ball(0.8)],
  cuboid: [({ ColliderDesc }) => ColliderDesc.cuboid(0.3, 0.6, 0.9)],
  "flat cuboid": [({ ColliderDesc }) => ColliderDesc.cuboid(1, 1, 0)],
  capsule: [({ ColliderDesc }) => ColliderDesc.capsule(0.6, 0.4)],
  cylinder: [({ ColliderDesc }) => ColliderDesc.cylinder(0.4, 0.9), 0.002],
  cone: [({ ColliderDesc }) => ColliderDesc.cone(0.9, 0.7), 0.002],
  hull: [({ ColliderDesc }) => ColliderDesc.convexHull(floats(60, 1))],
  triangle: [({ ColliderDesc }) => ColliderDesc.triangle(...corners)],
  "round cuboid": [({ ColliderDesc }) => ColliderDesc.roundCuboid(0.3, 0.5, 0.7, 0.2), 0.006],
  "round cylinder": [({ ColliderDesc }) => ColliderDesc.roundCylinder(0.4, 0.6, 0.2), 0.006],
  "round cone": [({ ColliderDesc }) => ColliderDesc.roundCone(0.6, 0.6, 0.2), 0.006],
  "round hull": [({ ColliderDesc }) => ColliderDesc.roundConvexHull(floats(60, 2), 0.2), 0.006],
  "round triangle": [({ ColliderDesc }) => ColliderDesc.roundTriangle(...corners, 0.2), 0.006],
  trimesh: [({ ColliderDesc }) => ColliderDesc.trimesh(floats(18, 3), Uint32Array.of(0, 1, 2, 3, 4, 5, 0, 2, 4))],
  heightfield: [({ ColliderDesc }) => ColliderDesc.heightfield(3, 5, floats(24, 4), xyz([3, 0.4, 2]))],
  "half-space": [({ ColliderDesc, HalfSpace }) => new ColliderDesc(new HalfSpace(xyz([0.6, 0.8, 0]))), 0.002],
  voxels: [
    ({ ColliderDesc }) => ColliderDesc.voxels(Int32Array.of(0, 0, 0, -1, 0, 0, -1, -1, 1), xyz([0.5, 0.7, 0.4])),
  ],
  "voxels from points": [({ ColliderDesc }) => ColliderDesc.voxels(floats(30, 5), xyz([0.5, 0.7, 0.4]))],
  compound: [
    ({ ColliderDesc, Ball, Cuboid }) =>
      ColliderDesc.compound?.(
        [new Ball(0.4), new Cuboid(0.2, 0.5, 0.7)],
        [xyz([0.6, 0, 0]), xyz([-0.4, 0.2, 0])],
        [about([1, 0, 0], 0), about([1, 1, 0], 40)],
      ),
  ],
};

/** Where rays meet our copy is on Rapier's surface, and where they meet Rapier's is on ours. */
function expectSameSurface(rapier, world, collider, tolerance) {
  const [next, centre] = [random(), collider.translation()];
  let hits = 0;
  for (let ray = 0; ray < 100; ray++) {
    const way = [next(), next(), next()];
    const direction = way.map((part) => part / Math.hypot(...way));
    const origin = [centre.x, centre.y, centre.z].map((part, at) => part + 0.6 * next() - 5 * direction[at]);
    const theirs = collider.castRay(new rapier.Ray(xyz(origin), xyz(direction)), 10, true);
    const ours = world.castRay({ origin, direction, maxDistance: 10 });
    if (ours?.distance > 0) {
      // Rapier's nearest point is poor from inside a round shape.
      const outside = ours.point.map((part, at) => part + 0.01 * ours.surfaceNormal[at]);
      const { x, y, z } = collider.projectPoint(xyz(outside), true).point;
      expect(Math.hypot(x - ours.point[0], y - ours.point[1], z - ours.point[2])).toBeLessThan(tolerance + 0.01);
      expect(Math.hypot(x - outside[0], y - outside[1], z - outside[2])).toBeLessThan(tolerance + 0.01);
    }
    if (!(theirs > 0)) continue;
    hits++;
    // An overlap must be 1 mm deep.
    const position = origin.map((part, at) => part + theirs * direction[at]);
    expect(world.overlap({ shape: { type: "sphere", radius: tolerance + 0.002 }, position })).not.toEqual([]);
  }
  expect(hits).toBeGreaterThan(12);
}

describe.each(VERSIONS)("Rapier %s", (_, rapier) => {
  for (const [name, [make, tolerance = 0.001]] of Object.entries(SHAPES)) {
    // Only the current version has compounds.
    test.skipIf(!make(rapier))(`a ${name} has the same surface, on a turned body and from a snapshot`, () => {
      const physics = new rapier.World(xyz([0, 0, 0]));
      const desc = rapier.RigidBodyDesc.fixed()
        .setTranslation(3, 2, 1)
        .setRotation(about([1, 2, 3], 50));
      const shape = make(rapier)
        .setTranslation(0.5, 0, -1)
        .setRotation(about([0, 1, 1], 20));
      const { handle } = physics.createCollider(shape, physics.createRigidBody(desc));
      for (const source of [physics, rapier.World.restoreSnapshot(physics.takeSnapshot())]) {
        const world = new World();
        if (name === "round cone" && !source.getCollider(handle).shape.radius) {
          expectRefusal(() => mirrorRapier(world, rapier, source), /RoundCone .* Rapier does not tell its size/);
          continue;
        }
        const { colliders } = mirrorRapier(world, rapier, source);
        expect(new Set(colliders.values())).toEqual(new Set([source.getCollider(handle)]));
        expectSameSurface(rapier, world, source.getCollider(handle), tolerance);
      }
    });
  }

  test.each([
    ["segment", () => rapier.ColliderDesc.segment(xyz([2, 1, -1]), xyz([2, 1, 1]))],
    ["polyline", () => rapier.ColliderDesc.polyline(Float32Array.of(2, 1, -3, 2, 1, -1, 2, 1, 1))],
    [
      "polyline with indices",
      () => rapier.ColliderDesc.polyline(Float32Array.of(2, 1, -1, 1, 1, 0, 2, 1, 1), Uint32Array.of(0, 2)),
    ],
  ])("a %s is a rail that stops a character", (_, make) => {
    const { physics, walk, play, at } = game(rapier);
    physics.createCollider(make());
    walk([4, 0, 0]);
    play(1);
    expect(at()[0]).toBeCloseTo(2 - 0.305, 2);
  });

  test("a character walks evenly over a tilted half-space, far from its origin", () => {
    const { add, walk, play, at, hero } = game(rapier, { floor: false, slope: 20, turn: about([1, 2, 3], 70) });
    add("fixed", [-300, 0, 200], new rapier.ColliderDesc(new rapier.HalfSpace(xyz([0, 1, 0]))));
    play(0.5);
    walk([3, 0, 2]);
    expect(spread(play(2, () => (hero.grounded ? at()[1] : Number.NaN)))).toBeLessThan(0.002);
    expect(at()[0]).toBeGreaterThan(5);
  });
});

describe("a shape that cannot be mirrored", () => {
  const { ColliderDesc, SoftBodyDesc } = CURRENT;

  test("is named, and nothing is left in either world", () => {
    const [world, physics] = [new World(), new CURRENT.World(xyz([0, 0, 0]))];
    world.addCharacter();
    physics.createCollider(ColliderDesc.cuboid(1, 1, 1));
    physics.createCollider(ColliderDesc.ball(0).setTranslation(1, 2.5, 3));
    expectRefusal(
      () => mirrorRapier(world, CURRENT, physics),
      /Ball collider at \(1, 2.5, 3\) cannot be mirrored: radius/,
    );
    expect(world.overlap({ shape: { type: "sphere", radius: 9 } })).toEqual([]);
    expect([physics.bodies.len(), physics.colliders.len()]).toEqual([0, 2]);
    expect(mirrorRapier(world, CURRENT, physics, (collider) => collider.shape.radius !== 0).colliders.size).toBe(1);
  });

  test("may be a soft body", () => {
    const [world, physics] = [new World(), new CURRENT.World(xyz([0, 0, 0]))];
    physics.createSoftBody(SoftBodyDesc.cloth(xyz([0, 1, 0]), xyz([0.2, 0, 0]), xyz([0, 0, 0.2]), 4, 4));
    expectRefusal(() => mirrorRapier(world, CURRENT, physics), "it belongs to a soft body");
    expect(mirrorRapier(world, CURRENT, physics, (collider) => collider.softBody() === null).colliders.size).toBe(0);
  });

  test("is named once when it comes later, and holds up no other", () => {
    const { physics, bridge, crate, play } = game(CURRENT);
    const ball = physics.createCollider(ColliderDesc.ball(0));
    crate([5, 0.5, 0], 10);
    expect(bridge.update).toThrow("Rapier's Ball collider");
    play(0.1);
    expect(bridge.colliders.size).toBe(2);
    ball.setRadius(0.1);
    play(0.1);
    expect([...bridge.colliders.values()]).toContain(ball);
  });
});
