import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { BUILT_IN, loadBuiltIn, needsDynamics } from "../../scenarios/index.ts";
import { generateTypes, SCHEMAS, typesFile } from "../../scenarios/types.mjs";
import { distance, feet, hold, loadSimulation, state } from "./files/simulation.ts";

const Simulation = await loadSimulation();

async function open(name) {
  const simulation = new Simulation();
  simulation.load(JSON.stringify(await loadBuiltIn(name)), false);
  return simulation;
}

function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

describe("the built-in scenarios", () => {
  test.each(SCHEMAS)("have up-to-date %s types", async (name) => {
    expect((await readFile(typesFile(name), "utf8")).replaceAll("\r\n", "\n")).toBe(await generateTypes(name));
  });

  test("are found by name or revision, and a wrong one says why", async () => {
    expect(await loadBuiltIn("half-pipe@1")).toMatchObject({ title: "Half-pipe" });
    await expect(loadBuiltIn("half-pipe@99")).rejects.toThrow("newer version");
    await expect(loadBuiltIn("halfpipe")).rejects.toThrow('no scenario named "halfpipe"');
  });

  test.each(BUILT_IN)("$name loads in the small build unless it says that it needs rigid bodies", async (entry) => {
    const scenario = await loadBuiltIn(entry.name);
    expect(scenario.title).toBe(entry.title);
    if (needsDynamics(scenario)) {
      expect(await open(entry.name).catch((error) => error.needsDynamics)).toBe(true);
    } else {
      expect((await open(entry.name)).drawList(1.5).length).toBeGreaterThan(1000);
    }
  });
});

describe("the simulation", () => {
  test("keeps its scenario when another is refused, and names the path", async () => {
    const simulation = await open("planets");
    hold(simulation, 10, [0, 1]);
    const before = simulation.state();
    const error = thrownBy(() => simulation.load('{"version":1,"camera":{"distance":500}}', false));
    expect(error).toMatchObject({ path: "camera.distance", needsDynamics: false });
    expect(thrownBy(() => simulation.setSetting("speed", "-1")).path).toBe("speed");
    expect(thrownBy(() => simulation.setSetting("mover", '"rigid-body"')).needsDynamics).toBe(true);
    expect(thrownBy(() => simulation.setCrowd(5)).path).toBe("crowd");
    expect(simulation.state()).toBe(before);
  });

  test("shows a change at once, and applies it with the next tick", async () => {
    const simulation = await open("gravity-flip");
    const { hash } = state(simulation);
    simulation.setSetting("stepHeight", "0.41");
    simulation.setSetting("acceleration", '"Infinity"');
    simulation.setGravityStrength(3);
    expect(JSON.parse(simulation.settings())).toMatchObject({ stepHeight: 0.41, acceleration: "Infinity" });
    expect(state(simulation).hash).toBe(hash);
    hold(simulation, 1);
    expect(state(simulation).gravity.strength).toBe(3);
  });

  test("seeks across changes of the crowd's size", async () => {
    const simulation = await open("crowd");
    const hashes = [50, 200, 0, 120].map((count) => {
      simulation.setCrowd(count);
      hold(simulation, 45);
      return state(simulation).hash;
    });
    for (const at of [1, 3, 0, 2]) {
      while (!simulation.seek(45 * (at + 1), 20));
      expect(state(simulation).hash).toBe(hashes[at]);
    }
  });

  test("tunes an online scenario's link, within its limits", async () => {
    const simulation = await open("online");
    simulation.setLink("lossPercent", 30);
    expect(JSON.parse(simulation.tuning()).online).toMatchObject({ delayMilliseconds: 150, lossPercent: 30 });
    expect(thrownBy(() => simulation.setLink("lossPercent", 100)).path).toBe("online.lossPercent");
    expect(thrownBy(() => simulation.setLink("lag", 1)).path).toBe("online");
    const offline = await open("planets");
    expect(thrownBy(() => offline.setLink("lossPercent", 1)).path).toBe("online");
  });

  test("walks away from the camera, and a replay looks where the player looked", async () => {
    const simulation = await open("half-pipe");
    simulation.setSetting("locomotion", '"walk"');
    simulation.look(Math.PI / 2, 0);
    hold(simulation, 60, [0, 1]);
    simulation.frame(0, 1);
    const played = state(simulation);
    expect(played.character.position[0]).toBeLessThan(-3);
    const other = await open("half-pipe");
    other.loadRecording(simulation.recording());
    other.seek(60, Infinity);
    expect(distance(state(other).camera.position, played.camera.position)).toBeLessThan(0.15);
  });

  test("plots a jump, and gives the path", async () => {
    const simulation = await open("tilt-world");
    hold(simulation, 10);
    simulation.tick(0, 0, 3, 0, 0);
    for (let tick = 0; tick < 89; tick++) simulation.tick(0, 0, 2, 0, 0);
    const plot = [...simulation.plot(1, 100, 100)];
    const [seconds, , height, ground] = [0, 1, 2, 3].map((column) => plot.slice(100 * column, 100 * column + 100));
    expect(seconds.at(-1)).toBeCloseTo(100 / 60);
    expect(Math.max(...height)).toBeCloseTo(5 ** 2 / (2 * 9.81), 1);
    expect([ground[5], ground[40], ground[99]]).toEqual([2, 0, 2]);
    expect(simulation.plot(0, 1e9, 10).length).toBeLessThanOrEqual(40);
    expect(distance([...simulation.path(100, 100, 1)], feet(simulation))).toBeLessThan(1e-5);
  });

  test("draws the old path beside the new when a setting would have changed it", async () => {
    const simulation = await open("tilt-world");
    hold(simulation, 120, [1, 0]);
    const drawn = () => {
      while (!simulation.tracePaths(100));
      return simulation.drawList(1).length;
    };
    drawn();
    const plain = drawn();
    simulation.setSetting("jumpSpeed", "9");
    expect(drawn()).toBe(plain);
    simulation.setSetting("speed", "2");
    expect(drawn()).toBeGreaterThan(plain);
  });

  test("picks the piece under a point of the picture", async () => {
    const simulation = await open("tilt-world");
    simulation.drawList(1.5);
    const [x, y] = simulation.project(1, 0, 2);
    const picked = JSON.parse(simulation.pick(x, y));
    expect(picked).toMatchObject({ piece: 0, walkable: true });
    expect(distance(picked.point, [1, 0, 2])).toBeLessThan(0.01);
    expect(JSON.parse(simulation.pick(0.5, 0))).toBeNull();
  });

  test("measures each lane's drift and jitter", () => {
    const floor = (x, rest) => ({ shape: { box: { size: [4, 1, 40] } }, position: [x, -0.5, 0], ...rest });
    const shaking = { motion: { path: [[0, 0.02, 0]], seconds: 1 / 60 } };
    const pieces = [floor(0), floor(10, { conveyor: [0, 0, 1] }), floor(20, shaking)];
    const characters = [0, 10, 20].map((x) => ({ position: [x, 0, 0] }));
    const simulation = new Simulation();
    simulation.load(JSON.stringify({ version: 1, pieces, characters, show: ["lanes"] }), false);
    hold(simulation, 150);
    const { hash } = state(simulation);
    simulation.exerciseLane(1, 100);
    expect(state(simulation).hash).toBe(hash);
    const [still, carried, shaken] = JSON.parse(simulation.lanes());
    expect(still).toMatchObject({ mover: "sweep", overlap: 0, drift: 0, jitter: 0 });
    // The first half second is allowed for braking.
    expect(carried.drift).toBeCloseTo(2, 1);
    expect(shaken.jitter).toBeCloseTo(0.02, 3);
  });

  test("explains the last step as soon as the solver overlay is on", async () => {
    const simulation = await open("stepping-stones");
    hold(simulation, 30, [0, 1]);
    const { hash } = state(simulation);
    simulation.setOverlay("solver", true);
    expect(JSON.parse(simulation.solver()).wanted[2]).toBeCloseTo(-1.4 / 60, 3);
    expect(state(simulation).hash).toBe(hash);
  });
});
