// The guess at a level's unit and up axis, on levels that are built in metres and written in other units.

import { BoxGeometry, PlaneGeometry, SphereGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { describe, expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { toObj } from "./files/geometry.ts";

const block = ([x, y, z], [width, height, depth], cuts = 1) =>
  new BoxGeometry(width, height, depth, cuts, 1, cuts).translate(x, y + height / 2, z);
const ground = (width) => new PlaneGeometry(width, width).rotateX(-Math.PI / 2);

/** Two storeys with ceilings of 3 m, and walls between their rooms. */
function building(width, cuts = 1) {
  const slabs = [0, 1, 2].map((storey) => block([0, 3.2 * storey, 0], [width, 0.2, width], cuts));
  return [...slabs, ...[-0.5, 0, 0.5].map((x) => block([x * width, 0, 0], [0.2, 6.6, width]))];
}

const crates = (width, size) =>
  Array.from({ length: 9 }, (_, at) => block([((at - 4) * width) / 10, 0, 0], [size, size, size]));

function suggestion(parts, move) {
  const { attributes, index } = mergeGeometries(parts);
  return parseLevel(toObj(attributes.position.array, index.array, move)).then(({ suggested }) => suggested);
}

describe.each([
  ["y", (point) => point],
  ["z", ([x, y, z]) => [x, -z, y]],
])("with %s up", (up, turn) => {
  test.each([
    ["a house in millimetres", building(15), 0.001, 0.001],
    ["a house in centimetres", building(15), 0.01, 0.01],
    ["a finely cut house in centimetres", building(15, 60), 0.01, 0.01],
    ["a building in inches", building(40), 0.0254, 0.02],
    ["a building at 16 units a metre", building(60), 1 / 16, 0.05],
    ["a building at 8 units a metre", building(90), 1 / 8, 0.1],
    ["a yard in centimetres", [ground(30), ...crates(30, 1.5)], 0.01, 0.01],
    ["a terminal 800 m long", building(800), 1, 1],
    ["a hangar with a roof at 24 m", [ground(120), block([0, 24, 0], [120, 1, 120])], 1, 1],
    ["a test ground of a square kilometre", [ground(1000), ...crates(1000, 5)], 1, 1],
  ])("%s", async (_, parts, unit, scale) => {
    expect(await suggestion(parts, (point) => turn(point.map((value) => value / unit)))).toEqual({ scale, up });
  });
});

test("a sky dome is no ceiling", async () => {
  const dome = new SphereGeometry(300, 16, 8, 0, 2 * Math.PI, 0, Math.PI / 2).scale(-1, 1, 1);
  const town = Array.from({ length: 10 }, () => crates(400, 2)).flat();
  expect(await suggestion([ground(600), dome, ...town])).toEqual({ scale: 1, up: "y" });
});
