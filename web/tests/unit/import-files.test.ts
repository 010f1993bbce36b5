// What surrounds the parsers: companion files, zips, and files that are not what their names say.

import { zipSync } from "fflate";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { chunks, encode, trianglesOf } from "./files/geometry.ts";
import { FLOOR, floorFile } from "./files/gltf.ts";

const file = floorFile();
const EXPECTED = [chunks(FLOOR, 3)];
const LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a214614ab2935c943f9e0ff69d22e\nsize 12345\n";

beforeEach(() => vi.stubGlobal("fetch", vi.fn()));
afterEach(() => {
  expect(fetch).not.toHaveBeenCalled();
  vi.unstubAllGlobals();
});

describe("companion files", () => {
  test.each([
    ["my%20town.bin", "my town.bin"],
    ["data/%E7%94%BA.bin", "data/町.bin"],
    ["café 町.bin", "café 町.bin"],
    ["100% a%20b%2520+.bin", "100% a b%20+.bin"],
    ["data\\town.bin", "data/town.bin"],
    ["../town.bin", "../town.bin"],
    ["C:\\Users\\me\\town.bin", "town.bin"],
    ["file:///home/me/town.bin", "town.bin"],
  ])("%s is asked for as %s", async (uri, path) => {
    const resolve = vi.fn(async () => file.data);
    expect(trianglesOf(await parseLevel(file.gltf(uri), { resolve }))).toEqual(EXPECTED);
    expect(resolve.mock.calls).toEqual([[path]]);
  });

  test.each([
    "https://example.test/a.bin",
    "//example.test/a.bin",
    "https%3A//example.test/a",
    " ht\ttp://example.test",
    "blob:a",
  ])("%j never reaches resolve", async (uri) => {
    const resolve = vi.fn();
    await expect(parseLevel(file.gltf(uri), { resolve })).rejects.toThrow("URLs are never fetched");
    expect(resolve).not.toHaveBeenCalled();
  });

  test("textures, materials and buffers that hold no geometry do not matter", async () => {
    const textured = floorFile((json) => {
      json.buffers = [{ uri: "animation.bin", byteLength: 8 }];
      json.images = [{ uri: "gone.png" }, { uri: "https://example.test/a.png" }, {}];
      json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 9 } } }];
      json.meshes[0].primitives[0].material = 0;
      json.extensionsRequired = ["KHR_texture_basisu", "KHR_materials_pbrSpecularGlossiness"];
    });
    const level = await parseLevel(textured.gltf());
    expect(trianglesOf(level)).toEqual(EXPECTED);
    expect(level.warnings).toEqual([]);
  });

  test.each([
    [undefined, "is missing (no resolve option was given)"],
    [async () => undefined, "is missing"],
    [() => Promise.reject(new Error("ENOENT")), "is missing (ENOENT)"],
    [async () => encode(LFS), "is a Git LFS pointer"],
    [async () => encode("<!DOCTYPE html><title>404</title>".padEnd(500)), "is an HTML page"],
    [async () => file.data.subarray(0, 20), "is cut short: it has 20 of 36 bytes"],
  ])("a bad companion is named (%#)", async (resolve, cause) => {
    const parsing = parseLevel(file.gltf("town.bin"), { name: "town.gltf", resolve });
    await expect(parsing).rejects.toThrow(`Cannot read town.gltf: its companion file "town.bin" ${cause}`);
  });
});

describe("the content tells the format", () => {
  const text = new TextDecoder().decode(file.gltf());
  test.each([
    ["town.gltf", file.glb()],
    ["town.obj", file.glb("\0")],
    ["download", Buffer.concat([Buffer.alloc(1), file.glb()]).subarray(1)],
    ["TOWN.GLB", encode(`\uFEFF\r\n${text}`)],
    ["town.gltf", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["town.txt", encode("v 0 0 0\nv 0 0 2\nv 1 0 0\nf 1 2 3")],
  ])("%s (%#)", async (name, bytes) => {
    expect(trianglesOf(await parseLevel(bytes, { name }))).toEqual(EXPECTED);
  });

  test.each([
    ["a.glb", "Kaydara FBX Binary  \0\x1a\0", "an FBX file"],
    ["a.obj", "; FBX 7.4.0 project file\n", "an FBX file"],
    ["a.glb", "BLENDER-v402", "a Blender project (.blend)"],
    ["a.blend", "\x28\xb5\x2f\xfd\0", "a Blender project (.blend)"],
    ["a.glb", "\n\n<!DOCTYPE html>\n<html>", "an HTML page"],
    ["a.obj", "<html><head><title>403 Forbidden", "an HTML page"],
    ["a.gltf", "404: Not Found", "a server's error message"],
    ["a.glb", LFS, "a Git LFS pointer"],
    ["a.fbx", LFS, "a Git LFS pointer"],
    ["a.obj", "solid a\n facet normal 0 0 1", "an STL file"],
    ["a.glb", "\x89PNG\r\n", "an image"],
    ["a.mtl", "newmtl stone\nKd 1 1 1", "a material library"],
    ["a.obj", "\x64\x86\x04\0\0\0", "a binary file of an unknown kind"],
    ["a.gltf", '{"message":"rate limited"}', "JSON, but not glTF"],
    ["a.glb", "", "empty"],
  ])("%s holding %j is named", async (name, content, what) => {
    await expect(parseLevel(Buffer.from(content, "latin1"), { name })).rejects.toThrow(
      `Cannot read ${name}: it is ${what}`,
    );
  });

  test("a file over the size limit is refused unread", async () => {
    await expect(parseLevel(new Uint8Array(513 * 2 ** 20))).rejects.toThrow("513 MB, over the limit of 512 MB");
  });
});

describe("a zip", () => {
  test("gives its model, whose paths match as on macOS and Windows", async () => {
    const zip = zipSync({
      "__MACOSX/town/._town.glb": encode("resource fork"),
      "town/scene/town.gltf": file.gltf("../Data/caf%C3%A9.bin"),
      "town/data/cafe\u0301.bin": file.data,
      "town/old/café.bin": encode("stale"),
    });
    const level = await parseLevel(zip, { name: "town.zip" });
    expect(trianglesOf(level)).toEqual(EXPECTED);
    expect(level.warnings).toEqual([]);
  });

  test.each([
    ["code page 437", "café (1).bin", "caf\x82 (1).bin"],
    ["Shift JIS", "ステージ.bin", "\x83X\x83e\x81[\x83W.bin"],
  ])("from Windows, with names in %s, gives its companion", async (_, uri, stored) => {
    const blank = "_".repeat(stored.length);
    const zip = Buffer.from(zipSync({ "a.gltf": file.gltf(uri), [blank]: file.data, "other.bin": encode("no") }));
    const renamed = Buffer.from(zip.toString("latin1").replaceAll(blank, stored), "latin1");
    expect(trianglesOf(await parseLevel(renamed))).toEqual(EXPECTED);
  });

  test("does not take one Unicode name for another", async () => {
    const zip = zipSync({ "a.gltf": file.gltf("町.bin"), "村.bin": file.data });
    await expect(parseLevel(zip)).rejects.toThrow('its companion file "町.bin" is missing');
  });

  test("with several models says which was read", async () => {
    const { warnings } = await parseLevel(zipSync({ "a.obj": encode("v"), "a.glb": file.glb() }));
    expect(warnings).toEqual(['The zip holds several models. Read "a.glb".']);
  });

  test("that is of no use says why", async () => {
    const refusal = (zip) => expect(parseLevel(zip, { name: "a.zip" })).rejects;
    await refusal(zipSync({ "a.txt": encode("hello") })).toThrow("the zip holds no .glb, .gltf or .obj file");
    await refusal(zipSync({ "a.fbx": encode("Kaydara FBX") })).toThrow("a.fbx in a.zip: it is an FBX file");
    await refusal(zipSync({ "a.glb": file.glb() }).subarray(0, 90)).toThrow("the zip cannot be unpacked");

    const huge = Buffer.from(zipSync({ "a.glb": [new Uint8Array(9), { level: 0 }] }));
    huge.writeUInt32LE(2 ** 31, huge.indexOf("PK\x01\x02") + 24);
    await refusal(huge).toThrow('"a.glb", unpacked, is 2,048 MB, over the limit');
  });
});
