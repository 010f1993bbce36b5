// The spread of a step's time in wasm: players among obstacles, and a crowd that is put on one spot.
// Run `npm run build core`, then `node web/bench/steps.mjs [ENTRY]`. ENTRY is dist/lib/index.js unless given.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { init, World } = await import(pathToFileURL(resolve(process.argv[2] ?? "dist/lib/index.js")).href);
await init();

const DT = 1 / 60;
const PLAYERS = 256;
const STEPS = 10_000;
const WARM_UP = 600;
const RUNS = 3;
const HEAP = 1000;
/** The worst step of a heap may take this many times as long as that of the same crowd, spread out. */
const MAX_HEAP_RATIO = 10;

const SETTINGS = {
  "At speed at once, passing through each other": {
    acceleration: Number.POSITIVE_INFINITY,
    airAcceleration: Number.POSITIVE_INFINITY,
    collideWithCharacters: false,
  },
  "Default settings": {},
};

const box = (...halfExtents) => ({ type: "box", halfExtents });
const repeat = (count, work) => Array.from({ length: count }, (_, index) => work(index));
const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))];

/** Numbers from 0 to 1, the same in every run. */
function seeded() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Milliseconds. */
function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function worldWithFloor() {
  const world = new World();
  world.addCollider({ shape: box(60, 0.5, 60), position: [0, -0.5, 0] });
  return world;
}

/** Times each step of players who steer and jump among turned blocks, from a kerb's height to a wall's. */
function play(settings) {
  const [world, random] = [worldWithFloor(), seeded()];
  const players = repeat(PLAYERS, (index) => {
    const [x, z, yaw] = [5 * (index % 16) - 40, 5 * (index >> 4) - 40, random() * Math.PI];
    const shape = box(0.3 + random(), 0.1 + 2 * random() ** 2, 0.3 + random());
    world.addCollider({ shape, position: [x, 0, z], rotation: [0, Math.sin(yaw), 0, Math.cos(yaw)] });
    return { character: world.addCharacter({ ...settings, position: [x + 2.5, 0, z + 2.5] }), yaw: 2 * yaw, turn: 0 };
  });
  const inputs = players.map(() => ({ velocity: [0, 0, 0], jump: false }));
  const step = () => {
    const positions = world.positions();
    players.forEach((player, index) => {
      const [x, , z] = positions.subarray(3 * index);
      if (random() < DT) player.turn = 3 * random() - 1.5;
      player.yaw = Math.hypot(x, z) > 50 ? Math.atan2(-z, -x) : player.yaw + player.turn * DT;
      inputs[index].velocity = [4.5 * Math.cos(player.yaw), 0, 4.5 * Math.sin(player.yaw)];
      inputs[index].jump = random() < DT / 4;
    });
    const time = timed(() => {
      for (let index = 0; index < PLAYERS; index++) players[index].character.setInput(inputs[index]);
      world.step(DT);
    });
    world.drainEvents();
    return time;
  };
  const times = repeat(WARM_UP + STEPS, step).slice(WARM_UP);
  world.free();
  return times;
}

/** Times the first steps of a crowd that is put down this far apart. */
function putDown(spacing) {
  const world = worldWithFloor();
  repeat(HEAP, (index) => world.addCharacter({ position: [spacing * (index % 32), 0, spacing * (index >> 5)] }));
  const times = repeat(300, () => timed(() => world.step(DT)));
  world.free();
  return times;
}

/** Every run makes the same steps, so the least time of each leaves out what else the machine was doing. */
function leastOfRuns(run) {
  const runs = repeat(RUNS, run);
  return runs[0].map((_, step) => Math.min(...runs.map((times) => times[step])));
}

console.log(`Milliseconds for a step of ${PLAYERS} players, with their input`);
for (const [name, settings] of Object.entries(SETTINGS)) {
  const times = leastOfRuns(() => play(settings));
  const [median, tail] = [0.5, 0.999].map((share) => quantile(times, share).toFixed(3));
  console.log(`${name}: median ${median}, 99.9th percentile ${tail}`);
}

const [heap, spread] = [0, 1].map((spacing) => leastOfRuns(() => putDown(spacing)));
const ratio = Math.max(...heap) / Math.max(...spread);
console.log(`${HEAP} characters on one spot: first step ${heap[0].toFixed(1)}, worst ${Math.max(...heap).toFixed(1)}`);
console.log(`That is ${ratio.toFixed(1)} times the worst step of as many a metre apart`);
process.exitCode = ratio > MAX_HEAP_RATIO ? 1 : 0;
