// Which of a dropped level's meshes lies under a click, wherever the editor has put the level.

import { expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { meshAlong } from "../../playground/files/mesh-along.ts";
import { AS_READ } from "../../playground/project/level.ts";
import { encode } from "./files/geometry.ts";

const [WEST, EAST] = [0, 1];

/** A level tile 2 m square, centred on the x axis. */
const tile = (name, x) =>
  `o ${name}\nv ${x - 1} 0 -1\nv ${x - 1} 0 1\nv ${x + 1} 0 1\nv ${x + 1} 0 -1\nf -4 -3 -2 -1\n`;
const level = await parseLevel(encode(tile("west", -3) + tile("east", 3)));

const plain = (edits) => ({ shape: { mesh: "level" }, ...edits });
const under = (x, z, pieces, fit = AS_READ) => meshAlong(level, fit, pieces, [x, 50, z, 0, -1, 0]);

test("a click finds a moved, turned or stretched level where it is, and not where it was", () => {
  expect(under(3, 0, [plain()])).toBe(EAST);
  expect(under(3, 0, [plain({ position: [6, 0, 0] })])).toBe(WEST);
  // A quarter turn to the left takes +x to -z.
  const turned = [plain({ position: [10, 0, 0], rotation: [0, 90, 0], scale: [2, 1, 1] })];
  expect([under(10, -6, turned), under(10, 6, turned), under(3, 0, turned)]).toEqual([EAST, WEST, undefined]);
});

test("the aligning part goes by its own piece, and the nearer of two pieces wins whatever their scales", () => {
  const fit = { ...AS_READ, aligning: new Set([EAST]) };
  const aligning = (y) => ({ shape: { mesh: "level-aligning" }, position: [-6, y, 0], scale: [1, 10, 1] });
  expect(under(3, 0, [plain(), aligning(1)], fit)).toBeUndefined();
  expect(under(-3, 0, [plain(), aligning(1)], fit)).toBe(EAST);
  expect(under(-3, 0, [plain(), aligning(-1)], fit)).toBe(WEST);
});
