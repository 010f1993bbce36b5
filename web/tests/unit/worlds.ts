// Small worlds for the library's tests.

import { expect } from "vitest";
import { init, SurefootError, World } from "../../lib/index.ts";

await init();

export const DT = 1 / 60;

/** A world with a floor whose top is at y = 0, and a character standing on it. */
export function onFloor(settings = {}) {
  const world = new World();
  const floor = world.addCollider({ shape: { type: "box", halfExtents: [100, 0.5, 100] }, position: [0, -0.5, 0] });
  const hero = world.addCharacter({ position: [0, 0.05, 0], ...settings });
  play(world, 0.5);
  world.drainEvents();
  return { world, floor, hero };
}

export function play(world, seconds) {
  for (let tick = 0; tick < Math.round(seconds / DT); tick++) world.step(DT);
}

export function expectNear(actual, expected, tolerance = 1e-4) {
  expect(actual.length).toBe(expected.length);
  const error = Math.max(...Array.from(actual, (value: number, i) => Math.abs(value - expected[i])));
  expect(error, `${Array.from(actual)} should be ${expected}`).toBeLessThanOrEqual(tolerance);
}

export function expectRefusal(call, message) {
  expect(call).toThrow(SurefootError);
  expect(call).toThrow(message);
}
