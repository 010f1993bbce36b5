import { readFile } from "node:fs/promises";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { parseLevel, parseRig } from "../../lib/import.ts";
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

test("a material's alpha and its texture's wraps are kept, and an opaque one ignores its alpha", async () => {
  const read = async (material, sampler = {}) => {
    const file = rigFile((json) => {
      const pbrMetallicRoughness = { baseColorFactor: [1, 1, 1, 0.2], baseColorTexture: { index: 0 } };
      json.materials = [{ pbrMetallicRoughness, ...material }];
      Object.assign(json, { textures: [{ source: 0, sampler: 0 }], samplers: [sampler], images: [{ uri: "a.png" }] });
      json.meshes[0].primitives[0].material = 0;
    });
    const [{ alpha, colors, texture }] = (await parseRig(file.glb(), { resolve: () => Uint8Array.of(7) })).meshes;
    return [alpha, colors[3], texture.wrap, texture.nearest];
  };
  expect(await read({})).toEqual([undefined, 255, undefined, undefined]);
  expect(await read({ alphaMode: "MASK" }, { wrapS: 33071 })).toEqual([
    { mode: "mask", cutoff: 0.5 },
    51,
    ["clamp", "repeat"],
    undefined,
  ]);
  expect(await read({ alphaMode: "BLEND" }, { wrapT: 33648, magFilter: 9728 })).toEqual([
    { mode: "blend" },
    51,
    ["repeat", "mirror"],
    true,
  ]);
});

test("a hidden node hides its children, in a rig and in a level", async () => {
  const bytes = rigFile((json, file) => {
    const [hidden, shown] = [false, true].map((visible) => ({ KHR_node_visibility: { visible } }));
    json.nodes.push({ extensions: hidden, children: [5] }, { extensions: shown, mesh: file.mesh(FLOOR) });
    json.nodes[1].children = [4];
  }).glb();
  const [rig, level] = [await parseRig(bytes), await parseLevel(bytes)];
  expect([rig.meshes[0].indices.length, level.indices.length]).toEqual([3, 3]);
  expect([...rig.warnings, ...level.warnings]).toEqual(Array(2).fill("Left out meshes that the file hides."));
});

test("a pointer to a node's transform is a track, and any other is warned of", async () => {
  const { clips, warnings } = await parse((json, file) => {
    animate("translation", [0], [1, 2, 3])(json, file);
    json.animations[0].channels = ["/nodes/1/translation", "/materials/0/emissiveFactor"].map((pointer) => ({
      sampler: 0,
      target: { path: "pointer", extensions: { KHR_animation_pointer: { pointer } } },
    }));
  });
  expect(clips[0].tracks).toMatchObject([{ joint: 2, path: "translation", values: Float32Array.of(1, 2, 3) }]);
  expect(warnings).toEqual([expect.stringContaining("Left out animations of materials")]);
});

test("a model with no skin is rigid parts on its animated nodes, and keeps those that are still", async () => {
  const file = floorFile((json, file) => {
    json.nodes = [
      { name: "body", mesh: 0 },
      { name: "leg", translation: [0, 2, 0], children: [2] },
      { mesh: 0, translation: [0, -1, 0] },
    ];
    json.scenes[0].nodes = [0, 1];
    animate("rotation", [0], [0, 0, 0, 1])(json, file);
    json.animations[0].channels.pop();
  });
  const rig = await parseRig(file.glb());
  expect(rig.joints.map(({ name, points }) => [name, points[1]])).toEqual([
    ["body", 0],
    ["leg", -1],
  ]);
  expect(chunks(restingVertices(rig), 9).map((triangle) => triangle[1])).toEqual([0, 1]);
});

test.each([
  ["VRM", (bones) => bones.map(([bone, node]) => ({ bone, node })), -1],
  ["VRMC_vrm", (bones) => Object.fromEntries(bones.map(([bone, node]) => [bone, { node }])), 1],
])("the bone map of %s gives the legs and the facing", async (extension, write, z) => {
  const rig = await parse((json) => {
    const bones = ["left", "right"].flatMap((side) =>
      ["UpperLeg", "LowerLeg", "Foot"].map((bone, link) => {
        const node = json.nodes.push({ name: side + bone }) - 1;
        const parent = json.nodes[link ? node - 1 : 2];
        parent.children = [...(parent.children ?? []), node];
        return [side + bone, node];
      }),
    );
    json.extensions = { [extension]: { humanoid: { humanBones: write(bones) } } };
  });
  expect(rig.legs.map(({ hip, ankle }) => [hip, ankle].map((joint) => rig.joints[joint].name))).toEqual([
    ["leftUpperLeg", "leftFoot"],
    ["rightUpperLeg", "rightFoot"],
  ]);
  expect([rig.forward, rig.arms]).toEqual([[0, 0, z], undefined]);
});

describe("clips in other files", () => {
  const QUARTER = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  /** The model is hips one unit up, with two bones of one unit. */
  const model = rigFile((json) => {
    json.nodes = [
      { mesh: 0, skin: 0 },
      { name: "Left_Leg", translation: [0, -1, 0] },
      { name: "Hips", translation: [0, 1, 0], children: [1, 4] },
      { name: "armature", children: [2] },
      { name: "Spine", translation: [0, 1, 0] },
    ];
    json.skins[0].joints.push(4);
    delete json.skins[0].inverseBindMatrices;
  }).glb();

  /** `nodes` are the hips, the leg and the spine. The clip lifts the hips and holds the others as they rest. */
  function clipFile(armature, nodes, lift) {
    return floorFile((json, file) => {
      json.nodes = [{ ...armature, children: [1] }, { ...nodes[0], children: [2, 3] }, nodes[1], nodes[2]];
      const keys = nodes.map(({ rotation = [0, 0, 0, 1] }, at) => [at + 1, "rotation", rotation, "VEC4"]);
      keys.push([1, "translation", lift, "VEC3"]);
      const input = file.accessor([0], "SCALAR");
      const samplers = keys.map(([, , values, type]) => ({ input, output: file.accessor(values, type) }));
      const channels = keys.map(([node, path], sampler) => ({ sampler, target: { node, path } }));
      json.animations = [{ name: "Armature|mixamo.com|Layer0", samplers, channels }];
    }).glb();
  }

  function expectRestingAndLifted({ joints, clips: [{ tracks }] }) {
    expect(tracks.map(({ joint }) => joints[joint].name)).toEqual(["Hips", "Left_Leg", "Spine", "Hips"]);
    for (const { values } of tracks.slice(0, 3)) expect(Math.abs(values[3])).toBeCloseTo(1, 5);
    for (const [axis, value] of [0, 1.5, 0].entries()) expect(tracks[3].values[axis]).toBeCloseTo(value, 5);
  }

  test("another prefix, size and armature change nothing, and the file names the clip", async () => {
    const nodes = [
      { name: "mixamorig:Hips", translation: [0, 0, -200], rotation: QUARTER.with(0, -Math.SQRT1_2) },
      { name: "mixamorig:LeftLeg", translation: [0, -200, 0] },
      { name: "mixamorig:Spine", translation: [0, 200, 0] },
    ];
    const bytes = clipFile({ name: "armature", rotation: QUARTER, scale: [0.01, 0.01, 0.01] }, nodes, [0, 0, -300]);
    const rig = await parseRig(model, { clips: [{ bytes, name: "moves/Walking.glb" }] });
    expectRestingAndLifted(rig);
    expect([rig.clips[0].name, rig.warnings]).toEqual(["Walking", []]);
  });

  test("bones with other axes are matched by their rest poses, with a warning", async () => {
    const nodes = [
      { name: "hips", translation: [0, 1, 0], rotation: QUARTER },
      { name: "leftleg", translation: [0, 0, 1], rotation: QUARTER },
      { name: "spine", translation: [0, 0, -1] },
    ];
    const rig = await parseRig(model, { clips: [clipFile({}, nodes, [0, 1.5, 0])] });
    expectRestingAndLifted(rig);
    expect(rig.warnings).toEqual([expect.stringMatching(/^clips\[0\]: Its bones have other axes/)]);
  });

  test("a file for another skeleton, or with no clips, is refused by name", async () => {
    const bytes = clipFile({}, [{ name: "stem" }, { name: "leaf" }, { name: "bud" }], [0, 0, 0]);
    await expect(parseRig(model, { clips: [{ bytes, name: "plant.glb" }] })).rejects.toThrow(
      'Cannot read plant.glb: its clips are for another skeleton: the model lacks 3 of its 3 joints, such as "stem"',
    );
    await expect(parseRig(model, { clips: [model] })).rejects.toThrow("clips[0]: it has no animations");
    await expect(parseRig(model, { clips: bytes })).rejects.toThrow("clips must be an array");
    await expect(parseRig(bytes)).rejects.toThrow("it has clips but no mesh");
  });
});
