// Shows that cost grows with the job: each operation is timed at one size and at ten times that size, in wasm.
// Run `npm run build core`, then `node web/bench/scaling.mjs [ENTRY]`. ENTRY is dist/lib/index.js unless given.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { init, World } = await import(pathToFileURL(resolve(process.argv[2] ?? "dist/lib/index.js")).href);
await init();

const MAX_RATIO = 15;
const RUNS = 7;
const DT = 1 / 60;

const box = (...halfExtents) => ({ type: "box", halfExtents });
const repeat = (count, work) => Array.from({ length: count }, (_, index) => work(index));

/** The place of one of `count` things in a square, 3 m apart. */
function place(index, count) {
  const side = Math.ceil(Math.sqrt(count));
  return [3 * (index % side), 0, 3 * Math.floor(index / side)];
}

function boxes(world, count, kinematic) {
  const shape = world.createShape(box(0.5, 0.2, 0.5));
  return repeat(count, (index) => world.addCollider({ shape, position: place(index, count), kinematic }));
}

/** Characters that walk side by side on a floor. */
function crowd(world, count) {
  world.addCollider({ shape: box(2000, 0.5, 2000), position: [0, -0.5, 0] });
  const characters = repeat(count, (index) => world.addCharacter({ position: place(index, count) }));
  for (const character of characters) character.setInput({ velocity: [1, 0, 0] });
  return characters;
}

/** Takes a world's first steps, which fill its caches, and gives the work of one more. */
function stepping(world) {
  repeat(5, () => world.step(DT));
  return () => world.step(DT);
}

/** Each fills a world for a size, and gives the work to time. That is done `times` times. */
const OPERATIONS = {
  "Teleport every kinematic collider": {
    size: 5000,
    prepare(world, count) {
      const ids = boxes(world, count, true);
      return () => ids.map((id, index) => world.teleportCollider(id, { position: place(count - 1 - index, count) }));
    },
  },
  "Restore that many kinematic colliders": {
    size: 5000,
    prepare(world, count) {
      boxes(world, count, true);
      const saved = world.snapshot();
      return () => world.restore(saved);
    },
  },
  "Remove every kinematic collider": {
    size: 5000,
    prepare(world, count) {
      const ids = boxes(world, count, true);
      return () => ids.map((id) => world.removeCollider(id));
    },
  },
  "Remove every fixed collider": {
    size: 5000,
    prepare(world, count) {
      const ids = boxes(world, count, false);
      return () => ids.map((id) => world.removeCollider(id));
    },
  },
  "Step a crowd": {
    size: 300,
    times: 40,
    prepare(world, count) {
      crowd(world, count);
      return stepping(world);
    },
  },
  "Step a crowd beside one character 20 m tall": {
    size: 300,
    times: 40,
    prepare(world, count) {
      crowd(world, count);
      world.addCharacter({ position: [-10, 0, 0], radius: 4, height: 20 });
      return stepping(world);
    },
  },
  "Step as many characters as gravity fields": {
    size: 100,
    times: 40,
    prepare(world, count) {
      for (const { position } of crowd(world, count)) {
        world.addField({ type: "zone", halfExtents: [1.4, 2, 1.4], direction: [0, -1, 0], position });
      }
      return stepping(world);
    },
  },
  "Step one character among others": {
    size: 1000,
    times: 3000,
    prepare(world, count) {
      const [hero] = crowd(world, count);
      hero.setInput({ velocity: [0, 0, -1] });
      world.step(DT);
      world.stepCharacter(hero, DT);
      return () => world.stepCharacter(hero, DT);
    },
  },
  "Snapshot a kinematic mesh of that many triangles": {
    size: 20_000,
    times: 3000,
    prepare(world, triangles) {
      const side = Math.round(Math.sqrt(triangles / 2)) + 1;
      const heights = Float32Array.from({ length: side * side }, (_, index) => Math.sin(index));
      world.addCollider({ shape: { type: "heightfield", heights }, kinematic: true });
      return () => world.snapshot();
    },
  },
};

/** Processor time in milliseconds. On a busy machine a clock would count the waits, which only long runs have. */
function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function timeOnce({ prepare, times = 1 }, size) {
  const world = new World();
  const work = prepare(world, size);
  const start = processorTime();
  repeat(times, work);
  const time = (processorTime() - start) / times;
  world.free();
  return time;
}

const rows = Object.entries(OPERATIONS).map(([name, operation]) => {
  // The two sizes take turns, and the least time of each counts: other work on the machine can only add to it.
  const runs = repeat(RUNS, () => [operation.size, 10 * operation.size].map((size) => timeOnce(operation, size)));
  const [small, large] = [0, 1].map((side) => Math.min(...runs.map((run) => run[side])));
  const round = (value) => Number(value.toPrecision(3));
  return { name, size: operation.size, ms: round(small), "ms at 10×": round(large), ratio: round(large / small) };
});
console.table(rows);
process.exitCode = rows.every(({ ratio }) => ratio <= MAX_RATIO) ? 0 : 1;
