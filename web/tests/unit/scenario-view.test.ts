// Controls that depend on where the player looks.

import { expect, test } from "vitest";
import { loadBuiltIn } from "../../scenarios/index.ts";
import { distance, hold, loadSimulation } from "./files/simulation.ts";

const Simulation = await loadSimulation();

test.each([0, 40, 90, 180])(
  "the right arrow tips the board down to the right of a view turned %d°",
  async (degrees) => {
    const simulation = new Simulation();
    simulation.load(JSON.stringify(await loadBuiltIn("tilt-world")), false);
    const yaw = (degrees * Math.PI) / 180;
    simulation.look(yaw, 0);
    for (let tick = 0; tick < 30; tick++) simulation.tick(0, 0, 0, 1, 0);
    hold(simulation, 1);
    const [x, , z] = JSON.parse(simulation.solver()).groundNormal;
    const downhill = [x, z].map((part) => part / Math.hypot(x, z));
    expect(distance(downhill, [Math.cos(yaw), -Math.sin(yaw)])).toBeLessThan(0.03);
  },
);
