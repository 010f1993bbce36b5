// The playground's simulation, under Node.

import { readFile } from "node:fs/promises";

export async function loadEngine(build = "sim") {
  const folder = new URL(`../../../wasm/${build}/`, import.meta.url);
  const glue = await import(/* @vite-ignore */ new URL("surefoot.js", folder).href);
  glue.initSync({ module: await readFile(new URL("surefoot_bg.wasm", folder)) });
  return glue;
}

export const loadSimulation = async (build = "sim") => (await loadEngine(build)).Simulation;

/** Builds a mesh at once. */
export function attachMesh(engine, simulation, name, { positions, indices }) {
  const built = new engine.MeshJob(name, positions, indices).finish();
  simulation.attachMesh(name, built);
  built.free();
}

export function hold(simulation, ticks, [right, forward] = [0, 0]) {
  for (let tick = 0; tick < ticks; tick++) simulation.tick(right, forward, 0, 0, 0);
}

export const state = (simulation) => JSON.parse(simulation.state());

export const feet = (simulation) => state(simulation).character.position;

export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
