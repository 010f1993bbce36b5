import { readFile } from "node:fs/promises";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { parseRig } from "../../lib/import.ts";
import { boxOf, chunks, encode } from "./files/geometry.ts";
import { FLOOR, floorFile } from "./files/gltf.ts";
import { listSamples } from "./files/samples.ts";

/** Every vertex, skinned in the rest pose. */
function restingVertices({ joints, meshes, inverseBinds }) {
  const worlds = [];
  for (const { parent, translation, rotation, scale } of joints) {
    const local = new Matrix4().compose(
      new Vector3(...translation),
      new Quaternion(...rotation),
      new Vector3(...scale),
    );
    worlds.push(parent < 0 ? local : local.premultiply(worlds[parent]));
  }
  const matrices = worlds.map((world, joint) => world.multiply(new Matrix4().fromArray(inverseBinds, joint * 16)));
  return meshes.flatMap((mesh) =>
    chunks(mesh.positions, 3).flatMap((point, vertex) => {
      const sum = new Vector3();
      for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
        sum.addScaledVector(new Vector3(...point).applyMatrix4(matrices[mesh.joints[at]]), mesh.weights[at]);
      }
      return sum.toArray();
    }),
  );
}

const shift = (y) => new Matrix4().makeTranslation(0, y, 0).elements;

/** `FLOOR` on the tip of two bones under a scaled armature. The file lists children before parents. */
function rigFile(change = () => {}) {
  return floorFile((json, file) => {
    Object.assign(json.meshes[0].primitives[0].attributes, {
      JOINTS_0: file.accessor(Uint8Array.of(0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0), "VEC4"),
      WEIGHTS_0: file.accessor([1, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0], "VEC4"),
    });
    json.nodes = [
      { mesh: 0, skin: 0 },
      { name: "tip", translation: [0, 2, 0] },
      { name: "base", children: [1] },
      { name: "armature", scale: [2, 2, 2], children: [2] },
    ];
    json.skins = [{ joints: [2, 1], inverseBindMatrices: file.accessor([...shift(0), ...shift(-2)], "MAT4") }];
    json.scenes[0].nodes = [0, 3];
    change(json, file);
  });
}

const parse = (change) => parseRig(rigFile(change).glb());

function animate(path, times, values, interpolation) {
  return (json, file) => {
    const output = file.accessor(values, path === "rotation" ? "VEC4" : "VEC3", { normalized: !Array.isArray(values) });
    const samplers = [{ input: file.accessor(times, "SCALAR"), output, interpolation }];
    const channels = [1, 0].map((node) => ({ sampler: 0, target: { node, path } }));
    json.animations = [{ name: "wave", samplers, channels }];
  };
}

test("joints follow their parents, and carry the vertices that they weigh most on", async () => {
  const rig = await parse();
  expect(rig.joints.map(({ name, parent }) => `${name} ${parent}`)).toEqual(["armature -1", "base 0", "tip 1"]);
  expect(rig.joints.map(({ points }) => [...points])).toEqual([[], [], [0, -2, 0, 0, -2, 2, 1, -2, 0]]);
  expect([...rig.meshes[0].joints.subarray(0, 2), ...rig.meshes[0].weights.subarray(0, 4)]).toEqual([
    2, 1, 0.75, 0.25, 0, 0,
  ]);
  expect(restingVertices(rig)).toEqual(FLOOR.map((value) => 2 * value));
});

test("a second skin and a rigid mesh on a bone end where the file puts them", async () => {
  const rig = await parse((json, file) => {
    json.skins.push({ joints: [2, 1], inverseBindMatrices: file.accessor([...shift(5), ...shift(3)], "MAT4") });
    json.nodes.push({ mesh: 0, skin: 1 }, { mesh: file.mesh(FLOOR), translation: [0, 1, 0] }, { mesh: 1 });
    json.nodes[1].children = [5];
    json.scenes[0].nodes.push(4, 6);
  });
  expect(chunks(restingVertices(rig), 9).map((triangle) => triangle[1])).toEqual([0, 10, 6]);
  expect(rig.warnings).toEqual(["Left out meshes that do not move with the skeleton."]);
});

test("a spline is sampled along its tangents", async () => {
  // y = t² over two seconds
  const keys = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 4, 0, 0, 4, 0];
  const { tracks } = (await parse(animate("translation", [0, 2], keys, "CUBICSPLINE"))).clips[0];
  expect(tracks).toMatchObject([{ joint: 2, path: "translation", step: false }]);
  expect(tracks[0].times.length).toBeGreaterThan(30);
  for (const [key, time] of tracks[0].times.entries()) expect(tracks[0].values[key * 3 + 1]).toBeCloseTo(time ** 2, 5);
});

test("quantised, stepped rotations come out as numbers from -1 to 1", async () => {
  const { clips } = await parse(animate("rotation", [0.5], Int16Array.of(0, -32768, 0, 0), "STEP"));
  expect(clips).toMatchObject([{ name: "wave", tracks: [{ values: Float32Array.of(0, -1, 0, 0), step: true }] }]);
});

test("a material gives its colour and texture, and does without a missing one", async () => {
  const file = rigFile((json, file) => {
    const extensions = { KHR_texture_transform: { scale: [2, 2], offset: [0, 1] } };
    json.materials = [
      { pbrMetallicRoughness: { baseColorFactor: [1, 0.2159, 0, 1], baseColorTexture: { index: 0, extensions } } },
    ];
    Object.assign(json, { textures: [{ source: 0 }], images: [{ uri: "skin.png" }] });
    json.meshes[0].primitives[0].material = 0;
    json.meshes[0].primitives[0].attributes.TEXCOORD_0 = file.accessor([0, 0, 1, 0, 0, 1], "VEC2");
  });
  const [mesh] = (await parseRig(file.glb(), { resolve: () => Uint8Array.of(7) })).meshes;
  expect([...mesh.colors.subarray(0, 4)]).toEqual([255, 128, 0, 255]);
  expect(mesh.texture).toEqual({ image: Uint8Array.of(7), uvs: Float32Array.of(0, 1, 2, 1, 0, 3) });

  const plain = await parseRig(file.glb());
  expect(plain.meshes[0].texture).toBeUndefined();
  expect(plain.warnings).toEqual([expect.stringContaining("A texture is missing")]);
});

test.each([
  ["it has no skinned mesh", floorFile().glb()],
  ["a character needs the skeleton that glTF holds", encode("v 0 0 0")],
  ["a vertex follows joint 1, but its skin has 1", rigFile((json) => json.skins[0].joints.pop()).glb()],
  ["has 2 times, and another number of values", rigFile(animate("scale", [0, 1], [1, 1, 1])).glb()],
])("refusal: %s", async (message, bytes) => {
  await expect(parseRig(bytes)).rejects.toThrow(message);
});

const samples = listSamples("rigs");
describe.skipIf(samples.length === 0)("sample rigs", () => {
  test.each(samples)("$name skins to the box in the samples' README", async ({ path, triangles, box }) => {
    const rig = await parseRig(await readFile(path));
    expect(rig.meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0)).toBe(triangles);
    for (const [at, value] of boxOf(restingVertices(rig)).entries())
      expect(Math.abs(value - box[at])).toBeLessThan(0.0051);
    expect(rig.clips.length).toBeGreaterThan(0);
    expect(rig.warnings).toEqual([]);
  });
});

test("a primitive that uses part of a shared list of vertices keeps their weights, morphs and colours", async () => {
  const { meshes } = await parse((json, file) => {
    const attributes = {
      POSITION: file.accessor([9, 9, 9, ...FLOOR], "VEC3"),
      JOINTS_0: file.accessor(Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0), "VEC4"),
      WEIGHTS_0: file.accessor(Array(4).fill([1, 0, 0, 0]).flat(), "VEC4"),
      COLOR_0: file.accessor([1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1], "VEC3"),
    };
    const targets = [{ POSITION: file.accessor([0, 9, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0], "VEC3") }];
    const indices = file.accessor(Uint8Array.of(1, 2, 3), "SCALAR");
    json.meshes[0] = { primitives: [{ attributes, targets, indices }], weights: [0.5] };
  });
  const [{ positions, indices, joints, colors }] = meshes;
  expect([...positions]).toEqual(FLOOR.with(1, 2));
  expect([...indices]).toEqual([0, 1, 2]);
  // The rig's joints are the armature, the base and the tip.
  expect(chunks(joints, 4).map(([strongest]) => strongest)).toEqual([2, 1, 2]);
  expect([...colors]).toEqual([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255]);
});

test("a level's option is refused, since it would do nothing to a rig", async () => {
  await expect(parseRig(rigFile().glb(), { scale: 0.01 })).rejects.toThrow("scale is not an option of parseRig");
});
