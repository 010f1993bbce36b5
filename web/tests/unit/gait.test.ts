// Gaits, holds and footsteps as JavaScript sees them, with the mannequin and with rigs as people download them.

import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { parseRig } from "../../lib/import.ts";
import { rigFiles } from "./files/samples.ts";
import { DT, onFloor } from "./worlds.ts";

const files = rigFiles();
const load = async (name) => parseRig(await readFile(files[name]), { name });
const steps = (world, count) => {
  for (let tick = 0; tick < count; tick++) world.step(DT);
};

/** Hangs from an edge at x = 1, y = 3. */
function expectToHang(rig) {
  const { world, hero } = onFloor();
  world.addCollider({ shape: { type: "box", halfExtents: [2, 1.5, 5] }, position: [3, 1.5, 0] });
  const footing = world.addFooting(hero, { rig });
  expect(footing.arms.map(({ holding }) => holding)).toEqual([false, false]);
  hero.configure({ ledgeHang: true });
  hero.teleport({ position: [0.65, 1.2, 0], facing: [1, 0, 0] });
  steps(world, 60);
  const [left, right] = footing.arms;
  for (const { shoulder, wrist, holding } of [left, right]) {
    expect(holding).toBe(true);
    expect(Math.hypot(wrist[0] - 1, wrist[1] - 3)).toBeLessThan(0.02);
    expect(shoulder[1]).toBeLessThan(wrist[1]);
  }
  expect(left.elbow[2]).toBeLessThan(right.elbow[2]);
}

test("the mannequin's hands hold a ledge", () => expectToHang());

test("steps that a rollback repeats give no footsteps again", () => {
  const [plain, repeated] = [false, true].map((rollsBack) => {
    const { world, hero } = onFloor();
    const footing = world.addFooting(hero);
    hero.setInput({ velocity: [3, 0, 0] });
    for (let frame = 0; frame < 20; frame++) {
      const saved = world.snapshot();
      steps(world, 8);
      if (!rollsBack) continue;
      world.restore(saved);
      steps(world, 8);
    }
    return footing.drainFootsteps();
  });
  expect(plain.length).toBeGreaterThan(4);
  expect(repeated).toEqual(plain);
});

describe.skipIf(Object.keys(files).length === 0)("sample rigs", () => {
  test.each(["gdquest-mannequiny.glb", "kaykit-knight.glb", "m2m-human.glb"])(
    "%s holds a ledge with no clip for it",
    async (name) => expectToHang(await load(name)),
    30_000,
  );

  test.each([
    ["kaykit-knight.glb", [0, 0, 0.5], "Walking_Backwards"],
    ["kaykit-knight.glb", [-4, 0, 0], "Running_Strafe_Left"],
    ["m2m-human.glb", [0, 0, 1], "Walk_Loop"],
  ])(
    "%s, facing -z at %j, plays %s",
    async (name, velocity, clip) => {
      const rig = await load(name);
      const { world, hero } = onFloor();
      const footing = world.addFooting(hero, { rig });
      hero.setInput({ velocity, face: [0, 0, -1] });
      steps(world, 60);
      const [strongest] = footing.playing.toSorted((a, b) => b.weight - a.weight);
      expect(rig.clips[strongest.clip].name).toBe(clip);
    },
    30_000,
  );
});
