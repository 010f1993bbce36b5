// The latest tuning, the paths that compare it, and the view that a link carries.

import { describe, expect, test } from "vitest";
import { applyTuning, tuningOf } from "../../playground/project/tuning.ts";
import { applyView, viewOf } from "../../playground/project/view.ts";
import { capture } from "../../playground/share/capture.ts";
import { readFragment } from "../../playground/share/index.ts";
import { writeLink } from "../../playground/share/link.ts";
import { feet, hold, state } from "./files/simulation.ts";
import { open } from "./share/fake-host.ts";
import { forged } from "./share/scenes.ts";

const scenario = {
  version: 1,
  pieces: [{ shape: { box: { size: [900, 1, 900] } }, position: [0, -0.5, 0] }],
  settings: { speed: 4, jumpSpeed: 5, acceleration: "Infinity" },
  characters: [{}, { position: [5, 0, 0] }],
};
const scene = { name: "floor", scenario };
const AHEAD = [0, 1];

const set = (simulation, settings) => applyTuning(simulation, { settings });
const seek = (simulation, tick) => simulation.seek(tick, Number.POSITIVE_INFINITY);

/** Two seconds ahead, with a full jump at their start. */
function jump(simulation) {
  for (let tick = 0; tick < 120; tick++) simulation.tick(0, 1, tick === 0 ? 3 : 2, 0, 0);
}

/** How far ahead and how high the new path and the old one go. */
function paths(simulation) {
  while (!simulation.tracePaths(100));
  return [0, 1].map((slot) => {
    const along = (axis) => simulation.drawnPath(slot).filter((_, at) => at % 3 === axis);
    return { from: along(2)[0], ahead: -along(2).at(-1), height: Math.max(...along(1)) };
  });
}

const path = (ahead, jumpSpeed) => ({
  from: expect.closeTo(0, 3),
  ahead: expect.closeTo(ahead, 0),
  height: expect.closeTo(jumpSpeed ** 2 / (2 * 9.81), 1),
});

describe("the new path", () => {
  test("has every value that was set in play, and the old one is as it was played", () => {
    const { simulation } = open({ scene });
    hold(simulation, 60, AHEAD);
    jump(simulation);
    set(simulation, { speed: 6 });
    hold(simulation, 60, AHEAD);
    set(simulation, { jumpSpeed: 7 });
    expect(paths(simulation)).toEqual([path(6 * 4, 7), path(4 * 3 + 6, 5)]);
  });

  test("covers the whole run, with a jump 15 s after the scrub point, and is what then plays", () => {
    const { simulation } = open({ scene });
    hold(simulation, 16 * 60, AHEAD);
    jump(simulation);
    seek(simulation, 60);
    set(simulation, { jumpSpeed: 7 });
    set(simulation, { speed: 5 });
    const drawn = paths(simulation);
    expect(drawn).toEqual([path(4 + 5 * 17, 7), path(4 * 18, 5)]);
    seek(simulation, simulation.length);
    expect(-feet(simulation)[2]).toBe(drawn[0].ahead);
    expect(paths(simulation)).toEqual(drawn);
  });

  test("is not drawn for a value that changes nothing", () => {
    const { simulation } = open({ scene });
    jump(simulation);
    set(simulation, { skateSpeed: 3 });
    paths(simulation);
    expect(simulation.drawnPath(0)).toHaveLength(0);
  });
});

describe("after Speed 6 in play and a scrub back", () => {
  function scrubbed() {
    const { simulation } = open({ scene });
    hold(simulation, 60, AHEAD);
    set(simulation, { speed: 6 });
    hold(simulation, 60, AHEAD);
    seek(simulation, 30);
    return simulation;
  }
  const speeds = (simulation) => [tuningOf(simulation).settings.speed, -state(simulation).character.velocity[2]];

  test("the latest value is still 6, and the past is as it was", () => {
    expect(speeds(scrubbed())).toEqual([6, expect.closeTo(4)]);
  });

  test("a 9 holds to the end", () => {
    const simulation = scrubbed();
    set(simulation, { speed: 9 });
    seek(simulation, 120);
    expect(speeds(simulation)).toEqual([9, expect.closeTo(9)]);
  });

  test.each([
    ["taking over", () => {}],
    ["starting again", (simulation) => simulation.restart()],
    ["another change", (simulation) => set(simulation, { jumpSpeed: 7 })],
  ])("%s goes on at 6", (_, act) => {
    const simulation = scrubbed();
    act(simulation);
    hold(simulation, 2, AHEAD);
    expect(speeds(simulation)).toEqual([6, expect.closeTo(6)]);
  });
});

describe("a link", () => {
  async function received(host, content) {
    const work = await readFragment(await writeLink(capture(host, content)));
    const { simulation } = open(work);
    applyTuning(simulation, work.tuning ?? {});
    applyView(simulation, work.view ?? {});
    return simulation;
  }

  test.each(["moment", "scene"])("to the %s has the camera where the sender had it", async (content) => {
    const host = open({ scene });
    hold(host.simulation, 20);
    host.simulation.follow(1);
    host.simulation.look(1, -0.4);
    applyTuning(host.simulation, { camera: { distance: 8, pivotHeight: 0.5, radius: 0.4, offsetRight: 0.6 } });
    for (let frame = 0; frame < 300; frame++) host.simulation.frame(1 / 60, 1);
    const simulation = await received(host, content);
    expect(tuningOf(simulation).camera).toEqual(tuningOf(host.simulation).camera);
    expect(state(simulation).camera.position).toEqual(
      state(host.simulation).camera.position.map((value) => expect.closeTo(value, 2)),
    );
  });

  test("to a run that plays follows whom the sender followed", async () => {
    const host = open({ scene });
    host.simulation.follow(1);
    hold(host.simulation, 20, AHEAD);
    expect(viewOf(await received(host, "run")).follow).toBe(1);
  });

  test.each(['{"angles":[1]}', '{"follow":-1}', '{"focus":"x"}', "7"])("with the view %s is altered", async (view) => {
    await expect(readFragment(forged(`{"patch":[{"version":1}],"view":${view}}`))).rejects.toThrow(/altered/);
  });
});

test("a scenario's camera offset, lag and swing are tuning like the rest", () => {
  const camera = { offset: [0.5, 0.2], followTime: 0.1, swingRate: 2 };
  const { simulation } = open({ scene: { name: "shoulder", scenario: { ...scenario, version: 2, camera } } });
  expect(tuningOf(simulation).camera).toMatchObject({ offsetRight: 0.5, offsetUp: 0.2, followTime: 0.1, swingRate: 2 });
  simulation.frame(1 / 60, 1);
  expect(state(simulation).camera.position[0]).toBeCloseTo(0.5, 3);
});
