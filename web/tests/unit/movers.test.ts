// The three movers, in the built-in scenarios that show them.

import { expect, test } from "vitest";
import { loadBuiltIn } from "../../scenarios/index.ts";
import { distance, feet, hold, loadSimulation, state } from "./files/simulation.ts";

const Simulation = await loadSimulation("sim-dynamics");

async function open(name) {
  const simulation = new Simulation();
  simulation.load(JSON.stringify(await loadBuiltIn(name)), false);
  return simulation;
}

test.each([
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
])("separation holds its place in tilt-world up to the slope limit, tilting by %i, %i", async (right, forward) => {
  const simulation = await open("tilt-world");
  simulation.setSetting("mover", '"separation"');
  hold(simulation, 10);
  const start = feet(simulation);
  for (let tick = 0; tick < 144; tick++) {
    simulation.tick(0, 0, 0, right, forward);
    const degrees = Math.hypot(...JSON.parse(simulation.readouts()).tiltDegrees);
    if (Math.abs(degrees - 45) > 1) expect(state(simulation).character.grounded).toBe(degrees < 45);
    if (degrees < 45) expect(distance(feet(simulation), start)).toBeLessThan(0.25);
  }
  expect(feet(simulation)[1]).toBeLessThan(start[1] - 0.5);
});

test.each([10, 25, 40])("separation keeps its speed and its floor with tilt-world at %i degrees", async (degrees) => {
  for (const way of [
    [0, 1],
    [0, -1],
    [1, 0],
  ]) {
    const simulation = await open("tilt-world");
    simulation.setSetting("mover", '"separation"');
    hold(simulation, 10);
    for (let tick = 0; tick < (degrees / 25) * 60; tick++) simulation.tick(0, 0, 0, 0, 1);
    hold(simulation, 15, way);
    const start = feet(simulation);
    for (let tick = 0; tick < 60; tick++) {
      hold(simulation, 1, way);
      expect(state(simulation).character.grounded).toBe(true);
    }
    expect(Math.abs(distance(feet(simulation), start) / 4 - 1)).toBeLessThan(0.02);
  }
});

test("compare's thin wall stops the movers that sweep", async () => {
  const simulation = await open("compare");
  simulation.startTrial(JSON.parse(simulation.info()).trials.indexOf("Thin wall at speed"));
  hold(simulation, 90);
  const stopped = JSON.parse(simulation.lanes()).map(({ mover }, lane) => {
    simulation.follow(lane);
    return [mover, feet(simulation)[2] > -12];
  });
  expect(Object.fromEntries(stopped)).toMatchObject({ sweep: true, "rigid-body": true });
});

test("a run through the crates and a flip of gravity seeks to the same states", async () => {
  const simulation = await open("crates");
  const hashes = [];
  for (let tick = 0; tick < 400; tick++) {
    if (tick === 250) simulation.act(0);
    hold(simulation, 1, [0, 1]);
    hashes.push(state(simulation).hash);
  }
  for (const tick of [333, 20, 400, 190]) {
    simulation.seek(tick, Infinity);
    expect(state(simulation).hash).toBe(hashes[tick - 1]);
  }
});
