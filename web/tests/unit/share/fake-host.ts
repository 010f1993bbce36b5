// The page's simulation in Node, with as much of a host as sharing reads.

import { needsDynamics } from "../../../scenarios/index.ts";
import { attachMesh, loadEngine } from "../files/simulation.ts";

export const engine = await loadEngine();
const dynamics = await loadEngine("sim-dynamics");

/** Opens what a link or a file holds, as the page does. */
export function open({ scene, recording, tick }) {
  const build = needsDynamics(scene.scenario) ? dynamics : engine;
  const simulation = new build.Simulation();
  for (const [name, mesh] of scene.meshes ?? []) attachMesh(build, simulation, name, mesh);
  simulation.load(JSON.stringify(scene.scenario), false);
  if (recording) simulation.loadRecording(recording);
  simulation.seek(tick ?? 0, Number.POSITIVE_INFINITY);
  return { engine: build, simulation, scene };
}

export function stateOf({ simulation }) {
  const { tick, hash, character } = JSON.parse(simulation.state());
  return { tick, hash, position: character.position };
}

/** Busy play on the keyboard: other keys four times a second, a jump in every second, and the mouse if asked for. */
export function play({ simulation }, seconds: number, { mouse = false } = {}) {
  for (let tick = 0; tick < 60 * seconds; tick++) {
    const keys = Math.imul(Math.floor((tick + 5 * Math.sin(tick / 40)) / 15) + 1, 2654435761) >>> 16;
    const jump = (tick % 61 === 0 ? 1 : 0) | (tick % 61 < 12 ? 2 : 0);
    if (mouse) simulation.look(0.02 * Math.sin(tick / 23) + 0.01 * Math.sin(tick / 7), 0.003 * Math.sin(tick / 31));
    simulation.tick((keys % 3) - 1, keys % 5 === 0 ? 0 : 1, jump | (keys & 4), 0, 0);
  }
}
