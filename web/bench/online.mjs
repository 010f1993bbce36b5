// The bytes and the time that a networked game spends on each design, in wasm.
// Run `npm run build core`, then `node web/bench/online.mjs [ENTRY]`. ENTRY is dist/lib/index.js unless given.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { init, World } = await import(pathToFileURL(resolve(process.argv[2] ?? "dist/lib/index.js")).href);
await init();

const DT = 1 / 60;
const CROWDS = [10, 1000];
const REPLAYED = 10;
const ROUNDS = 4000;
/** The most that a reconciliation may cost in the larger crowd, over the smaller. */
const MAX_RATIO = 2;

const WARM = `reconcile, ${REPLAYED} ticks replayed`;
const COLD = `reconcile, ${REPLAYED + 1} ticks, first after a step`;
const AS_PREDICTED = "reconcile, as predicted";

const box = (...halfExtents) => ({ type: "box", halfExtents });
const median = (list) => list.sort((a, b) => a - b)[list.length >> 1];

/** A hero who walks in circles on a lift, and others who do so on the floor round it, 3 m apart. */
function game(others) {
  const world = new World();
  world.addCollider({ key: 0, shape: box(500, 0.5, 500), position: [0, -0.5, 0] });
  const lift = world.addCollider({ key: 1, shape: box(2, 0.2, 2), position: [-3, 0.2, 0], kinematic: true });
  const hero = world.addCharacter({ position: [-3, 0.4, 0] });
  const side = Math.ceil(Math.sqrt(others));
  for (let n = 0; n < others; n++) world.addCharacter({ position: [1 + 3 * (n % side), 0, 3 * Math.floor(n / side)] });
  const all = world.characters();
  function step(tick) {
    world.moveCollider(lift, { position: [-3, 0.7 - 0.5 * Math.cos(tick / 40), 0] });
    for (const character of all) character.setInput({ move: [0, 0.5], yaw: tick / 12 });
    world.step(DT);
  }
  return { world, hero, step };
}

/** Each round is a whole tick of a server and its client. */
function measurer(others) {
  const [server, client] = [game(others), game(others)];
  const prediction = client.world.predict(client.hero);
  const [states, times, sizes] = [[], {}, {}];
  function time(name, work) {
    const start = performance.now();
    const result = work();
    times[name] ??= [];
    times[name].push(1000 * (performance.now() - start));
    return result;
  }
  function round(tick) {
    // In every four ticks the server makes two surprises, of a millimetre a second.
    if (tick > 3 && tick % 4 < 2) server.hero.addVelocity([0, 0, 0.001]);
    time("world.step, with input", () => server.step(tick));
    states[tick] = time("hero.snapshot", () => server.hero.snapshot());
    sizes["hero.snapshot"] = Math.max(sizes["hero.snapshot"] ?? 0, states[tick].length);
    time("hero.restore", () => server.hero.restore(states[tick]));
    if (tick % 100 === 0) {
      const whole = time("world.snapshot", () => server.world.snapshot());
      time("world.restore", () => server.world.restore(whole));
      sizes["world.snapshot"] = whole.length;
    }
    client.step(tick);
    const heard = tick - REPLAYED;
    if (heard < 4 || heard % 4 === 0) return;
    // The world's step has just pushed the code and the hero out of the processor's caches. The second finds them there.
    const names = heard % 4 === 1 ? [COLD, WARM] : [AS_PREDICTED];
    names.forEach((name, index) => {
      const at = heard + 1 - names.length + index;
      const metres = time(name, () => prediction.reconcile(at, states[at]));
      if ((metres === null) !== (name === AS_PREDICTED)) throw new Error(`tick ${at} was not what is being timed`);
    });
  }
  return { round, times, sizes };
}

// The crowds take turns, so that other work on the machine slows both alike.
const measurers = CROWDS.map(measurer);
for (let first = 1; first <= ROUNDS; first += 50) {
  for (const { round } of measurers) for (let tick = first; tick < first + 50; tick++) round(tick);
}
const rows = {};
for (const name of Object.keys(measurers[0].times)) {
  const [few, many] = measurers.map(({ times }) => Number(median(times[name]).toPrecision(3)));
  const bytes = measurers.map(({ sizes }) => sizes[name]).filter(Boolean);
  rows[name] = {
    "µs, 10 others": few,
    "µs, 1,000": many,
    ratio: Number((many / few).toFixed(2)),
    bytes: bytes.join(", "),
  };
}
console.table(rows);
process.exitCode = rows[WARM].ratio <= MAX_RATIO ? 0 : 1;
