// The same level in every encoding that the manual promises, and base64 as exporters write it.

import { expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { chunks, encode, trianglesOf } from "./files/geometry.ts";
import { FLOOR, floorFile } from "./files/gltf.ts";

const NAME = "Größe – 5 €";
const utf16 = (text) => Buffer.from(text, "utf16le");
const windows1252 = (text) => Buffer.from(text.replace("–", "\x96").replace("€", "\x80"), "latin1");

const ENCODINGS = Object.entries({
  "UTF-8": encode,
  "UTF-8 with a mark": (text) => encode(`\uFEFF${text}`),
  "UTF-16LE": utf16,
  "UTF-16LE with a mark": (text) => utf16(`\uFEFF${text}`),
  "UTF-16BE": (text) => utf16(text).swap16(),
  "UTF-16BE with a mark": (text) => utf16(`\uFEFF${text}`).swap16(),
  "Windows-1252": windows1252,
  "Windows-1252 behind a UTF-8 mark": (text) => Buffer.concat([encode("\uFEFF"), windows1252(text)]),
});

const file = floorFile();
const objNamed = (name) => `o ${name}\nv 0 0 0\nv 0 0 2\nv 1 0 0\nf 1 2 3\n`;

test.each(ENCODINGS)("an OBJ in %s keeps its triangles and names", async (_, save) => {
  const level = await parseLevel(save(objNamed(NAME)));
  expect(trianglesOf(level)).toEqual([chunks(FLOOR, 3)]);
  expect(level.meshes[0].name).toBe(NAME);
});

test.each(ENCODINGS)("a glTF in %s finds its companion", async (_, save) => {
  const text = new TextDecoder().decode(file.gltf(`${NAME}.bin`));
  const level = await parseLevel(save(text), { resolve: async (path) => path === `${NAME}.bin` && file.data });
  expect(trianglesOf(level)).toEqual([chunks(FLOOR, 3)]);
});

test("an OBJ with names in another code page keeps its triangles", async () => {
  const shiftJis = "\x83X\x83e\x81[\x83W";
  expect(trianglesOf(await parseLevel(Buffer.from(objNamed(shiftJis), "latin1")))).toEqual([chunks(FLOOR, 3)]);
});

// One byte more than the floor needs, so that the base64 ends in padding.
const base64 = Buffer.concat([file.data, Buffer.of(0)]).toString("base64");
const embedding = (data) => file.gltf(`data:application/octet-stream;base64,${data}`);

test.each([
  ["padded", base64],
  ["without padding", base64.replaceAll("=", "")],
  ["wrapped in lines", base64.replace(/.{16}/g, "$&\r\n")],
  ["percent-encoded", encodeURIComponent(base64)],
  ["with spare bits set", base64.replace("A==", "B==")],
])("base64 may be %s", async (_, data) => {
  expect(trianglesOf(await parseLevel(embedding(data)))).toEqual([chunks(FLOOR, 3)]);
});

test.each([base64.replace("A", "*"), base64.slice(0, -3)])("damaged base64 is refused (%#)", async (data) => {
  await expect(parseLevel(embedding(data))).rejects.toThrow("the base64 data in it is cut short or damaged");
});
