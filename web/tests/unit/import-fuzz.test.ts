import fc from "fast-check";
import { expect } from "vitest";
import { SurefootError } from "../../lib/error.ts";
import { parseLevel, parseRig } from "../../lib/import.ts";
import { areasOf, encode, trianglesOf } from "./files/geometry.ts";
import { floorFile } from "./files/gltf.ts";
import { fuzzer } from "./fuzz.ts";

const fuzz = fuzzer(4);

function expectSound(level) {
  expect(level.positions.every(Number.isFinite)).toBe(true);
  expect(level.indices.every((index) => index < level.positions.length / 3)).toBe(true);
  expect(level.meshes.reduce((end, { start, count }) => (start === end ? end + count : -1), 0)).toBe(
    level.indices.length,
  );
  expect(level.indices.length % 3).toBe(0);
}

const VALID = `# every kind of statement
mtllib a.mtl
o floor
v 0 0 0 1 0 0
v 2 0 0
v 2 0 1.5e0
v 1 0 \\
  1
v 1.0 0 2 # note
v -0 0 +2
vt 0 0
vn 0 1 0
usemtl stone
f 1/1/1 2//1 3/1 4 5 6
g wall
f -1 -2 -3
l 1 2
p 3
`;
const WORDS = ["v ", "f ", "g ", "o ", "\n", "\r", "\\\n", "\\", "#", "/", "-", ".", ",", "0", "7", "e", "1e39", "nan"]
  .concat(["1.#INF", "4294967297", "9".repeat(400), "\0", "\uFEFF", "\u00A0", " ", "\t", "f 1 2 3 4 5 1 3"])
  .map((word) => [...encode(word)]);
const edit = fc.record({
  at: fc.nat(),
  remove: fc.nat(6),
  insert: fc.oneof(fc.constantFrom(...WORDS), fc.array(fc.nat(255), { maxLength: 3 })),
});

fuzz(
  "a damaged OBJ gives a sound level or an error that names its cause",
  fc.array(edit, { maxLength: 12 }),
  async (edits) => {
    const bytes = [...encode(VALID)];
    for (const { at, remove, insert } of edits) bytes.splice(at % (bytes.length + 1), remove, ...insert);
    const level = await parseLevel(Uint8Array.from(bytes), { name: "a.obj" }).catch((error) => error);
    if (level instanceof Error) {
      expect(level.cause).toBeInstanceOf(SurefootError);
      expect(level.message.length).toBeLessThan(1000);
      return;
    }
    expectSound(level);
  },
);

const spelling = fc
  .tuple(fc.double({ min: -1e6, max: 1e6, noNaN: true }), fc.nat(18), fc.nat(3))
  .map(
    ([x, digits, form]) => [x.toFixed(digits), x.toExponential(digits), `${x}`, x.toExponential().toUpperCase()][form],
  );
const styled = fc.record({
  triangles: fc.array(fc.array(fc.array(spelling, { minLength: 3, maxLength: 3 }), { minLength: 3, maxLength: 3 }), {
    minLength: 1,
  }),
  end: fc.constantFrom("\n", "\r\n", "\r", "\r\r\n"),
  gap: fc.constantFrom(" ", "\t", "  \t", " \\END", "\\ END "),
  tail: fc.constantFrom("", " ", " # f 1 2 3", "#x", " # C:\\"),
  colour: fc.constantFrom([], ["1"], ["0.5", "0.5", "1"]),
  suffix: fc.constantFrom("", "/1", "//1", "/1/1", "//"),
  negative: fc.boolean(),
  encoding: fc.constantFrom("utf8", "utf16le", "utf16be"),
  mark: fc.constantFrom("", "\uFEFF"),
});

fuzz("however an OBJ is spelled, its triangles are the same", styled, async (style) => {
  const statements = style.triangles.flatMap((corners, at) => [
    ...corners.map((point) => ["v", ...point, ...style.colour]),
    ["f", ...[0, 1, 2].map((corner) => `${corner + (style.negative ? -3 : at * 3 + 1)}${style.suffix}`)],
  ]);
  const lines = statements.map((words) => words.join(style.gap.replace("END", style.end)) + style.tail);
  const bytes = Buffer.from(style.mark + lines.join(style.end), style.encoding.replace("be", "le"));
  const level = await parseLevel(style.encoding === "utf16be" ? bytes.swap16() : bytes);
  const read = (word) => Math.fround(Number(word)) + 0;
  expect(trianglesOf(level)).toEqual(style.triangles.map((corners) => corners.map((point) => point.map(read))));
});

const star = fc.record({
  radii: fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 4, maxLength: 40, size: "max" }),
  axis: fc.nat(2),
  turn: fc.constantFrom(1, -1),
});

fuzz("a star-shaped polygon is covered exactly, and keeps its winding", star, async ({ radii, axis, turn }) => {
  const step = (2 * Math.PI) / radii.length;
  const vertices = radii.map((radius, at) => {
    const point = [5, 5, 5];
    point[(axis + 1) % 3] = radius * Math.cos(turn * at * step);
    point[(axis + 2) % 3] = radius * Math.sin(turn * at * step);
    return `v ${point.join(" ")}\n`;
  });
  const level = await parseLevel(encode(`${vertices.join("")}f ${radii.map((_, at) => at + 1).join(" ")}`));
  const expected = radii.reduce((sum, radius, at) => sum + (radius * radii.at(at - 1) * Math.sin(step)) / 2, 0);
  const areas = areasOf(level).map((normal) => normal[axis] * turn);
  expect(Math.min(...areas)).toBeGreaterThan(-1e-2);
  expect(areas.reduce((sum, area) => sum + area)).toBeCloseTo(expected, 2);
});

const RICH = floorFile((json, file) => {
  const [primitive] = json.meshes[0].primitives;
  primitive.attributes.JOINTS_0 = file.accessor(new Uint8Array(12), "VEC4");
  primitive.attributes.WEIGHTS_0 = file.accessor(Array(12).fill(0.25), "VEC4");
  Object.assign(primitive, {
    mode: 5,
    indices: file.accessor(Uint8Array.of(0, 1, 2), "SCALAR"),
    targets: [{ POSITION: 0 }],
  });
  json.accessors[0].sparse = { count: 1, indices: { bufferView: 3, componentType: 5121 }, values: { bufferView: 0 } };
  json.bufferViews[0].byteStride = 12;
  json.nodes = [
    { mesh: 0, skin: 0, children: [1], weights: [0.5] },
    { mesh: 0, scale: [1, -1, 1], extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } } },
  ];
  json.skins = [{ joints: [1], inverseBindMatrices: file.accessor(Array(16).fill(1), "MAT4") }];
  const samplers = [{ input: file.accessor([0], "SCALAR"), output: 0, interpolation: "CUBICSPLINE" }];
  json.animations = [{ samplers, channels: [{ sampler: 0, target: { node: 1, path: "scale" } }] }];
}).gltf();

/** Every place in a JSON value that holds another, as its holder and key. */
function slotsOf(holder) {
  if (typeof holder !== "object" || holder === null) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...slotsOf(holder[key])]);
}

const junk = fc.constantFrom(
  undefined,
  null,
  -1,
  0,
  1,
  2,
  3,
  4,
  0.5,
  5122,
  5126,
  1e9,
  1e40,
  "",
  "VEC3",
  "constructor",
  true,
);
const change = fc.tuple(fc.nat(), fc.oneof(junk, fc.array(junk, { maxLength: 3 })));

fuzz(
  "a glTF with wrong fields gives a sound result or an error",
  fc.array(change, { maxLength: 3 }),
  async (changes) => {
    const json = JSON.parse(new TextDecoder().decode(RICH));
    const slots = slotsOf(json);
    for (const [at, value] of changes) slots[at % slots.length][0][slots[at % slots.length][1]] = value;
    const bytes = encode(JSON.stringify(json));
    const refused = (error) => expect(error).toBeInstanceOf(SurefootError);
    await parseLevel(bytes).then(expectSound, refused);
    await parseRig(bytes).then(({ joints, meshes }) => {
      expect(joints.every(({ parent }, joint) => parent < joint)).toBe(true);
      for (const mesh of meshes) {
        expect(mesh.joints.every((joint) => joint < joints.length)).toBe(true);
        expect(mesh.indices.every((index) => index < mesh.positions.length / 3)).toBe(true);
        expect([...mesh.positions, ...mesh.weights].every(Number.isFinite)).toBe(true);
      }
    }, refused);
  },
);
