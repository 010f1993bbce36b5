// What the simulation tells a player of why things happened.

import { describe, expect, test } from "vitest";
import { padLayout } from "../../playground/input/gamepad.ts";
import { BUILT_IN, loadBuiltIn } from "../../scenarios/index.ts";
import { hold, loadSimulation } from "./files/simulation.ts";

const Simulation = await loadSimulation();

const box = (size, position, rest = {}) => ({ shape: { box: { size } }, position, ...rest });

/** On a floor that ends 10 m from the origin. */
function open({ pieces = [], ...rest }) {
  const simulation = new Simulation();
  simulation.load(JSON.stringify({ version: 2, pieces: [box([20, 1, 20], [0, -0.5, 0]), ...pieces], ...rest }), false);
  return simulation;
}

describe("the solver view", () => {
  const ramp = (degrees) => ({ shape: { ramp: { width: 8, length: 3, degrees } }, position: [0, 0, -2] });
  const step = (height) => box([8, height, 4], [0, height / 2, -4]);
  const roof = (height) => box([8, 0.3, 4], [0, height + 0.15, -4]);

  test.each([
    ["A step of 40 cm, over the step height of 35 cm", { pieces: [step(0.4)] }],
    ["A step of 20 cm, over the step height of 10 cm", { pieces: [step(0.2)], settings: { stepHeight: 0.1 } }],
    ["A slope of 50°, over the slope limit of 45°", { pieces: [ramp(50)] }],
    ["A slope of 30°, over the slope limit of 25°", { pieces: [ramp(30)], settings: { maxSlopeDegrees: 25 } }],
    ["A wall, with no tread within the step height of 35 cm", { pieces: [step(3)] }],
    ["Headroom of 120 cm, too little for a height of 180 cm", { pieces: [roof(1.2)] }],
    ["Headroom of 170 cm, too little for a height of 180 cm", { pieces: [step(0.3), roof(2)] }],
    ["A drop of over 35 cm, and the ledge setting is block", { settings: { ledge: "block" } }],
  ])("keeps saying: %s", (reason, scenario) => {
    const simulation = open(scenario);
    const obstacles = () => JSON.parse(simulation.solver()).obstacles;
    hold(simulation, 180, [0, 1]);
    simulation.setOverlay("solver", true);
    for (let tick = 0; tick < 60; tick++) {
      expect(obstacles()).toEqual([reason]);
      hold(simulation, 1, [0, tick < 30 ? 1 : 0]);
    }
    hold(simulation, 30, [0, -1]);
    expect(obstacles()).toEqual([]);
  });

  test("names no obstacle on stairs that are climbed, and gives the limit that they pass", () => {
    const stairs = { shape: { stairs: { width: 4, steps: 20, rise: 0.3, run: 0.4 } }, position: [0, 0, -1] };
    const simulation = open({ pieces: [stairs] });
    simulation.setOverlay("solver", true);
    const reports = Array.from({ length: 90 }, () => {
      hold(simulation, 1, [0, 1]);
      return JSON.parse(simulation.solver());
    });
    expect(reports.flatMap(({ obstacles }) => obstacles)).toEqual([]);
    expect(reports.flatMap(({ decisions }) => decisions).join()).toContain("within the step height of 35 cm");
  });
});

test.each([
  ["Fell out of the level. Back to the start.", {}],
  ["Fell out of the level. Back to the last checkpoint.", { goals: [{ position: [0, 1, -2], checkpoint: true }] }],
  ["Burnt. Back to the start.", { pieces: [box([8, 3, 1], [0, 1, -5], { hazard: "Burnt" })] }],
  [
    "Crushed, with no room left for the capsule. Back to the start.",
    { pieces: [box([60, 1, 60], [0, 3, 0], { motion: { path: [[0, -2.5, 0]] } })] },
  ],
])("one who is sent back is told why: %s", (text, scenario) => {
  const simulation = open(scenario);
  hold(simulation, 330, [0, 1]);
  expect(JSON.parse(simulation.readouts()).sentBack.text).toBe(text);
  simulation.seek(10, Infinity);
  expect(JSON.parse(simulation.readouts()).sentBack).toBeNull();
});

describe("a trial", () => {
  const checks = [
    { axis: "z", max: -3, fault: "Too slow" },
    { axis: "z", min: -5, fault: "Too fast" },
  ];
  const scenario = {
    show: ["lanes"],
    characters: [4, 1, 8, 4].map((speed, lane) => ({ position: [2 * lane, 0, 0], settings: { speed } })),
    pieces: [box([1, 3, 1], [6, 1, -2], { hazard: "Burnt" })],
    trials: [{ name: "Dash", steps: [{ seconds: 1, move: [0, 1] }], checks, success: "Just right" }],
  };
  const lanes = (simulation) => JSON.parse(simulation.lanes());

  function finished() {
    const simulation = open(scenario);
    simulation.startTrial(0);
    hold(simulation, 59);
    expect(lanes(simulation)[0].outcome).toBeNull();
    hold(simulation, 1);
    return simulation;
  }

  test("gives each lane its outcome, and freezes the figures until the player steers", () => {
    const simulation = finished();
    const atEnd = lanes(simulation);
    expect(atEnd.map(({ outcome }) => outcome)).toEqual([
      { text: "Just right", fault: false },
      ...["Too slow", "Too fast", "Burnt"].map((text) => ({ text, fault: true })),
    ]);
    hold(simulation, 200);
    expect(lanes(simulation)).toEqual(atEnd);
    hold(simulation, 1, [1, 0]);
    expect(lanes(simulation)[0].outcome).toBeNull();
  });

  test("does not show one mover's outcome under another's name", () => {
    const simulation = finished();
    simulation.setSetting("mover", '"separation"');
    hold(simulation, 1);
    expect(lanes(simulation)[0]).toMatchObject({ mover: "separation", outcome: null });
  });
});

test.each([
  ["Stairs", "Never climbed"],
  ["Thin wall at speed", "Went through"],
])("compare's trial %s shows where separation fails and sweep does not", async (name, text) => {
  const scenario = await loadBuiltIn("compare");
  const simulation = new (await loadSimulation("sim-dynamics"))();
  simulation.load(JSON.stringify(scenario), false);
  simulation.startTrial(scenario.trials.findIndex((trial) => trial.name === name));
  hold(simulation, 600);
  const [sweep, separation] = JSON.parse(simulation.lanes()).map(({ outcome }) => outcome);
  expect([sweep.fault, separation]).toEqual([false, { text, fault: true }]);
});

describe("a gamepad", () => {
  const buttonsOf = (layout) => [...layout.values()].flatMap(({ buttons }) => buttons);

  test.each(BUILT_IN)("has a button of its own for every action of $name", async ({ name }) => {
    const scenario = await loadBuiltIn(name);
    const layout = padLayout(scenario);
    expect((scenario.actions ?? []).filter(({ key }) => !layout.has(key))).toEqual([]);
    expect(new Set(buttonsOf(layout)).size).toBe(buttonsOf(layout).length);
  });

  test("leaves the D-pad to the tilt", () => {
    const actions = [{ key: "KeyQ", label: "", effect: { turnGravity: "left" } }];
    expect(padLayout({ actions }).get("KeyQ").name).toBe("D-pad ←");
    expect(padLayout({ actions, tilt: {} }).get("KeyQ").name).toBe("X");
  });
});

test.each(BUILT_IN)("no text of $name names a key of the keyboard alone", async ({ name }) => {
  const { caption, labels = [] } = await loadBuiltIn(name);
  expect([caption, ...labels.map(({ text }) => text)].join("\n")).not.toMatch(/\b[CEFGQRT]\b|\bkeys?\b/);
});
