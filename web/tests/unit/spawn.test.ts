import { readFile } from "node:fs/promises";
import { afterAll, describe, expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { listSamples } from "./files/samples.ts";
import { attachMesh, distance, feet, hold, loadEngine, state } from "./files/simulation.ts";

const engine = await loadEngine();
const simulation = new engine.Simulation();
afterAll(() => simulation.free());

/** Loads the pieces, and then again with the character at the spawn that was found. */
function spawnIn(pieces, rest = {}) {
  simulation.load(JSON.stringify({ version: 1, pieces, ...rest }), false);
  const found = simulation.findSpawn().finish();
  if (!found) return undefined;
  const [x, y, z, yawDegrees] = found;
  const characters = [{ position: [x, y, z], yawDegrees }];
  simulation.load(JSON.stringify({ version: 1, pieces, characters, ...rest }), false);
  return [x, y, z];
}

const box = (size, position) => ({ shape: { box: { size } }, position });

/** A closed room of single sheets, from height 0 to 4, each facing in or out. */
function attachRoom(facing) {
  const positions = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [at & 1 ? 10 : -10, at & 2 ? 4 : 0, at & 4 ? 10 : -10]);
  const inward = [0, 4, 5, 1, 2, 3, 7, 6, 0, 1, 3, 2, 4, 6, 7, 5, 0, 2, 6, 4, 1, 5, 7, 3];
  const indices = [0, 4, 8, 12, 16, 20].flatMap((face) => [0, 1, 2, 0, 2, 3].map((corner) => inward[face + corner]));
  const both = [...indices, ...indices.toReversed()];
  const chosen = { in: indices, out: indices.toReversed(), both }[facing];
  attachMesh(engine, simulation, "room", { positions: new Float32Array(positions), indices: new Uint32Array(chosen) });
  return { shape: { mesh: "room" } };
}

describe("a spawn", () => {
  test.each(["in", "both"])("is inside a closed room whose faces look %s", (facing) => {
    expect(spawnIn([attachRoom(facing)])[1]).toBeCloseTo(0, 1);
  });

  test("is on top of a solid block", () => {
    expect(spawnIn([attachRoom("out")])[1]).toBeCloseTo(4, 1);
  });

  test("is under a thick roof that is larger than the floor", () => {
    expect(spawnIn([box([20, 1, 20], [0, -0.5, 0]), box([22, 1, 22], [0, 4, 0])])[1]).toBeCloseTo(0, 1);
  });

  test("is in the open, when the middle of the level is a pillar", () => {
    const [x, y, z] = spawnIn([box([30, 1, 30], [0, -0.5, 0]), box([8, 8, 8], [0, 4, 0])]);
    expect(y).toBeCloseTo(0, 1);
    expect(Math.max(Math.abs(x), Math.abs(z))).toBeGreaterThan(5);
  });

  test("faces along a passage whose walls are only knee high", () => {
    const kerbs = [1.5, -1.5].map((z) => box([30, 0.5, 1], [0, 0.25, z]));
    const start = spawnIn([box([30, 1, 4], [0, -0.5, 0]), ...kerbs]);
    hold(simulation, 60, [0, 1]);
    expect(distance(feet(simulation), start)).toBeGreaterThan(3.5);
  });

  test("follows a piece's scale, rotation and place, and the scenario's gravity", () => {
    const turned = { ...attachRoom("in"), scale: [2, 2, 2], rotation: [0, 0, 90], position: [5000, 0, 0] };
    expect(spawnIn([turned], { gravity: { rotation: [0, 0, 90] } })[0]).toBeCloseTo(5000, 1);
  });

  test("is on top of a ball, and nowhere if all is steep or there is nothing", () => {
    expect(spawnIn([{ shape: { sphere: { radius: 5 } } }])[1]).toBeCloseTo(5, 1);
    expect(spawnIn([{ ...box([20, 0.001, 20], [0, 0, 0]), rotation: [60, 0, 0] }])).toBeUndefined();
    expect(spawnIn([])).toBeUndefined();
  });
});

const levels = listSamples("levels");

describe.skipIf(levels.length === 0)("a sample level", () => {
  test.each(levels)("$name can be walked from its spawn", async ({ name, path, unit }) => {
    const level = await parseLevel(await readFile(path), { name });
    attachMesh(engine, simulation, "level", level);
    const scale = Array(3).fill(unit.includes("metres") ? 1 : 0.05);
    const start = spawnIn([{ shape: { mesh: "level" }, scale }]);
    hold(simulation, 30);
    expect(state(simulation).character.grounded).toBe(true);
    expect(distance(feet(simulation), start)).toBeLessThan(0.03);
    hold(simulation, 60, [0, 1]);
    hold(simulation, 30);
    expect(distance(feet(simulation), start)).toBeGreaterThan(3);
    expect(state(simulation).character.grounded).toBe(true);
  });

  test.each(levels.filter(({ name }) => name.includes("dungeon")))("$name is entered", async ({ name, path }) => {
    const level = await parseLevel(await readFile(path), { name });
    attachMesh(engine, simulation, "level", level);
    const start = spawnIn([{ shape: { mesh: "level" } }]);
    simulation.act(0);
    hold(simulation, 240);
    // With gravity flipped, one who is indoors lands on a ceiling.
    expect(state(simulation).character.up[1]).toBeCloseTo(-1);
    expect(feet(simulation)[1]).toBeLessThan(simulation.bounds()[4] + 0.1);
    expect(feet(simulation)[1]).toBeGreaterThan(start[1]);
  });
});
