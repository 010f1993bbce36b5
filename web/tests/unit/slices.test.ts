// Large shapes that are built a slice at a time, by the library and by the playground.

import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { init, SurefootError, World } from "../../lib/index.ts";
import { Session } from "../../playground/simulation/session.ts";
import { feet, hold, loadEngine } from "./files/simulation.ts";
import { roughGround } from "./share/scenes.ts";

await init();
const engine = await loadEngine();

/** 51,200 triangles: several slices, and a last one that is not full. */
const GROUND = roughGround(160, 1);
const MESH = { type: "mesh", ...GROUND };
const FIELD = { type: "heightfield", heights: GROUND.positions.filter((_, at) => at % 3 === 1) };

/** A clock on which every slice takes a whole task, whatever the machine's speed. */
beforeEach(() => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += 10));
});
afterEach(() => vi.restoreAllMocks());

/** How many other tasks run until the promise is settled. */
async function tasksDuring(promise) {
  let [tasks, settled] = [0, false];
  const counted = promise.finally(() => (settled = true));
  for (; !settled; tasks++) await new Promise(setImmediate);
  await counted;
  return tasks;
}

/** A snapshot with meshes holds every triangle of a kinematic collider, in the order in which it is stored. */
function walkOn(world, shape) {
  world.addCollider({ shape, kinematic: true });
  const hero = world.addCharacter({ position: [0, 0.1, 0] });
  hero.setInput({ move: [0.6, 0.8] });
  for (let step = 0; step < 120; step++) world.step(1 / 60);
  expect(hero.grounded).toBe(true);
  return Buffer.from(world.snapshot({ meshes: true }));
}

describe("createShapeAsync", () => {
  test.each([MESH, FIELD, { type: "box", halfExtents: [50, 0.05, 50] }])("gives the same $type", async (options) => {
    const [first, second] = [new World(), new World()];
    const atOnce = walkOn(first, first.createShape(options));
    expect(walkOn(second, await second.createShapeAsync(options)).equals(atOnce)).toBe(true);
  });

  test.each([MESH, FIELD])("lets other tasks run while it builds a $type", async (options) => {
    expect(await tasksDuring(new World().createShapeAsync(options))).toBeGreaterThan(10);
  });

  test("is not disturbed by other builds, by steps, or by changes to its arrays", async () => {
    const [world, positions] = [new World(), GROUND.positions.slice()];
    const building = [world.createShapeAsync({ ...MESH, positions }), world.createShapeAsync({ ...FIELD, cell: 2 })];
    positions.fill(0);
    walkOn(world, FIELD);
    const [mesh, field] = await Promise.all(building);
    expect(walkOn(new World(), mesh).equals(walkOn(new World(), MESH))).toBe(true);
    expect(walkOn(new World(), field).equals(walkOn(new World(), { ...FIELD, cell: 2 }))).toBe(true);
  });

  test.each([
    [{ ...MESH, indices: [0, 1, 1e6] }, /indices must be under 25921/],
    [{ ...MESH, positions: [0, 0, Number.NaN], indices: [0, 0, 0] }, /positions/],
    [{ ...FIELD, cell: 0 }, /cell/],
    [{ type: "cone" }, /shape.type/],
  ])("rejects bad input by its name", async (options, message) => {
    const failure = await new World().createShapeAsync(options).catch((error) => error);
    expect(failure).toBeInstanceOf(SurefootError);
    expect(failure.message).toMatch(message);
  });

  test("stops when its world is freed", async () => {
    const world = new World();
    const building = world.createShapeAsync(MESH);
    world.free();
    await expect(building).rejects.toThrow(/freed/);
    await expect(world.createShapeAsync(MESH)).rejects.toThrow(/freed/);
  });
});

describe("the playground's session", () => {
  const sceneOn = (mesh, y = 0) => ({
    name: "ground",
    scenario: { version: 1, pieces: [{ shape: { mesh: "ground" }, position: [0, y, 0] }] },
    meshes: new Map([["ground", mesh]]),
  });

  function newSession() {
    const notices = [];
    const progress = (label) => {
      notices.push(label);
      return { done() {} };
    };
    return { session: new Session(engine, { onOpen() {}, progress }), notices };
  }

  function restingHeight({ simulation }) {
    hold(simulation, 120);
    return feet(simulation)[1];
  }

  test("builds a mesh between other tasks, and only once", async () => {
    const { session, notices } = newSession();
    expect(await tasksDuring(session.open(sceneOn(GROUND)))).toBeGreaterThan(10);
    await session.open(sceneOn(GROUND, -3));
    expect(restingHeight(session)).toBeCloseTo(-3, 0);
    expect(notices).toEqual(["Building 51,200 triangles"]);
  });

  test("keeps the open scene when a build is abandoned or refused", async () => {
    const { session } = newSession();
    const scene = sceneOn(GROUND, -3);
    await session.open(scene);
    const abandoned = session.open(sceneOn({ ...GROUND }));
    session.abandon();
    expect(await abandoned).toBe(false);
    const broken = { ...GROUND, indices: Uint32Array.of(0, 1, 1e6) };
    await expect(session.open(sceneOn(broken))).rejects.toThrow(/meshes.ground.indices/);
    expect(session.scene).toBe(scene);
    expect(restingHeight(session)).toBeCloseTo(-3, 0);
  });

  test("finds the same start in slices, whatever is opened meanwhile", async () => {
    const { session } = newSession();
    await session.open(sceneOn(GROUND, 5));
    const atOnce = session.simulation.findSpawn().finish();
    const searching = session.findSpawn(new AbortController().signal);
    await session.open({ name: "empty", scenario: { version: 1 } });
    expect(await tasksDuring(searching)).toBeGreaterThan(10);
    expect(await searching).toEqual(atOnce);
    expect(atOnce[1]).toBeCloseTo(5, 0);
  });
});
