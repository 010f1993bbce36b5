// What footing costs in wasm, beside one character-step of Jolt, on the referee's `level` scene.
// Usage: node web/bench/footing.mjs REFEREE [ENTRY]
// REFEREE is an installed copy of the referee, and ENTRY the built package (dist/lib/index.js).

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const CHARACTERS = 256;
const WARM_ROUNDS = 6;
const ROUNDS = 21;
const DETAILS = ["full", "medium", "low"];

const [referee, entry = "dist/lib/index.js"] = process.argv.slice(2);
if (!referee) throw new Error("usage: node web/bench/footing.mjs REFEREE [ENTRY]");
const load = (...path) => import(pathToFileURL(resolve(...path)).href);
const { loadController } = await load(referee, "adapters/index.mjs");
const { Crowd } = await load(referee, "lib/crowd.mjs");
const { fromFile, spawns } = await load(referee, "lib/levels.mjs");
const { median } = await load(referee, "lib/math.mjs");
const { World } = await load(entry);

// The referee reads this clock. Processor time keeps the figures meaningful on a busy machine.
performance.now = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};

const level = fromFile({ scale: 1 });
const homes = spawns(level, CHARACTERS, 1);
const [jolt, surefoot] = await Promise.all(
  ["jolt", "surefoot"].map((name) => loadController(name, { command: "speed", surefoot: resolve(entry) })),
);
const crowds = [new Crowd(jolt, level, homes, 1), new Crowd(surefoot, level, homes, 1)];

// The same crowd again for each level of detail, with a mannequin on every character that the referee adds.
const { addCharacter } = World.prototype;
for (const detail of DETAILS) {
  World.prototype.addCharacter = function (options) {
    const character = addCharacter.call(this, options);
    this.addFooting(character).detail = detail;
    return character;
  };
  crowds.push(new Crowd(surefoot, level, homes, 1));
}

const rounds = Array.from({ length: WARM_ROUNDS + ROUNDS }, () => crowds.map((crowd) => crowd.run(1))).slice(
  WARM_ROUNDS,
);
const typical = (measure) => median(rounds.map(measure)).toFixed(2);
console.log(
  `Microseconds a character-step, medians of ${ROUNDS} rounds with ${CHARACTERS} characters on ${level.name}`,
);
console.log(`Jolt                ${typical(([peer]) => peer)}`);
console.log(`surefoot            ${typical(([, plain]) => plain)}`);
for (const [index, detail] of DETAILS.entries()) {
  const added = ([, plain, ...footed]) => footed[index] - plain;
  const overJolt = typical((round) => added(round) / round[0]);
  console.log(`${`${detail} footing adds`.padEnd(20)}${typical(added)}, or ${overJolt} Jolt steps`);
}
