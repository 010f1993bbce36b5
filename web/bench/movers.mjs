// Measures what a step costs with each mover, and with props, in wasm.
// Run `npm run build`, then `node web/bench/movers.mjs`.

import { init, World } from "surefoot/dynamics";

await init();

const SIDE = 201;
const heights = Float32Array.from({ length: SIDE * SIDE }, (_, index) => {
  const [x, z] = [index % SIDE, Math.floor(index / SIDE)];
  return Math.sin(x / 5) + Math.cos(z / 7);
});

/** The least time of a step over twenty short runs, in microseconds. Other work on the machine can only add to it. */
function stepTime(world, before = () => {}) {
  const times = Array.from({ length: 20 }, (_, run) => {
    before(run);
    const start = performance.now();
    for (let step = 0; step < 10; step++) world.step(1 / 60);
    return (performance.now() - start) * 100;
  });
  world.free();
  return Math.min(...times.slice(5));
}

function walkers(mover, count = 25) {
  const world = new World();
  world.addCollider({ shape: { type: "heightfield", heights, columns: SIDE, rows: SIDE, cell: [1, 1] } });
  for (let index = 0; index < count; index++) {
    const [x, z] = [Math.cos(index * 2.4), Math.sin(index * 2.4)];
    const hero = world.addCharacter({
      position: [x * 2 * index, 2.1, z * 2 * index],
      mover,
      collideWithCharacters: false,
    });
    hero.setInput({ velocity: [4 * z, 0, -4 * x] });
  }
  for (let step = 0; step < 120; step++) world.step(1 / 60);
  return stepTime(world) / count;
}

/** Twenty crates in a wall of five by four. Any change of gravity keeps them awake. */
function crates(awake) {
  const world = new World();
  world.addCollider({ shape: { type: "box", halfExtents: [20, 0.5, 20] }, position: [0, -0.5, 0] });
  const shape = world.createShape({ type: "box", halfExtents: [0.5, 0.5, 0.5] });
  for (let index = 0; index < 20; index++) {
    world.addCollider({ shape, position: [(index % 5) * 1.05, Math.floor(index / 5) + 0.5, 0], mass: 10 });
  }
  for (let step = 0; step < 180; step++) world.step(1 / 60);
  return stepTime(world, (run) => awake && world.setGravity({ strength: 9.8 + run / 1000 }));
}

const rows = Object.fromEntries(["sweep", "separation", "rigid-body"].map((mover) => [mover, walkers(mover)]));
Object.assign(rows, { "20 crates, awake": crates(true), "20 crates, asleep": crates(false) });
console.table(Object.entries(rows).map(([what, time]) => ({ what, "µs a step": Number(time.toPrecision(2)) })));
