// Overlaps, filtered casts, triangles, footsteps, moved fields and the camera's following, through the package.

import { describe, expect, test } from "vitest";
import { OrbitCamera, World } from "../../lib/index.ts";
import { DT, expectNear, expectRefusal, onFloor, play } from "./worlds.ts";

const BALL = { type: "sphere", radius: 0.25 };

/** Along +x from the hero: a sensor at 2, an enemy at 5 and a wall at 8. */
function range() {
  const scene = onFloor();
  const slab = { type: "box", halfExtents: [0.5, 2, 2] };
  const sensor = scene.world.addCollider({ shape: slab, position: [2.5, 2, 0], sensor: true });
  const wall = scene.world.addCollider({ shape: slab, position: [8.5, 2, 0] });
  return { ...scene, sensor, wall, enemy: scene.world.addCharacter({ position: [5, 0, 0] }) };
}

/** A strip along +x, with one triangle for each metre at z = 0. They are shuffled, after one that has no area. */
function strip(count) {
  const order = Array.from({ length: count }, (_, n) => (n * 7) % count);
  const positions = order.flatMap((x) =>
    x % 2 ? [x - 0.5, 0, 9, x + 1.5, 0, 9, x + 0.5, 0, -9] : [x - 0.5, 0, -9, x + 0.5, 0, 9, x + 1.5, 0, -9],
  );
  const indices = [0, 0, 0, ...Array(3 * count).keys()];
  return { shape: { type: "mesh", positions, indices }, numberAt: (x) => 1 + order.indexOf(Math.floor(x)) };
}

describe("casts", () => {
  test("hit characters and sensors only when asked, and pass what is excluded", () => {
    const { world, hero, sensor, enemy, wall } = range();
    const ray = { origin: [0, 1, 0], direction: [1, 0, 0] };
    for (const [options, collider, character, distance] of [
      [{}, wall, null, 8],
      [{ sensors: true }, sensor, null, 2],
      [{ sensors: true, exclude: [sensor] }, wall, null, 8],
      [{ characters: true, exclude: [hero] }, null, enemy, 4.7],
      [{ characters: true, exclude: [hero, enemy] }, wall, null, 8],
      [{ characters: true }, null, hero, 0],
    ]) {
      const hits = [world.castRay({ ...ray, ...options }), world.castShape({ ...ray, ...options, shape: BALL })];
      for (const hit of hits) {
        expect([hit.collider, hit.triangle]).toEqual([collider, null]);
        expect(hit.character).toBe(character);
      }
      expectNear([hits[0].distance, hits[1].distance], [distance, Math.max(distance - 0.25, 0)], 1e-3);
    }
  });

  test("leave nothing of the last hit in `out`, and may exclude what has been removed", () => {
    const { world, hero, enemy, wall } = range();
    const [ray, out] = [{ origin: [0, 1, 0], direction: [1, 0, 0], characters: true }, {}];
    expect(world.castRay({ ...ray, exclude: [hero] }, out).character).toBe(enemy);
    world.removeCharacter(enemy);
    world.castRay({ ...ray, exclude: [enemy, hero] }, out);
    expect([out.collider, out.character]).toEqual([wall, null]);
  });

  test("take a list of exclusions that grows the memory", () => {
    const { world, wall } = range();
    const exclude = [...Array(500_000).fill(1), wall];
    expect(world.castRay({ origin: [0, 1, 0], direction: [1, 0, 0], exclude })).toBeNull();
  });
});

test("an overlap lists colliders and then characters", () => {
  const { world, floor, hero, sensor, enemy } = range();
  const query = { shape: { type: "box", halfExtents: [0.5, 3, 0.5] }, position: [2.5, 1, 0] };
  const lying = { ...query, rotation: [0, 0, 1, 1] };
  expect(world.overlap(query)).toEqual([{ collider: floor, character: null }]);
  expect(world.overlap(lying)).toEqual([]);
  const found = world.overlap({ ...lying, characters: true, sensors: true, exclude: [hero] });
  expect(found.map(({ collider }) => collider)).toEqual([sensor, null]);
  expect(found[1].character).toBe(enemy);
  expect(world.overlap({ ...lying, characters: true, sensors: true, mask: 2 })).toEqual([]);
});

test("hits, the ground and footsteps name triangles by the user's indices", () => {
  const [world, { shape, numberAt }] = [new World(), strip(20)];
  const collider = world.addCollider({ shape });
  for (let x = 0.5; x < 20; x++) expect(world.castRay({ origin: [x, 1, 0] }).triangle).toBe(numberAt(x));
  const hero = world.addCharacter({ position: [1.5, 0.1, 0] });
  expect(hero.groundTriangle).toBeNull();
  play(world, 0.5);
  expect(hero.groundTriangle).toBe(numberAt(1.5));

  const footing = world.addFooting(hero);
  hero.setInput({ velocity: [2, 0, 0] });
  play(world, 4);
  const steps = footing.drainFootsteps();
  expect(steps.length).toBeGreaterThan(6);
  for (const { point, normal, ...step } of steps.slice(2)) {
    const { triangle } = world.castRay({ origin: [point[0], 1, point[2]] });
    expect(step).toEqual({ leg: point[2] < 0 ? 0 : 1, collider, triangle, speed: expect.closeTo(2, 1) });
    expectNear([point[1], ...normal], [0, 0, 1, 0], 1e-3);
  }
  expect(footing.drainFootsteps()).toEqual([]);
});

test("setVelocities leaves the input of those that it excludes", () => {
  const { world, hero } = onFloor();
  const other = world.addCharacter({ position: [5, 0, 0] });
  hero.setInput({ velocity: [0, 0, 2] });
  world.setVelocities([Number.NaN, 0, 0, 1, 0, 0], { exclude: [hero] });
  play(world, 1);
  expectNear([...hero.velocity, ...other.velocity], [0, 0, 2, 1, 0, 0], 1e-3);
  world.setVelocities([0, 0, 0, 0, 0, 0]);
  play(world, 1);
  expectNear(hero.velocity, [0, 0, 0]);
});

test("moveField keeps what is left out", () => {
  const { world, hero } = onFloor();
  const field = world.addField({ type: "zone", position: [50, 0, 0] });
  world.moveField(field, { rotation: [0, 0, 1, 0] });
  play(world, 0.2);
  expect(hero.grounded).toBe(true);
  world.moveField(field, { position: [0, 0, 0] });
  play(world, 1);
  expect(hero.velocity[1]).toBeCloseTo(9.81, 0);
});

test("the camera takes an offset, a lag and a swing", () => {
  const { world, hero } = onFloor({ speed: 4 });
  const camera = new OrbitCamera(hero);
  expect(camera.settings).toMatchObject({ offset: [0, 0], followTime: 0, swingRate: 0 });
  camera.configure({ offset: { x: 0.6, y: 0.2 }, followTime: 0.25, swingRate: 3 });
  camera.configure({ distance: 4 });
  expect(camera.settings).toMatchObject({ offset: [0.6, 0.2], followTime: 0.25, swingRate: 3 });
  camera.pitch = 0;
  hero.setInput({ velocity: [4, 0, 0] });
  for (let frame = 0; frame < 240; frame++) {
    world.step(DT);
    camera.update(DT);
  }
  expectNear(
    camera.position.map((part, axis) => part - hero.position[axis]),
    [-5, 1.82, 0.6],
    0.01,
  );
});

test.each([
  [/shape must be an object/, ({ world }) => world.overlap({})],
  [/origin is not an option of an overlap/, ({ world }) => world.overlap({ shape: BALL, origin: [0, 0, 0] })],
  [/position/, ({ world }) => world.overlap({ shape: BALL, position: [0, 1e30, 0] })],
  [/rotation/, ({ world }) => world.overlap({ shape: BALL, rotation: [0, 0, 0, 0] })],
  [/characters must be true or false/, ({ world }) => world.castRay({ characters: 1 })],
  [/sensors must be true or false/, ({ world }) => world.castShape({ shape: BALL, sensors: "yes" })],
  [/exclude must be an array/, ({ world, hero }) => world.castRay({ exclude: hero })],
  [/exclude must be an array/, ({ world }) => world.castRay({ exclude: [null] })],
  [/exclude must be an id/, ({ world }) => world.castRay({ exclude: [0.5] })],
  [/one of this world's/, ({ world }) => world.castRay({ exclude: [onFloor().hero] })],
  [/character must be/, ({ world, hero }) => world.setVelocities([1, 0, 0], { exclude: [hero.index] })],
  [/skip is not an option/, ({ world, hero }) => world.setVelocities([1, 0, 0], { skip: [hero] })],
  [/field was removed/, ({ world }) => world.moveField(12345, { position: [0, 0, 0] })],
  [/field must be an id/, ({ world }) => world.moveField(undefined, {})],
  [/offset must be 2 finite numbers/, ({ hero }) => new OrbitCamera(hero, { offset: [1, 0, 0] })],
  [/offset must be two numbers from -10 to 10/, ({ hero }) => new OrbitCamera(hero, { offset: [11, 0] })],
  [/followTime/, ({ hero }) => new OrbitCamera(hero, { followTime: "1" })],
])("%s is refused, and changes nothing", (message, call) => {
  const scene = onFloor();
  const hash = scene.world.hash();
  expectRefusal(() => call(scene), message);
  expect(scene.world.hash()).toBe(hash);
});
