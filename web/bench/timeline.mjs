// Measures the playground's timeline in wasm: the size of a recording, the time of a seek, and memory over an hour.
// Run `node scripts/wasm.mjs sim --release`, then `node web/bench/timeline.mjs [SCENARIO...]`.

import { readFile } from "node:fs/promises";

const MINUTE = 3600;
const names = process.argv.length > 2 ? process.argv.slice(2) : ["gravity-flip", "obstacle-course", "stepping-stones"];
const folder = new URL("../wasm/sim/", import.meta.url);

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** Keys that change three times a second, and a view that never rests. */
function play(simulation, ticks) {
  let [right, forward, sweep] = [0, 0, 0];
  for (let tick = 0; tick < ticks; tick++) {
    const changes = random() < 0.05;
    if (changes) [right, forward] = [Math.floor(random() * 3) - 1, Math.floor(random() * 3) - 1];
    sweep = 0.95 * sweep + 0.024 * (random() - 0.5);
    simulation.look(sweep + 0.02 * (random() - 0.5), 0.04 * (random() - 0.5));
    simulation.tick(right, forward, changes && random() < 0.3 ? 3 : 0, 0, 0);
  }
}

/** The median and the longest of 500 seeks to random ticks, in milliseconds. */
function seekTimes(simulation) {
  const times = Array.from({ length: 500 }, () => {
    const start = performance.now();
    simulation.seek(random() * simulation.length, Infinity);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  simulation.seek(simulation.length, Infinity);
  return `${times[250].toFixed(1)} / ${times.at(-1).toFixed(1)}`;
}

const rows = {};
for (const name of names) {
  // A module of its own, because wasm memory never shrinks.
  const glue = await import(new URL(`surefoot.js?${name}`, folder));
  const { memory } = glue.initSync({ module: await readFile(new URL("surefoot_bg.wasm", folder)) });
  const megabytes = () => Math.round(memory.buffer.byteLength / 2 ** 20);
  const simulation = new glue.Simulation();
  simulation.load(await readFile(new URL(`../scenarios/built-in/${name}.1.json`, import.meta.url), "utf8"), false);
  play(simulation, MINUTE / 2);
  const row = { "bytes, 30 s": simulation.recording().length };
  for (const minutes of [10, 60, 120, 180]) {
    play(simulation, minutes * MINUTE - simulation.now);
    if (minutes <= 60) row[`seek ms, ${minutes} min`] = seekTimes(simulation);
    row[`MB, ${minutes} min`] = megabytes();
  }
  rows[name] = row;
  simulation.free();
}
console.table(rows);
