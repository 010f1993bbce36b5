import { describe, expect, test } from "vitest";
import { expectNear } from "../worlds.ts";
import { about, BUILDS, game, speeds, spread, VERSIONS, xyz } from "./game.ts";

const ASKEW = about([1, 2, 3], 110);
/** From a character's axis to what it touches: its radius and its skin. */
const REACH = 0.305;

const CORNERS = Array.from({ length: 8 }, (_, bits) => [bits & 1, (bits >> 1) & 1, bits >> 2]).flat();
const FACES = [
  0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
];
/** Other ways to make a 1 m crate. */
const SHAPES = {
  trimesh: (desc) =>
    desc.trimesh(
      Float32Array.from(CORNERS, (at) => at - 0.5),
      Uint32Array.from(FACES),
    ),
  voxels: (desc) =>
    desc.voxels(
      Int32Array.from(CORNERS, (at) => at - 1),
      xyz([0.5, 0.5, 0.5]),
    ),
  skinned: (desc) => desc.cuboid(0.48, 0.48, 0.48).setContactSkin(0.02),
};

/** Pushes a body along +x, and gives its speed and the character's at each step once they are under way. */
function push(rapier, { mass = 10, speed = 4, half = 0.5, aside = 0, shape = "cuboid", warmUp = 1.5, ...options }) {
  const scene = game(rapier, options);
  const desc = SHAPES[shape]?.(rapier.ColliderDesc) ?? rapier.ColliderDesc[shape](half, half, half);
  const body = scene.add("dynamic", [1.3, half, aside], desc.setMass(mass));
  scene.play(0.2);
  scene.walk([speed, 0, 0]);
  scene.play(warmUp);
  const places = scene.play(2, () => [scene.at(body)[0], scene.at()[0]]);
  const paces = [0, 1].flatMap((which) =>
    speeds(
      places.map((pair) => pair[which]),
      options.rate,
    ),
  );
  return { ...scene, body, paces };
}

/** A plank of 6 m, whose middle is 0.6 m up. Its ends reach the floor at 10.2°. */
function seesaw(rapier, { mass = 30, pivot = "createImpulseJoint", ...options } = {}) {
  const scene = game(rapier, { position: [2, 0.7, 0], ...options });
  const plank = scene.add("dynamic", [0, 0.6, 0], scene.cuboid(3, 0.07, 0.8).setMass(mass));
  if (pivot === "locked") plank.lockTranslations(true, true);
  else scene.physics[pivot](...scene.hinge(plank, [0, 0, 0], [0, 0, 1]));
  /** How high its +x end is over its middle. */
  const end = () => scene.toScene(scene.toWorld([0, 0, 0]).setX(3).applyQuaternion(plank.rotation()))[1];
  return { ...scene, plank, end };
}

function throwAt(rapier, { mass = 1, speed = 10, restitution = 0, from = 1.55, rate }) {
  const scene = game(rapier, { rate });
  scene.play(0.1);
  const box = scene.add("dynamic", [from, 1, 0], scene.cuboid(0.2, 0.2, 0.2).setMass(mass).setRestitution(restitution));
  box.setGravityScale(0, true);
  box.setLinvel(xyz([-speed, 0, 0]), true);
  scene.play(1);
  return { ...scene, box };
}

describe.each(BUILDS)("Rapier %s", (_, rapier) => {
  test("a character pushes a 10 kg crate at its walking speed", () => {
    const { paces, body, tilt } = push(rapier, {});
    expectNear(
      paces,
      paces.map(() => 4),
      0.04,
    );
    expect(tilt(body)).toBeLessThan(1);
  });

  test("it cannot move a 2,000 kg one, and stands still against it", () => {
    const { at, body } = push(rapier, { mass: 2000 });
    expectNear(at(body), [1.3, 0.5, 0], 0.002);
    expectNear(at(), [0.8 - REACH, 0.005, 0], 0.002);
  });

  test("it tips a seesaw, and tips it back by walking across", () => {
    const { play, walk, end, hero } = seesaw(rapier);
    play(1.5);
    expect(end()).toBeCloseTo(-0.53, 1);
    walk([-2, 0, 0]);
    expect(play(2, () => hero.grounded)).not.toContain(false);
    walk([0, 0, 0]);
    play(1);
    expect(end()).toBeCloseTo(0.53, 1);
  });

  test("it stands on a crate for 10 s without shaking, and lets it sleep", () => {
    const { crate, play, at } = game(rapier, { position: [0, 1.05, 0] });
    const body = crate([0, 0.5, 0], 10);
    play(0.5);
    const places = play(10, () => at());
    for (const axis of [0, 1, 2]) expect(spread(places.map((place) => place[axis]))).toBeLessThan(5e-4);
    expectNear(at(), [0, 1.005, 0], 0.003);
    expect(body.isSleeping()).toBe(true);
  });

  test("a thrown 1 kg box stops at it, and does not shove it", () => {
    const { at, box } = throwAt(rapier, {});
    expectNear(at(), [0, 0.005, 0], 0.005);
    expect(at(box)[0]).toBeGreaterThan(0.2 + REACH - 0.02);
  });
});

describe.each(VERSIONS)("pushing in Rapier %s", (_, rapier) => {
  test.each([
    { mass: 0.1 },
    { mass: 100, speed: 1 },
    { mass: 500, speed: 1, pushForce: 4000 },
    { speed: 0.5 },
    { speed: 8, warmUp: 2.5 },
    { rate: 20 },
    { rate: 144 },
    { half: 0.2 },
    { aside: 0.4 },
    { shape: "ball" },
    { shape: "cylinder" },
    { shape: "trimesh" },
    { shape: "voxels" },
    { shape: "skinned" },
    { slope: 20 },
    { slope: -15 },
    { turn: ASKEW },
    { radius: 0.15, height: 0.6, stepHeight: 0.1 },
  ])("is steady with %j", (options) => {
    const { paces } = push(rapier, options);
    const speed = options.speed ?? 4;
    expectNear(
      paces,
      paces.map(() => speed),
      0.025 * speed,
    );
  });

  test.each([{ mass: 140 }, { pushForce: 0 }, { pushForce: 20 }, { mass: 110, slope: 15 }])(
    "friction that is over the push force holds a crate, with %j",
    (options) => {
      const { paces } = push(rapier, options);
      expectNear(
        paces,
        paces.map(() => 0),
        0.02,
      );
    },
  );

  test("two characters move a crate that is too heavy for one", () => {
    const { world, add, cuboid, play, at } = game(rapier, { position: [0, 0.005, 0.4] });
    world.addCharacter({ position: [0, 0.005, -0.4] });
    const body = add("dynamic", [1, 0.5, 0], cuboid(0.5, 0.5, 1).setMass(200));
    world.setVelocities([1, 0, 0, 1, 0, 0]);
    play(2);
    const paces = speeds(play(0.5, () => at(body)[0]));
    expectNear(
      paces,
      paces.map(() => 1),
      0.025,
    );
  });

  test("a row of crates moves as one, and stops at a wall", () => {
    const { add, cuboid, crate, walk, play, at, world } = game(rapier);
    add("fixed", [8.5, 2, 0], cuboid(0.5, 2, 5));
    const crates = [1, 2.2, 3.4].map((x) => crate([x, 0.5, 0], 10));
    walk([4, 0, 0]);
    play(3);
    for (const [place, body] of crates.entries()) expectNear(at(body).slice(0, 2), [5.5 + place, 0.5], 0.03);
    expect(at()[0]).toBeCloseTo(5 - REACH, 1);
    expect(world.drainEvents().filter(({ type }) => type === "crushed")).toEqual([]);
  });

  test.each(["createImpulseJoint", "createMultibodyJoint"])("a door from %s opens, and hardly slows it", (joint) => {
    const { physics, add, cuboid, hinge, walk, play, at, tilt } = game(rapier);
    const door = add("dynamic", [2, 1.05, 0], cuboid(0.04, 1, 0.6).setMass(20));
    physics[joint](...hinge(door, [0, 0, -0.6], [0, 1, 0]));
    walk([2, 0, 0]);
    play(1.6);
    expect(tilt(door)).toBeGreaterThan(60);
    expect(at()[0]).toBeGreaterThan(3);
  });

  test("it kicks a football along, and steps over a light pallet without moving it", () => {
    const { add, cuboid, walk, play, at } = game(rapier);
    const pallet = add("dynamic", [2, 0.1, 0], cuboid(0.6, 0.1, 0.6).setMass(0.3));
    const ball = add("dynamic", [4, 0.11, 0], rapier.ColliderDesc.ball(0.11).setMass(0.4));
    walk([4, 0, 0]);
    play(2);
    expectNear(at(pallet), [2, 0.1, 0], 0.005);
    expect(at()[0]).toBeGreaterThan(7.4);
    expect(at(ball)[0]).toBeGreaterThan(at()[0]);
    expect(pallet.mass()).toBeCloseTo(0.3, 5);
  });

  test("it pushes a crate on a moving deck as it does on the ground", () => {
    const { add, cuboid, crate, walk, play, at } = game(rapier, { position: [0, 1.005, 0] });
    const deck = add("kinematicVelocityBased", [0, 0.75, 0], cuboid(20, 0.25, 20));
    const body = crate([1, 1.5, 0], 10);
    play(0.2);
    for (const moving of [deck, body]) moving.setLinvel(xyz([-5, 0, 10]), true);
    play(0.2);
    walk([2, 0, 0]);
    play(1);
    const paces = speeds(play(1, () => at(body)[0] - at(deck)[0]));
    expectNear(
      paces,
      paces.map(() => 2),
      0.05,
    );
  });
});

describe.each(VERSIONS)("weight in Rapier %s", (_, rapier) => {
  test.each([
    { mass: 0.5 },
    { mass: 300 },
    { pivot: "locked" },
    { pivot: "createMultibodyJoint" },
    { rate: 30 },
    { turn: ASKEW },
  ])("tips a seesaw with %j about its pivot", (options) => {
    const { play, end, at, plank } = seesaw(rapier, options);
    expect(Math.min(...play(1.5, end))).toBeLessThan(-0.5);
    expectNear(at(plank), [0, 0.6, 0], 0.01);
  });

  test.each([
    [70, {}, -1],
    [90, {}, 1],
    [140, { gravityScale: 2 }, -1],
    [50, { gravityScale: 0.5 }, 1],
    [70, { pivot: "locked" }, -1],
    [90, { pivot: "locked" }, 1],
  ])("is weighed against %d kg with %j", (mass, options, sign) => {
    const { play, end, crate } = seesaw(rapier, { position: [2, 0.675, 0], ...options });
    crate([-2, 0.97, 0], mass, 0.3);
    play(1);
    expect(sign * end()).toBeGreaterThan(0.1);
  });

  test("follows the character's gravity where Rapier has none", () => {
    const { physics, crate, play, at } = game(rapier, { position: [0, 50.505, 0] });
    physics.gravity = xyz([0, 0, 0]);
    const body = crate([0, 50, 0], 20);
    play(1);
    expect(-body.linvel().y).toBeCloseTo((9.81 * 80) / 100, 0);
    expect(at()[1] - at(body)[1]).toBeCloseTo(0.505, 2);
  });

  test("a landing shares its momentum with a raft", () => {
    const { physics, add, cuboid, hero, world, play } = game(rapier, { position: [0, 51, 0] });
    world.setGravity({ strength: 0 });
    physics.gravity = xyz([0, 0, 0]);
    const raft = add("dynamic", [0, 50, 0], cuboid(2, 0.2, 2).setMass(240));
    hero.setVelocity([0, -4, 0]);
    play(1);
    expect(raft.linvel().y).toBeCloseTo(-1, 1);
  });

  test.each([
    { mass: 0.125, half: 0.25 },
    { mass: 2000 },
    { count: 3 },
    { count: 2, mass: 1 },
    { x: 0.6 },
    { drop: 3, x: 0.4 },
    { rate: 30 },
    { slope: 15 },
    { turn: ASKEW },
    { gravityScale: 2.5 },
  ])("it stands still on crates with %j", ({ mass = 10, half = 0.5, count = 1, x = 0, drop = 0.07, ...options }) => {
    const top = 2 * half * count;
    const { crate, play, at } = game(rapier, { position: [x, top + drop, 0], ...options });
    for (let level = 0; level < count; level++) crate([0, half * (1 + 2 * level), 0], mass, half);
    play(1.5);
    const places = play(2, () => at());
    for (const axis of [0, 1, 2]) expect(spread(places.map((place) => place[axis]))).toBeLessThan(0.002);
    expectNear(at(), [x, top, 0], 0.04);
  });

  test("a jump from a light crate is a whole jump, and leaves the crate where it is", () => {
    const { crate, play, at, hero } = game(rapier, { position: [0, 1.005, 0] });
    const body = crate([0, 0.5, 0], 1);
    play(0.5);
    hero.setInput({ jump: true });
    const heights = play(1.2, () => [at()[1], at(body)[1]]);
    expect(Math.max(...heights.map(([own]) => own))).toBeCloseTo(1.005 + 25 / (2 * 9.81), 1);
    expect(spread(heights.map(([, its]) => its))).toBeLessThan(0.003);
  });
});

describe.each(VERSIONS)("blows in Rapier %s", (_, rapier) => {
  test.each([{ speed: 5 }, { speed: 20 }, { speed: 20, from: 1.61 }, { rate: 30 }, { rate: 144 }, { from: 0.4 }])(
    "a 1 kg box with %j moves it by under a centimetre",
    (options) => {
      const { at, box } = throwAt(rapier, options);
      expectNear(at(), [0, 0.005, 0], 0.01);
      expect(at(box)[0]).toBeGreaterThan(0.4);
    },
  );

  test("a springy box bounces off it, with the mean of the two restitutions", () => {
    expect(throwAt(rapier, { restitution: 1 }).box.linvel().x).toBeGreaterThan(4);
  });

  test("a 20 kg box moves it as far as their shared momentum lasts against its grip", () => {
    const [shared, braking] = [(20 * 10) / 100, (8 * 80) / 100];
    expect(-throwAt(rapier, { mass: 20 }).at()[0]).toBeCloseTo(shared ** 2 / (2 * braking), 1);
  });

  test("a 2,000 kg one takes it along, and hardly slows", () => {
    const { at, box } = throwAt(rapier, { mass: 2000, speed: 4, from: 0.6 });
    expect(-box.linvel().x).toBeGreaterThan(3.4);
    expect(at(box)[0] - at()[0]).toBeCloseTo(0.2 + REACH, 1);
  });

  test("a box that the game throws from inside it does not move it", () => {
    const { crate, play, at } = game(rapier);
    play(0.1);
    const box = crate([0.1, 1.3, 0], 1, 0.2);
    box.setLinvel(xyz([10, 0, 0]), true);
    play(0.3);
    expectNear(at(), [0, 0.005, 0], 0.005);
    expect(at(box)[0]).toBeCloseTo(3.1, 1);
  });

  test("a crate that leans on it, on a hill of ice, does not make it creep", () => {
    const { add, cuboid, play, at } = game(rapier, { slope: 15 });
    const ice = cuboid(0.5, 0.5, 0.5).setFriction(0).setFrictionCombineRule(rapier.CoefficientCombineRule.Min);
    add("dynamic", [1.1, 0.5, 0], ice.setMass(60));
    play(1);
    expect(spread(play(3, () => at()[0]))).toBeLessThan(0.001);
  });

  test("a crate that falls on its head does not crush it", () => {
    const { crate, play, at, world } = game(rapier);
    const body = crate([0, 4, 0], 50);
    body.lockRotations(true, true);
    play(1.5);
    expectNear([...at(), at(body)[1]], [0, 0.005, 0, 2.31], 0.01);
    expect(world.drainEvents().filter(({ type }) => type === "crushed")).toEqual([]);
  });
});
