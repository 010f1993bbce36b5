import { expect, test } from "vitest";
import { pictureSize, Resolution } from "../../playground/graphics/resolution.ts";

/** Plays frames on a GPU whose time is `fullTime` at a ratio of 1, and goes with the count of pixels. */
function play(resolution, fullTime, frames, native = 1) {
  const ratios = [];
  for (let frame = 0; frame < frames; frame++) {
    ratios.push(resolution.ratio(native));
    resolution.record(fullTime * ratios.at(-1) ** 2, native);
  }
  return ratios;
}

test("a picture has the screen's pixels", () => {
  expect(pictureSize(400, 300, 2, 8192)).toEqual({ width: 800, height: 600, ratio: 2 });
});

test("a picture past the texture limit keeps its shape, and at least one pixel", () => {
  expect(pictureSize(32768, 400, 1, 8192)).toMatchObject({ width: 8192, height: 100 });
  expect(pictureSize(1, 100000, 1, 2048)).toMatchObject({ width: 1, height: 2048 });
});

test("a vast picture is held to the pixels of a 4K screen", () => {
  expect(pictureSize(7680, 4320, 2, 16384)).toMatchObject({ width: 3840, height: 2160 });
});

test("a single slow frame changes nothing", () => {
  const resolution = new Resolution();
  resolution.record(2000, 1);
  expect(new Set(play(resolution, 16, 100))).toEqual(new Set([1]));
});

test.each([25, 41, 60, 100, 150])("a GPU that takes %i ms settles on one resolution that it can keep up", (time) => {
  const settled = new Set(play(new Resolution(), time, 2000).slice(50));
  expect(settled.size).toBe(1);
  expect(time * [...settled][0] ** 2).toBeLessThanOrEqual(40);
});

test("the resolution has a floor, and comes back when frames are quick again", () => {
  const resolution = new Resolution();
  expect(play(resolution, 5000, 500, 2).at(-1)).toBe(0.5);
  expect(play(resolution, 2, 2000, 2).at(-1)).toBe(2);
});
