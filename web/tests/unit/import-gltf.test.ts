import { MeshoptEncoder } from "meshoptimizer/encoder";
import { describe, expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { areasOf, boxOf, chunks, trianglesOf } from "./files/geometry.ts";
import { dracoGlb, FLOOR, floorFile, GltfFile } from "./files/gltf.ts";

const parse = (change) => parseLevel(floorFile(change).glb(), { name: "town.glb" });
const boxAfter = async (change) => boxOf((await parse(change)).positions).map((value) => Number(value.toFixed(4)) + 0);
const QUARTER_TURN_ABOUT_Y = [0, Math.SQRT1_2, 0, Math.SQRT1_2];

describe("scenes", () => {
  const twoScenes = (json) => {
    json.nodes.push({ mesh: 0, translation: [0, 5, 0] });
    json.scenes.push({ nodes: [1] });
  };

  test("only the default scene is read, or else the first", async () => {
    expect(await boxAfter(twoScenes)).toEqual([0, 0, 0, 1, 0, 2]);
    expect(await boxAfter((json) => twoScenes(Object.assign(json, { scene: 1 })))).toEqual([0, 5, 0, 1, 5, 2]);
    expect((await parse(twoScenes)).warnings).toEqual(["The file has 2 scenes. Only scene 0 was read."]);
  });

  test("a node that two scenes share is in both", async () => {
    expect(await boxAfter((json) => json.scenes.push({ nodes: [0] }))).toEqual([0, 0, 0, 1, 0, 2]);
  });

  test("a file with no scene gives its nodes, and one with no nodes its meshes", async () => {
    const nodes = [{ mesh: 0 }, { children: [0], translation: [1, 0, 0] }];
    expect(await boxAfter((json) => Object.assign(json, { scenes: undefined, nodes }))).toEqual([1, 0, 0, 2, 0, 2]);
    expect(await boxAfter((json) => Object.assign(json, { scenes: [], nodes: [] }))).toEqual([0, 0, 0, 1, 0, 2]);
  });
});

describe("nodes", () => {
  test("transforms apply as scale, rotation, translation, then the parent's", async () => {
    const nodes = [
      { children: [1], scale: [1, 1, 10] },
      { mesh: 0, scale: [3, 1, 1], rotation: QUARTER_TURN_ABOUT_Y, translation: [0, 1, 0] },
    ];
    expect(await boxAfter((json) => Object.assign(json, { nodes }))).toEqual([0, 1, -30, 2, 1, 0]);
  });

  test("a matrix keeps its shear", async () => {
    const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1, 0, 0, 0, 0, 1];
    expect(await boxAfter((json) => Object.assign(json.nodes[0], { matrix }))).toEqual([0, 0, 0, 1, 8, 2]);
  });

  test("a mesh counts once for each node, and a mirrored floor still faces up", async () => {
    const nodes = [
      { mesh: 0, name: "plain", children: [1] },
      { mesh: 0, name: "mirrored", scale: [-1, 1, 1], children: [2] },
      { mesh: 0, scale: [1, 1, -1] },
    ];
    const level = await parse((json) => Object.assign(json, { nodes }));
    expect(areasOf(level)).toEqual(Array(3).fill([0, 1, 0]));
    expect(level.meshes.map(({ name }) => name)).toEqual(["plain", "mirrored", "Mesh 3"]);
  });

  test("GPU instances are placed within their node", async () => {
    const level = await parse((json, file) => {
      const attributes = {
        TRANSLATION: file.accessor([0, 1, 0, 0, 2, 0], "VEC3"),
        ROTATION: file.accessor(Int8Array.of(0, 0, 0, 127, 0, 127, 0, 0), "VEC4", { normalized: true }),
        SCALE: file.accessor([1, 1, 1, -1, 1, 1], "VEC3"),
      };
      Object.assign(json.nodes[0], { scale: [1, 3, 1], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    });
    expect(boxOf(level.positions)).toEqual([0, 3, -2, 1, 6, 2]);
    expect(areasOf(level)).toEqual(Array(2).fill([0, 1, 0]));
  });

  test("a chain of 20,000 nodes overflows no stack", async () => {
    const nodes = Array.from({ length: 20_000 }, (_, at) => ({ children: [at + 1], translation: [0, 1, 0] }));
    expect((await boxAfter((json) => Object.assign(json, { nodes: [...nodes, { mesh: 0 }] })))[1]).toBe(20_000);
  });

  test("default morph weights move the vertices, the node's before the mesh's", async () => {
    const morph = (json, file) => {
      json.meshes[0].primitives[0].targets = [{ POSITION: file.accessor([0, 4, 0, 0, 4, 0, 0, 4, 0], "VEC3") }];
      json.meshes[0].weights = [0.25];
      json.nodes = [
        { mesh: 0, children: [1] },
        { mesh: 0, weights: [1] },
      ];
    };
    expect(await boxAfter(morph)).toEqual([0, 1, 0, 1, 4, 2]);
  });

  test("a skinned mesh is placed by its joints, not by its node", async () => {
    const skinned = (json, file) => {
      Object.assign(json.meshes[0].primitives[0].attributes, {
        JOINTS_0: file.accessor(new Uint8Array(12), "VEC4"),
        WEIGHTS_0: file.accessor([2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0], "VEC4"),
      });
      json.nodes = [{ mesh: 0, skin: 0, translation: [50, 0, 0] }, { translation: [0, 7, 0] }];
      json.skins = [{ joints: [1] }];
    };
    expect(await boxAfter(skinned)).toEqual([0, 7, 0, 1, 7, 2]);
  });
});

describe("primitives", () => {
  const STRIP = [0, 0, 0, 0, 0, 2, 1, 0, 0, 1, 0, 2, 2, 0, 0];
  const FAN = [0, 0, 0, -1, 0, 0, 0, 0, 2, 1, 0, 0, 0, 0, -2];
  const areas = async (positions, mode, order) => {
    const file = new GltfFile();
    file.json.nodes.push({ mesh: file.mesh(positions, { mode, indices: order && file.accessor(order, "SCALAR") }) });
    return areasOf(await parseLevel(file.gltf()));
  };

  test.each([
    ["a strip", STRIP, 5, undefined, 3],
    ["an indexed strip", STRIP, 5, Uint8Array.of(0, 1, 2, 3), 2],
    ["a strip that restarts", STRIP, 5, Uint16Array.of(0, 1, 2, 65535, 2, 3, 4), 2],
    ["a fan", FAN, 6, undefined, 3],
    ["an indexed fan", FAN, 6, Uint32Array.of(0, 2, 3, 4), 2],
    ["a list with vertices left over", STRIP, 4, undefined, 1],
  ])("every triangle of %s faces the same way", async (_, positions, mode, order, count) => {
    expect(await areas(positions, mode, order)).toEqual(Array(count).fill([0, 1, 0]));
  });

  test.each([0, 1, 2, 3])("mode %i has no triangles, and is left out", async (mode) => {
    const level = await parse((json, file) => {
      json.meshes[0].primitives.push({ mode, attributes: { POSITION: file.accessor(Array(9).fill(9), "VEC3") } });
    });
    expect(trianglesOf(level)).toEqual([chunks(FLOOR, 3)]);
    expect(level.warnings).toEqual(["Left out points and lines."]);
  });

  test("primitives that share one long list of vertices count only those that they use", async () => {
    const [vertices, materials] = [200_000, 100];
    const positions = new Float32Array(vertices * 3).fill(-9);
    const file = new GltfFile();
    const primitives = Array.from({ length: materials }, (_, at) => {
      const first = at * 2000;
      positions.set([0, at, 0, 0, at, 2, 1, at, 0], first * 3);
      return { attributes: {}, indices: file.accessor(Uint32Array.of(first + 1, first + 2, first), "SCALAR") };
    });
    const POSITION = file.accessor(positions, "VEC3");
    for (const { attributes } of primitives) Object.assign(attributes, { POSITION });
    Object.assign(file.json, { meshes: [{ primitives }], nodes: [{ mesh: 0 }] });
    const level = await parseLevel(file.glb());
    expect(boxOf(level.positions)).toEqual([0, 0, 0, 1, materials - 1, 2]);
    expect(areasOf(level)).toEqual(Array(materials).fill([0, 1, 0]));
  });

  test("quantised, interleaved positions are scaled to their range", async () => {
    const box = await boxAfter((json, file) => {
      const bufferView = file.view(Int16Array.of(0, 0, 0, 9, 0, 0, 32767, 9, -32768, 0, 0, 9));
      json.bufferViews[bufferView].byteStride = 8;
      Object.assign(json.accessors[0], { bufferView, componentType: 5122, normalized: true });
      json.extensionsRequired = ["KHR_mesh_quantization"];
    });
    expect(box).toEqual([-1, 0, 0, 0, 0, 1]);
  });

  test("sparse values replace those of an accessor that starts inside its view", async () => {
    const box = await boxAfter((json, file) => {
      const indices = { bufferView: file.view(Uint8Array.of(1)), componentType: 5121 };
      const sparse = { count: 1, indices, values: { bufferView: file.view(Float32Array.of(0, 6, 2)) } };
      Object.assign(json.accessors[0], { bufferView: file.view(Float32Array.of(9, ...FLOOR)), byteOffset: 4, sparse });
    });
    expect(box).toEqual([0, 0, 0, 1, 6, 2]);
  });
});

describe("compression", () => {
  test.each(["EXT_meshopt_compression", "KHR_meshopt_compression"])("%s needs no fallback file", async (name) => {
    await MeshoptEncoder.ready;
    const packed = MeshoptEncoder.encodeGltfBuffer(
      new Uint8Array(Float32Array.from(FLOOR).buffer),
      3,
      12,
      "ATTRIBUTES",
    );
    const level = await parse((json, file) => {
      const extension = { ...json.bufferViews[file.view(packed)], count: 3, byteStride: 12, mode: "ATTRIBUTES" };
      json.buffers = [{ uri: "fallback.bin", byteLength: 36 }];
      json.bufferViews[0] = { buffer: 1, byteLength: 36, extensions: { [name]: extension } };
      json.extensionsRequired = [name];
    });
    expect(trianglesOf(level)).toEqual([chunks(FLOOR, 3)]);
  });

  test("Draco is decoded, also after a damaged file and two at once", async () => {
    const glb = await dracoGlb(FLOOR);
    const damaged = glb.slice().fill(255, Buffer.from(glb).indexOf("DRACO") + 8);
    await expect(parseLevel(damaged)).rejects.toThrow("its compressed data is damaged");
    for (const level of await Promise.all([parseLevel(glb), parseLevel(glb)])) {
      expect(areasOf(level)).toEqual([[0, expect.closeTo(1, 3), 0]]);
    }
  });
});

describe("a broken glTF", () => {
  const assign = (find, fields) => (json) => Object.assign(find(json), fields);
  const root = (json) => json;
  test.each([
    ["accessors[0] runs past the end of bufferViews[0]", assign((json) => json.accessors[0], { count: 4 })],
    ["accessors[0].count must be a whole number", assign((json) => json.accessors[0], { count: -3 })],
    ["accessors[0].type must be VEC3", assign((json) => json.accessors[0], { type: "VEC2" })],
    ["buffers[0] is cut short: it has 36 of 400 bytes", assign((json) => json.bufferViews[0], { byteLength: 400 })],
    ["it refers to meshes[7], which it does not have", assign((json) => json.nodes[0], { mesh: 7 })],
    ["nodes[0].scale must be 3 numbers", assign((json) => json.nodes[0], { scale: [1, null, 1] })],
    ["its nodes form a cycle", assign((json) => json.nodes[0], { children: [0] })],
    ['it is glTF version "1.0". Export it as glTF 2.0', assign(root, { asset: { version: "1.0" } })],
    ['it needs a reader of glTF "2.1"', assign(root, { asset: { version: "2.1", minVersion: "2.1" } })],
    ['it requires the extension "ACME_packed"', assign(root, { extensionsRequired: ["ACME_packed"] })],
    ["it has no triangles to walk on", assign(root, { scenes: [{}] })],
    ["the limit of 5,000,000 triangles", assign((json) => json.accessors[0], { count: 3e9, bufferView: undefined })],
    [
      "meshes[0].primitives[0] has the index 3, but only 3 vertices",
      (json, file) =>
        Object.assign(json.meshes[0].primitives[0], { indices: file.accessor(Uint8Array.of(0, 1, 3), "SCALAR") }),
    ],
  ])("%s", async (message, change) => {
    await expect(parse(change)).rejects.toMatchObject({
      name: "SurefootError",
      message: expect.stringContaining(message),
    });
  });

  test("instances count towards the limit before any buffer is read", async () => {
    const file = floorFile((json) => {
      json.accessors[0].count = 300_000;
      json.nodes = Array(60).fill({ mesh: 0 });
      json.scenes[0].nodes = json.nodes.map((_, at) => at);
    });
    await expect(parseLevel(file.gltf("absent.bin"))).rejects.toThrow("the limit of 5,000,000 triangles");
  });

  test("a file cut short anywhere says so", async () => {
    const file = floorFile();
    for (const bytes of [file.glb(), file.gltf()]) {
      for (let length = 4; length < bytes.length; length += 7) {
        await expect(parseLevel(bytes.subarray(0, length))).rejects.toThrow("cut short");
      }
    }
  });
});
