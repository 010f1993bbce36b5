import { expect, test } from "vitest";
import { init, World } from "../../lib/dynamics.ts";
import { World as CoreWorld } from "../../lib/index.ts";
import { expectNear, expectRefusal, play } from "./worlds.ts";

await init();

const CRATE = { type: "box", halfExtents: [0.5, 0.5, 0.5] };

function level(Kind, settings = {}) {
  const world = new Kind();
  world.addCollider({ shape: { type: "box", halfExtents: [50, 0.5, 50] }, position: [0, -0.5, 0] });
  const hero = world.addCharacter({ position: [0, 0.005, 0], ...settings });
  hero.setInput({ velocity: [4, 0, 0] });
  return { world, hero };
}

test.each(["sweep", "separation", "rigid-body"])("%s pushes a crate, and a snapshot replays that", (mover) => {
  const { world, hero } = level(World, { mover });
  const crate = world.addCollider({ shape: CRATE, position: [1.5, 0.5, 0], mass: 10 });
  play(world, 1);
  const saved = world.snapshot();
  play(world, 1);
  const hash = world.hash();
  expect(hero.position[0]).toBeGreaterThan(7);
  expectNear(world.colliderPose(crate, 1).position, [hero.position[0] + 0.805, 0.5, 0], 0.05);
  world.restore(saved);
  play(world, 1);
  expect(world.hash()).toBe(hash);
});

test("a hinge holds a prop up", () => {
  const { world } = level(World);
  const wheel = world.addCollider({ shape: CRATE, position: [0, 5, 0], mass: 10, hinge: [0, 0, 1] });
  play(world, 1);
  expectNear(world.colliderPose(wheel, 1).position, [0, 5, 0], 0.002);
});

test("the two builds agree on a world without rigid bodies, and the core names the import for one with", () => {
  const [core, full] = [level(CoreWorld), level(World)];
  play(core.world, 1);
  play(full.world, 1);
  expect(full.world.hash()).toBe(core.world.hash());
  full.world.addCollider({ shape: CRATE, position: [0, 5, 0], mass: 10 });
  expectRefusal(() => core.world.restore(full.world.snapshot()), /surefoot\/dynamics/);
  expectRefusal(() => core.hero.configure({ mover: "rigid-body" }), /surefoot\/dynamics/);
  expect(core.hero.settings.mover).toBe("sweep");
});
