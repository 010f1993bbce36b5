// Measures what it costs to keep up with a Rapier world of 1,000 crates, beside Rapier's own step.
// Run `npm run build lib`, then `node web/bench/rapier.mjs`.

import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { init, World } from "surefoot";
import { mirrorRapier } from "surefoot/rapier";

const require = createRequire(import.meta.url);
/** The last is the version that @react-three/rapier pins. */
const BUILDS = {
  compat: () => require("@dimforge/rapier3d-compat"),
  "simd-compat": () => require("@dimforge/rapier3d-simd-compat"),
  pinned: () => createRequire(require.resolve("@react-three/rapier"))("@dimforge/rapier3d-compat"),
};

const [CRATES, ROW, DT] = [1000, 32, 1 / 60];

/** Crates 2 m apart on a floor, and a character that walks up and down a lane among them. */
function yard(rapier, asleep) {
  const physics = new rapier.World({ x: 0, y: -9.81, z: 0 });
  physics.createCollider(rapier.ColliderDesc.cuboid(100, 0.5, 100).setTranslation(0, -0.5, 0));
  for (let index = 0; index < CRATES; index++) {
    const [x, z] = [index % ROW, Math.floor(index / ROW)].map((cell) => 2 * cell - ROW + 1);
    const body = physics.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(x, 0.5, z).setCanSleep(asleep));
    physics.createCollider(rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5).setMass(10), body);
  }
  const world = new World();
  const hero = world.addCharacter({ position: [-20, 0.005, 0] });
  let tick = 0;
  return { physics, world, steer: () => hero.setInput({ velocity: [tick++ % 1200 < 600 ? 4 : -4, 0, 0] }) };
}

/** Runs the jobs in turn, and gives the median time of each in microseconds. */
function times(jobs, steps) {
  const spent = jobs.map(() => new Float64Array(steps));
  for (let step = 0; step < steps; step++) {
    jobs.forEach((job, at) => {
      const start = performance.now();
      job();
      spent[at][step] = (performance.now() - start) * 1000;
    });
  }
  return spent.map((each) => each.sort()[steps >> 1]);
}

/** Rapier's own step is that of a twin world with no bridge. Keeping up includes the character's step. */
function measure(name, rapier, asleep) {
  const [{ physics, world, steer }, twin] = [yard(rapier, asleep), yard(rapier, asleep)];
  const start = performance.now();
  const bridge = mirrorRapier(world, rapier, physics);
  const mirroring = performance.now() - start;
  const keepUp = () => {
    bridge.update();
    world.step(DT);
  };
  const jobs = [() => twin.physics.step(), () => physics.step(), keepUp, steer];
  const steps = asleep ? 3600 : 120;
  times(jobs, steps);
  let awake = 0;
  physics.forEachActiveRigidBody(() => awake++);
  const [own, withCharacter, keepingUp] = times(jobs, steps);
  for (const each of [physics, twin.physics, world, twin.world]) each.free();
  const round = (value) => Number(value.toPrecision(2));
  return {
    Rapier: `${rapier.version()} ${name}`,
    awake,
    "mirroring, ms": round(mirroring),
    "its step, µs": round(own),
    "with the stand-in": round(withCharacter),
    "keeping up, µs": round(keepingUp),
    ratio: round(keepingUp / own),
  };
}

const [, script, name] = process.argv;
if (name) {
  const rapier = BUILDS[name]();
  await Promise.all([init(), rapier.init()]);
  console.log(JSON.stringify([true, false].map((asleep) => measure(name, rapier, asleep))));
} else {
  // A process for each, as a game has one build: code that has seen three is slower.
  const run = (build) => JSON.parse(execFileSync(process.execPath, [script, build], { stdio: "pipe" }));
  console.table(Object.keys(BUILDS).flatMap(run));
}
