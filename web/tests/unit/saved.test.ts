// A character as JSON. The fixtures are shared with Rust's tests, so each language opens what the other writes.

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SurefootError, World } from "../../lib/index.ts";
import { fuzzer } from "./fuzz.ts";
import { expectNear, expectRefusal, onFloor, play } from "./worlds.ts";

const fixture = (name) =>
  readFileSync(new URL(`../../../crate/tests/online/fixtures/${name}`, import.meta.url), "utf8");
const FROZEN = fixture("character-v1.json");

test("version 1 opens with all that it holds, with its snapshot or without", () => {
  const { snapshot, ...fields } = JSON.parse(FROZEN);
  for (const json of [FROZEN, fields]) {
    const hero = new World().addCharacterFromJSON(json);
    expect(hero.position).toEqual([12.5, 3.25, -7]);
    expectNear([...hero.velocity, ...hero.up, ...hero.facing], [1.5, 2, -0.5, 0, -1, 0, 1, 0, 0]);
    expect([hero.crouching, hero.gravity]).toEqual([true, { rotation: [0, 0, 1, 0], strength: 4.5 }]);
    expect(hero.settings).toMatchObject({ acceleration: Number.POSITIVE_INFINITY, braking: 30, ledge: "step-off" });
    expect(hero.toJSON()).toMatchObject({ input: fields.input, settings: fields.settings });
  }
  expect(snapshot).toMatch(/^c7/);
});

test("one who is saved in a jump goes on to the same bits, with its settings and its facing", () => {
  const { world, hero } = onFloor({ acceleration: Number.POSITIVE_INFINITY, airJumps: 1 });
  hero.setInput({ velocity: [1.1, 0, 2.3], face: [-1, 0, 0.3], jump: true });
  play(world, 0.3);
  const later = onFloor();
  later.world.removeCharacter(later.hero);
  const loaded = later.world.addCharacterFromJSON(JSON.parse(JSON.stringify(hero)));
  expect([loaded.settings, loaded.facing]).toEqual([hero.settings, hero.facing]);
  for (const each of [world, later.world]) play(each, 1);
  expect(loaded.snapshot()).toEqual(hero.snapshot());
});

test("bad JSON gets the words that it gets in Rust, and changes nothing", () => {
  const { world } = onFloor();
  const hash = world.hash();
  for (const [path, value, words] of JSON.parse(fixture("refusals.json"))) {
    const [saved, names] = [JSON.parse(FROZEN), path.split("/").slice(1)];
    const [name, parent] = [names.pop(), names.reduce((object, key) => object[key], saved)];
    if (value === "(left out)") delete parent[name];
    else parent[name] = value;
    expectRefusal(() => world.addCharacterFromJSON(saved), words);
  }
  for (let end = 0; end < FROZEN.trimEnd().length; end++) {
    expectRefusal(() => world.addCharacterFromJSON(FROZEN.slice(0, end)), "the saved character is cut short");
  }
  expectRefusal(() => world.addCharacterFromJSON("<html>"), "is not JSON");
  expectRefusal(() => world.addCharacterFromJSON({ ...JSON.parse(FROZEN), position: [0, Number.NaN, 0] }), "finite");
  expect(world.hash()).toBe(hash);
});

const paths = (value, path = []) =>
  typeof value === "object" && value
    ? Object.entries(value).flatMap(([name, part]) => [[...path, name], ...paths(part, [...path, name])])
    : [];
const edit = fc.tuple(fc.constantFrom(...paths(JSON.parse(FROZEN))), fc.oneof(fc.double(), fc.nat(9), fc.anything()));

fuzzer(1)("any JSON is refused whole, or steps", fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
  const saved = JSON.parse(FROZEN);
  for (const [path, value] of edits) {
    const parent = path.slice(0, -1).reduce((object, key) => object?.[key], saved);
    if (typeof parent === "object" && parent) parent[path.at(-1)] = structuredClone(value);
  }
  const { world } = onFloor();
  const hash = world.hash();
  try {
    const hero = world.addCharacterFromJSON(saved);
    play(world, 0.1);
    expect([...hero.position, ...hero.velocity].every(Number.isFinite)).toBe(true);
  } catch (error) {
    if (!(error instanceof SurefootError)) throw error;
    expect(world.hash()).toBe(hash);
  }
  world.free();
});
