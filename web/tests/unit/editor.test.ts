import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dragged } from "../../playground/editor/drags.ts";
import { locate } from "../../playground/editor/locate.ts";
import { alignedTo, copyBeside, movedTo, placedOn, resizedBy, rotatedBy } from "../../playground/editor/transforms.ts";
import { wireframe } from "../../playground/editor/wireframe.ts";
import { addScaled, basisToEuler, eulerToBasis, normalize } from "../../playground/math/vector.ts";

const box = { shape: { box: { size: [2, 1, 4] } }, position: [1, 0.5, 0] };
const near = (vector) => vector.map((value) => expect.closeTo(value, 3));

describe("rotations", () => {
  test("turn about z, then x, then y", () => {
    // x goes to y, that to z, and that back to x.
    expect(eulerToBasis([90, 90, 90])).toEqual([near([1, 0, 0]), near([0, 0, 1]), near([0, -1, 0])]);
  });

  test("give angles that mean the same, at the poles too", () => {
    const angle = fc.oneof(fc.integer({ min: -360, max: 360 }), fc.constantFrom(-180, -90, 0, 90, 180));
    const same = (angles) =>
      void expect(eulerToBasis(basisToEuler(eulerToBasis(angles)))).toEqual(eulerToBasis(angles).map(near));
    fc.assert(fc.property(fc.tuple(angle, angle, angle), same), { seed: 1, numRuns: 500 });
  });

  test("about one axis keep the other two angles at zero", () => {
    expect(rotatedBy({ rotation: [75, 0, 0] }, "pieces", 0, 45).rotation).toEqual([120, 0, 0]);
    expect(rotatedBy({ rotation: [0, 170, 0] }, "pieces", 1, 15).rotation).toEqual([0, -175, 0]);
    expect(rotatedBy({}, "characters", 1, -30)).toEqual({ yawDegrees: -30 });
  });
});

describe("a drag", () => {
  const eye = [4, 6, 9];
  const at = (point) => ({ origin: eye, direction: normalize(addScaled(point, eye, -1)) });
  const drag = (item, handle, from, to, snap = true) =>
    dragged({ item, list: "pieces", handle, ray: at(from), arm: 2 }, { ray: at(to), travel: 1, snap });

  test("along an arrow keeps the grabbed point under the pointer", () => {
    const move = (snap) => drag(box, { tool: "move", axis: 0 }, [2, 0.5, 0], [3.6, 0.5, 0], snap).position;
    expect([move(false), move(true)]).toEqual([
      [2.6, 0.5, 0],
      [2.5, 0.5, 0],
    ]);
  });

  test("of the middle stays level, and does nothing above the horizon", () => {
    expect(drag(box, { tool: "move" }, [1, 0.5, 0], [-2, 0.5, 1]).position).toEqual([-2, 0.5, 1]);
    expect(drag(box, { tool: "move" }, [1, 0.5, 0], [0, 9, 0])).toBeUndefined();
  });

  test("round a ring turns by the angle that was swept", () => {
    expect(drag(box, { tool: "turn", axis: 1 }, [3, 0.5, 0], [1, 0.5, -2]).rotation).toEqual([0, 90, 0]);
  });

  test("of a size's handle follows the item's own axis", () => {
    const turned = { ...box, rotation: [0, 90, 0] };
    expect(drag(turned, { tool: "resize", axis: 2 }, [3, 0.5, 0], [4, 0.5, 0]).shape.box.size).toEqual([2, 1, 6]);
    expect(drag(turned, { tool: "resize", axis: 2 }, [3, 0.5, 0], [-5, 0.5, 0]).shape.box.size[2]).toBeGreaterThan(0);
    expect(drag(turned, { tool: "resize" }, [1, 0.5, 0], [1, 1, 0]).shape.box.size).toEqual([4, 2, 8]);
  });
});

test("resizing changes a shape's own numbers, and scales only a mesh", () => {
  const resize = (shape, factors) => resizedBy({ shape }, "pieces", factors);
  const ramp = { ramp: { width: 2, length: 3, degrees: 45 } };
  expect(resize(ramp, [1, Math.sqrt(3), 1]).shape).toEqual({ ramp: { width: 2, length: 3, degrees: 60 } });
  expect(resize(ramp, [2, 2, 2]).shape).toEqual({ ramp: { width: 4, length: 6, degrees: 45 } });
  expect(resize({ sphere: { radius: 1 } }, [3, 1, 1]).shape).toEqual({ sphere: { radius: 3 } });
  expect(resize({ capsule: { radius: 1, height: 3 } }, [1, 1, 2]).shape).toEqual({ capsule: { radius: 2, height: 4 } });
  expect(resize({ mesh: "level" }, [1, 2, 1])).toEqual({ shape: { mesh: "level" }, scale: [1, 2, 1] });
});

test("what is set down touches the surface", () => {
  const body = { radius: 0.3, height: 1.8, up: [0, 1, 0] };
  const place = (item, list, normal) => placedOn(item, list, { point: [0, 3, 0], normal }, body).position;
  expect(place({ ...box, rotation: [90, 0, 0] }, "pieces", [0, 1, 0])).toEqual([0, 5, 0]);
  expect(place(box, "pieces", [1, 0, 0])).toEqual([1, 3, 0]);
  expect(place({}, "characters", [0, 1, 0])).toEqual([0, 3.02, 0]);
  expect(place({}, "characters", [0, -1, 0])).toEqual([0, 1.18, 0]);
});

test("a new piece stands along the up that it is given", () => {
  for (const up of [
    [0, -1, 0],
    [1, 0, 0],
    [0, Math.SQRT1_2, -Math.SQRT1_2],
  ]) {
    expect(eulerToBasis(alignedTo(box, up).rotation)[1]).toEqual(near(up));
  }
  expect(alignedTo(box, [0, 1, 0])).toBe(box);
});

test("a field's wireframe reaches as far as the field", () => {
  const points = wireframe({ shape: { zone: { size: [2, 4, 6] } }, position: [10, 0, 0], rotation: [90, 0, 0] }).flat();
  expect([0, 1, 2].map((axis) => Math.max(...points.map((point) => point[axis])))).toEqual(near([11, 3, 2]));
});

test("a copy stands against its original, and a ring moves with its centre", () => {
  expect(copyBeside(box).position).toEqual([3, 0.5, 0]);
  expect(movedTo({ ...box, repeat: { count: 4, about: [0, 0, 0] } }, [2, 0.5, 3]).repeat.about).toEqual([1, 0, 3]);
});

describe("an error's place in the text", () => {
  const text = '{"title": "é [{\\"", "pieces": [\n{"a": [], "shape": 1},\n{"shape": {"box": {"size": [1, -2, 3]}}}]}';
  const marked = (error, within = text) => {
    const { start, end } = locate(within, error);
    return `${within.slice(start, end)}|${within.slice(end, end + 4)}`;
  };

  test("is found by its path, or by the nearest parent that is written", () => {
    expect(marked({ message: "", path: "pieces[1].shape.box.size[1]" })).toBe("-2|, 3]");
    expect(marked({ message: "", path: "pieces[0].shape" })).toBe('"shape"|: 1}');
    expect(marked({ message: "", path: "pieces[1].mass" })).toBe('{|"sha');
    expect(locate(text, { message: "", path: "titles" })).toBeUndefined();
  });

  test("is found under a key that has a dot or an escape in it", () => {
    const meshes = '{"meshes": {"Floor.001": {"indices": 7}, "Floor": {}, "caf\\u00e9": {"positions": 8}}}';
    expect(marked({ message: "", path: "meshes.Floor.001.indices" }, meshes)).toBe('"indices"|: 7}');
    expect(marked({ message: "", path: "meshes.café.positions" }, meshes)).toBe('"positions"|: 8}');
  });

  test("is found by line and column in JSON that nests without end", () => {
    const deep = `{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`;
    expect(locate(deep, { message: "too deep at line 1 column 133", path: "a" })).toEqual({ start: 132, end: 133 });
  });

  test("is found by line and column, in bytes, where the text is not JSON", () => {
    expect(marked({ message: "expected `,` at line 2 column 6", path: "a" }, '{"a":\n"é" "b": 1}')).toBe('"|b": ');
  });
});
