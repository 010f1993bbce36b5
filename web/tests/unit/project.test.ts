// The parts of a project that need no page: its stored form, its level, and the joining of typed and other changes.

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { merge } from "../../playground/editor/merge.ts";
import { levelIn } from "../../playground/files/level-in-scene.ts";
import { parseLevelNearOrigin } from "../../playground/files/origin.ts";
import { AS_READ } from "../../playground/project/level.ts";
import { twinsIn, withLevel, withTwinsJoined } from "../../playground/project/level-pieces.ts";
import { refusalOf } from "../../playground/project/refusal.ts";
import { fromStored, toStored } from "../../playground/project/stored.ts";
import { applyTuning } from "../../playground/project/tuning.ts";
import { open, stateOf } from "./share/fake-host.ts";
import { rampsObj } from "./share/ramps.ts";
import { fromTypedJson } from "./share/typed-json.ts";

const level = await parseLevel(rampsObj());
const BARE = { name: "ramps.obj", scenario: { version: 1 } };
const tagged = (scene, ...meshes) => withLevel(scene, { level, fit: { ...AS_READ, aligning: new Set(meshes) } });

describe("a stored project", () => {
  // What has been released must always open. Never change this fixture.
  const frozen = fromTypedJson(readFileSync(new URL("share/fixtures/project-v1.json", import.meta.url), "utf8"));

  test("of version 1 opens whole", () => {
    const work = fromStored(frozen);
    expect(work).toMatchObject({ tick: 30, view: { angles: [0.5, -0.25] }, tuning: { camera: { distance: 9 } } });
    expect(work.scene.scenario.rig).toEqual({ name: "fox.glb", data: "Z2xURg==", options: { forward: [1, 0, 0] } });
    expect(work.scene.level.level.meshes.map(({ name }) => name)).toEqual(["floor", "east", "west"]);
    // The east ramp begins 10 units out, at a scale of 2.
    expect(work.scene.meshes.get("level-aligning").positions[0]).toBe(20);
    // Half a second ahead at 6 m/s, from z = 2.
    expect(stateOf(open(work)).position).toEqual([1, 0, -1].map((value) => expect.closeTo(value, 1)));
  });

  test("of version 1 with every tag opens whole, and is stored as it was read", () => {
    const scene = JSON.parse(readFileSync(new URL("share/fixtures/project-tags-v1.json", import.meta.url), "utf8"));
    const work = fromStored({ ...frozen, scene, run: undefined });
    expect([...work.scene.meshes.keys()]).toEqual(scene.scenario.pieces.map(({ shape }) => shape.mesh));
    expect(stateOf(open(work)).tick).toBe(0);
    expect(toStored(work, 1).scene.fit).toEqual(scene.fit);
  });

  test("holds its level once, however it is tagged", () => {
    const { files } = toStored({ scene: tagged(BARE, 1) }, 1);
    expect(files).toEqual({ level, meshes: [], rig: undefined });
  });

  test("of a newer version says so", () => {
    expect(() => fromStored({ ...frozen, scene: { ...frozen.scene, version: 2 } })).toThrow(/newer version/);
  });
});

describe("a tagged level", () => {
  const { scenario } = tagged(tagged(BARE), 1);
  const [plain, twin] = scenario.pieces;
  const after = (...pieces) => withTwinsJoined(scenario, { ...scenario, pieces }).pieces;
  const moved = { position: [0, 5, 0], rotation: [0, 90, 0] };

  test("moves, is copied and is deleted as one, by either of its pieces", () => {
    const both = [plain, twin].map((piece) => ({ ...piece, ...moved }));
    expect(after(both[0], twin)).toEqual(both);
    expect(after(plain, both[1])).toEqual(both);
    expect(after(plain, both[0], twin)).toEqual([plain, both[0], twin, both[1]]);
    expect(after(twin)).toEqual([]);
    expect([...twinsIn(scenario)]).toEqual([[1, 0]]);
  });

  test("stays where it was put when every mesh is tagged, and when none is", () => {
    const scene = { ...BARE, scenario: { version: 1, pieces: [{ ...plain, ...moved }] } };
    expect(tagged(scene, 0, 1, 2).scenario.pieces).toEqual([{ ...twin, ...moved }]);
    expect(tagged(tagged(scene, 0, 1, 2)).scenario.pieces).toEqual(scene.scenario.pieces);
  });

  describe("with several tags", () => {
    const fit = { ...AS_READ, aligning: new Set([1]), slippery: new Set([1]), water: new Set([2]) };
    const scene = withLevel(BARE, { level, fit });
    const { pieces, version } = scene.scenario;

    test("has a piece for each set of tags, in the version that has them", () => {
      expect(pieces.map(({ name: _, shape, ...tags }) => [shape.mesh, tags])).toEqual([
        ["level", {}],
        ["level-water", { water: true }],
        ["level-aligning-slippery", { align: true, friction: 0.1 }],
      ]);
      expect([scenario.version, version]).toEqual([1, 3]);
    });

    test("moves as one, and each piece keeps its tags", () => {
      const edited = { version, pieces: pieces.with(1, { ...pieces[1], ...moved }) };
      expect(withTwinsJoined(scene.scenario, edited).pieces).toEqual(pieces.map((piece) => ({ ...piece, ...moved })));
      expect(Object.fromEntries(twinsIn(scene.scenario))).toEqual({ 1: 0, 2: 0 });
    });

    test("has its tags again when only its meshes come in a link", () => {
      const recovered = levelIn({ ...scene, level: undefined });
      expect(recovered.level.meshes.map(({ name }) => name)).toEqual([
        "Level",
        "Water part",
        "Aligning, slippery part",
      ]);
      expect(recovered.fit).toEqual({
        ...AS_READ,
        water: new Set([1]),
        aligning: new Set([2]),
        slippery: new Set([2]),
      });
    });
  });

  test("whose parts came set apart keeps them so", () => {
    const apart = { version: 1, pieces: [plain, { ...twin, ...moved }] };
    const edited = { version: 1, pieces: [{ ...plain, glass: true }, apart.pieces[1]] };
    expect(withTwinsJoined(apart, edited)).toEqual(edited);
  });
});

test("an OBJ at x = 4,500,000 comes to the origin with its tenths of a metre, and a near one stays", async () => {
  const read = (x) =>
    parseLevelNearOrigin(
      rampsObj((point) => point.with(0, point[0] + x)),
      { name: "ramps.obj" },
    );
  const far = await read(4_500_000);
  expect([...far.positions].filter((_, at) => at % 3 === 0)).toEqual(
    [...level.positions].filter((_, at) => at % 3 === 0),
  );
  expect(far.warnings).toEqual([expect.stringMatching(/4,500,000.*brought to the origin/)]);
  expect((await read(500)).positions[0]).toBe(490);
});

describe("typed JSON and changes made meanwhile", () => {
  const [floor, box, stairs] = ["floor", "box", "stairs"].map((name) => ({ name, position: [0, 0, 0] }));
  const base = { title: "A", pieces: [floor, box] };

  test("are both kept", () => {
    const typed = { title: "B", pieces: [floor, { ...box, glass: true }] };
    const present = { title: "A", sky: "dusk", pieces: [floor, { ...box, position: [1, 0, 0] }, stairs] };
    const pieces = [floor, { ...box, glass: true, position: [1, 0, 0] }, stairs];
    expect(merge(base, typed, present, false)).toEqual({ title: "B", sky: "dusk", pieces });
  });

  test("name a value that both have changed, unless the text is to win", () => {
    const at = (x) => ({ ...base, pieces: [floor, { ...box, position: [x, 0, 0] }] });
    expect(() => merge(base, at(1), at(2), false)).toThrow(/^pieces\[1\]\.position has also been changed/);
    expect(() => merge(base, at(1), { ...base, pieces: [floor] }, false)).toThrow(/^pieces\[1\] /);
    expect(merge(base, at(1), at(2), true)).toEqual(at(1));
  });

  test("keep every item that either added, and none that either deleted", () => {
    const old = [0, 1, 2, 3, 4].map((name) => ({ name }));
    const names = (list) => list.map(({ name }) => name).sort();
    const property = fc.property(fc.subarray(old), fc.nat(5), fc.nat(5), (kept, at, other) => {
      const present = old.toSpliced(other, 0, { name: 9 });
      expect(names(merge(old, kept, present, false))).toEqual([...names(kept), 9]);
      expect(names(merge(old, old.toSpliced(at, 0, { name: 8 }), present, false))).toEqual([0, 1, 2, 3, 4, 8, 9]);
    });
    fc.assert(property, { seed: 1 });
  });
});

test.each([
  [{ settings: { maxSlopeDegrees: 200 } }, /^Max slope must be [^:]*\.$/],
  [{ settings: { airJumps: 1.5 } }, /^Air jumps must be /],
  [{ settings: { height: 0.1 } }, /^Height must be /],
  [{ settings: { braking: -1 } }, /^Braking must be a number from 0 to Infinity\.$/],
  [{ camera: { minPitchDegrees: 10, maxPitchDegrees: 5 } }, /^Max pitch must be a number from min pitch to 90\.$/],
  [{ gravity: { strength: -1 } }, /^Strength must be a number from 0 to 1000\.$/],
])("the refusal of %j is in the panel's words", (changes, sentence) => {
  const refusal = () => {
    try {
      applyTuning(open({ scene: BARE }).simulation, changes);
    } catch (error) {
      return refusalOf(error);
    }
  };
  expect(refusal()).toMatch(sentence);
  expect(refusal()).not.toMatch(/[a-z][A-Z]|at line/);
});
