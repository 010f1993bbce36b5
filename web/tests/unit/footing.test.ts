import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { parseRig } from "../../lib/import.ts";
import { Rig, solveTwoBone } from "../../lib/index.ts";
import { listSamples } from "./files/samples.ts";
import { DT, expectNear, expectRefusal, onFloor, play } from "./worlds.ts";

const RISE = 0.17;
const RUN = 0.29;
const TREADS = 10;
const FIRST_RISER = 2;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
const heightOverStairs = ([x, y]) => y - RISE * Math.min(Math.max(Math.floor((x - FIRST_RISER) / RUN) + 1, 0), TREADS);

/** Up the stairs and down again. Lengths are in leg lengths. */
function climb(options) {
  const { world, hero } = onFloor();
  for (let tread = 0; tread < TREADS; tread++) {
    const position = [FIRST_RISER + RUN * tread + 5, RISE * (tread + 0.5), 0];
    world.addCollider({ shape: { type: "box", halfExtents: [5, RISE / 2, 3] }, position });
  }
  const footing = world.addFooting(hero, options);
  const worst = { gap: 0, inside: 0, planted: 0 };
  let feet = 0;
  for (const way of [1, -1]) {
    hero.setInput({ velocity: [1.2 * way, 0, 0] });
    for (let tick = 0; tick < 900 && (way > 0 ? hero.position[0] < 6.5 : hero.position[0] > 0.5); tick++) {
      world.step(DT);
      for (const { hip, knee, ankle, heel, toe, planted } of footing.legs) {
        const gap =
          Math.min(heightOverStairs(heel), heightOverStairs(toe)) / (distance(hip, knee) + distance(knee, ankle));
        worst.inside = Math.max(worst.inside, -gap);
        worst.gap = Math.max(worst.gap, planted ? gap : 0);
        worst.planted += Number(planted);
        feet++;
      }
    }
    expect(hero.position[1]).toBeCloseTo(way > 0 ? RISE * TREADS : 0, 1);
  }
  return { ...worst, planted: worst.planted / feet, rig: footing.rig };
}

function expectSureFooted(worst) {
  expect(worst.gap).toBeLessThan(0.02);
  expect(worst.inside).toBeLessThan(0.02);
  expect(worst.planted).toBeGreaterThan(0.5);
}

describe("footing", () => {
  test("the mannequin takes stairs, and misses them with its legs switched off", () => {
    expectSureFooted(climb());
    expect(climb({ stages: { legs: false, pelvis: false } }).gap).toBeGreaterThan(0.05);
  });

  test("the detail can change at any time, and feet are planted at every level but the lowest", () => {
    const { world, hero } = onFloor();
    const footing = world.addFooting(hero);
    expect(footing.detail).toBe("full");
    for (const detail of ["low", "medium", "low", "full"]) {
      footing.detail = detail;
      play(world, 1);
      expect([footing.detail, footing.legs[0].planted]).toEqual([detail, detail !== "low"]);
    }
    expectRefusal(() => (footing.detail = "high"), /detail must be "full", "medium" or "low"/);
    expect(footing.detail).toBe("full");
  });

  test("the pose, the local pose and the legs agree", () => {
    const { world, hero } = onFloor({ height: 1.2 });
    const footing = world.addFooting(hero);
    hero.setInput({ move: [0, 0.3] });
    play(world, 1);
    const { ankle } = footing.rig.legs[0];
    const out = new Float32Array(16 * footing.rig.jointCount);
    expect(footing.pose(1, out)).toBe(out);
    const inWorld = hero.pose(1).position.map((origin, axis) => origin + out[16 * ankle + 12 + axis]);
    expectNear(footing.legs[0].ankle, inWorld);
    expect(footing.placement.scale).toBeCloseTo(1.2 / 1.8, 5);
    expectNear(footing.localPose().subarray(10 * ankle, 10 * ankle + 3), [0, -0.43, 0]);
    expect(footing.playing.map(({ clip }) => clip)).toContain(footing.rig.roles.walk);
  });

  test("another engine's pose comes back standing on what is under each foot", () => {
    const { world, hero } = onFloor({ radius: 0.05 });
    world.addCollider({ shape: { type: "box", halfExtents: [0.5, 0.1, 1] }, position: [0.555, 0, 0] });
    const rig = new Rig();
    const animated = world.addFooting(onFloorOf(world), { rig }).localPose();
    const footing = world.addFooting(hero, { rig });
    rig.free();
    let pose = animated;
    for (let frame = 0; frame < 60; frame++) {
      const alpha = world.advance(1 / 90);
      pose = footing.correct(animated.slice(), [{ clip: rig.roles.idle, time: 0, weight: 1 }], 1 / 90, alpha);
    }
    expectNear([footing.legs[0].toe[1], footing.legs[1].toe[1]], [0, 0.1], 0.002);
    expectNear(pose, footing.localPose());
  });

  function onFloorOf(world) {
    return world.addCharacter({ position: [-20, 0, 0] });
  }

  test("stages are switched one at a time", () => {
    const { world, hero } = onFloor();
    const footing = world.addFooting(hero, { stages: { edges: false } });
    footing.configure({ soles: false });
    const off = Object.entries(footing.stages).filter(([, on]) => !on);
    expect(off.map(([name]) => name)).toEqual(["edges", "soles"]);
  });

  test("bad input is refused by name and leaves the footing as it was", () => {
    const { world, hero } = onFloor();
    const footing = world.addFooting(hero);
    const root = { parent: -1 };
    expectRefusal(() => world.addFooting(hero, { rig: { joints: [root] } }), /no chain has a hip, a knee and an ankle/);
    expectRefusal(
      () => world.addFooting(hero, { rig: { joints: [{ ...root, rotation: [1] }] } }),
      /joints\[0\]\.rotation/,
    );
    expectRefusal(() => world.addFooting(hero, { rig: { joints: [root], roles: { amble: 0 } } }), /amble/);
    expectRefusal(() => world.addFooting(hero, { stages: { legs: 1 } }), /stages\.legs/);
    expectRefusal(() => footing.pose(1, new Float32Array(3)), /out/);
    expectRefusal(() => footing.correct(footing.localPose().fill(Number.NaN), [], DT), /pose/);
    expectRefusal(() => footing.correct(footing.localPose(), [{ clip: 99, time: 0, weight: 1 }], DT), /clip/);
    expectRefusal(() => footing.correct(footing.localPose(), [], -1), /elapsed/);
    play(world, 0.1);
    expect(footing.legs.every(({ planted }) => planted)).toBe(true);
  });

  test("a footing ends when it is removed or replaced, or its character is", () => {
    const { world, hero } = onFloor();
    const first = world.addFooting(hero);
    const second = world.addFooting(hero);
    expectRefusal(() => first.legs, /removed/);
    world.removeFooting(second);
    expectRefusal(() => second.pelvis, /removed/);
    const third = world.addFooting(hero);
    world.removeCharacter(hero);
    expectRefusal(() => third.pose(), /removed/);
  });

  test("the two-bone solver is public", () => {
    const limb = { hip: [0, 1, 0], knee: [0, 0.5, 0], ankle: [0, 0, 0], target: [0, 0.2, 0], pole: [1, 0, 0] };
    expectNear(solveTwoBone(limb).knee, [0.3, 0.6, 0]);
    expectRefusal(() => solveTwoBone({ ...limb, target: undefined }), /target/);
  });
});

const samples = listSamples("rigs");

describe.skipIf(samples.length === 0)("sample rigs", () => {
  test.each(samples)("$name takes stairs with no set-up, and with no names either", async ({ path, unit }) => {
    const data = await parseRig(await readFile(path), { name: basename(path) });
    const walked = climb({ rig: data });
    expectSureFooted(walked);
    expectNear(walked.rig.forward, unit.includes("+X") ? [1, 0, 0] : [0, 0, 1]);
    const nameless = new Rig({ ...data, joints: data.joints.map((joint) => ({ ...joint, name: "" })) });
    expect(nameless.legs).toEqual(walked.rig.legs);
  });
});
