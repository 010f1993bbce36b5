import { describe, expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { areasOf, boxOf, encode, trianglesOf } from "./files/geometry.ts";

const parse = (text, options = {}) => parseLevel(encode(text), { name: "room.obj", ...options });

const VERTICES = "v 0 0 0\nv 0 0 2.5\nv -1.5 3 0\n";
const PLAIN = `${VERTICES}f 1 2 3\n`;
const TRIANGLE = [
  [0, 0, 0],
  [0, 0, 2.5],
  [-1.5, 3, 0],
];

describe("OBJ as people have it", () => {
  test.each([
    ["a byte-order mark", encode(`\uFEFF${PLAIN}`)],
    ["UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le").swap16()],
    ["UTF-16 with no mark", Buffer.from(PLAIN, "utf16le")],
    ["CR line ends", encode(PLAIN.replaceAll("\n", "\r"))],
    ["CRLF line ends", encode(PLAIN.replaceAll("\n", "\r\n"))],
    ["tabs and indents", encode(`\t${PLAIN.replaceAll(" ", "\t ")}`)],
    ["no-break spaces", encode(PLAIN.replaceAll(" ", "\u00A0"))],
    ["trailing comments", encode(PLAIN.replaceAll("\n", "# 4 5 6\n"))],
    ["paths that end in a backslash", encode(`# from C:\\maps\\\nv 0 0 0\nmtllib maps\\\n${PLAIN.slice(8)}`)],
    ["continued lines", encode("v 0 0 0\nvt 0 \\\n 1\nv 0 \\\n0 2.5\nv -1.5 3 0\nf 1\\\r\n2 \\ \n 3")],
    ["negative indices", encode(`${VERTICES}f -3 -2 -1\nv 9 9 9`)],
    ["faces before their vertices", encode(`f 1 2 3\n${VERTICES}`)],
    ["vertex colours", encode(`${VERTICES.replaceAll("\n", " 1 0.5 0\n")}f 1 2 3`)],
    ["exponents", encode("v 0e0 -0.0E+00 .0\nv +0. 0 25e-1\nv -0.15E1 3D0 0\nf 1/1 2//2 3/3/3")],
    ["a missing material library", encode(`mtllib gone.mtl\nusemtl stone\ns off\n${PLAIN}`)],
    ["a DOS end-of-file mark", encode(`${PLAIN}\x1a`)],
    ["a long header", encode(`${"# licence\n".repeat(500)}${PLAIN}`)],
  ])("%s", async (_, bytes) => {
    const level = await parseLevel(bytes, { name: "ROOM.OBJ" });
    expect(trianglesOf(level)).toEqual([TRIANGLE]);
    expect(level.warnings).toEqual([]);
  });

  test("points and lines are left out, and widen no box", async () => {
    const level = await parse(`${PLAIN}v 90 90 90\nl 1 4\np 4\nf 1 4\nsurf 0 1 0 1 1 2 3 4\nwhat is this`);
    expect(boxOf(level.positions)).toEqual([-1.5, 0, 0, 0, 3, 2.5]);
    expect(level.warnings).toEqual([
      "Left out 2 point or line elements, starting at line 6.",
      "Left out 1 incomplete face, starting at line 8.",
      "Left out 1 free-form element, starting at line 9.",
      "Left out 1 unknown statement, starting at line 10.",
    ]);
  });

  test("decimal commas are read, with a warning", async () => {
    const level = await parse(PLAIN.replaceAll(".", ","));
    expect(trianglesOf(level)).toEqual([TRIANGLE]);
    expect(level.warnings).toEqual(["Commas in numbers were read as decimal points."]);
  });

  test.each(["nan", "-nan(ind)", "-1.#IND00", "inf", "1e39"])(
    "a triangle with a corner at %s is dropped",
    async (word) => {
      const level = await parse(`${VERTICES}v 0 ${word} 0\nf 1 2 4\nf 1 2 3`);
      expect(trianglesOf(level)).toEqual([TRIANGLE]);
      expect(level.warnings).toEqual(["Left out 1 triangle with a corner that is not a finite number."]);
    },
  );

  test.each([0, 1, 2, 3, 4, 5])("an L-shaped floor that starts at corner %i keeps its notch open", async (first) => {
    const vertices = "v 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\nv 2 0 0\n";
    const level = await parse(`${vertices}f ${[0, 1, 2, 3, 4, 5].map((at) => ((first + at) % 6) + 1).join(" ")}`);
    const upward = areasOf(level).map(([, y]) => y);
    expect(Math.min(...upward)).toBeGreaterThanOrEqual(0);
    expect(upward.reduce((sum, area) => sum + area)).toBe(3);
  });

  test("objects and groups become named meshes, in either encoding", async () => {
    const text = `${PLAIN}o Café floor # note\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\ng empty\ng ramp#2\nf 1 2 3`;
    for (const encoding of ["utf8", "latin1"]) {
      expect((await parseLevel(Buffer.from(text, encoding))).meshes).toEqual([
        { name: "Mesh 1", start: 0, count: 3 },
        { name: "Café floor", start: 3, count: 6 },
        { name: "ramp#2", start: 9, count: 3 },
      ]);
    }
  });
});

describe("a broken OBJ", () => {
  test.each([
    [`${VERTICES}f 1 2 4`, "line 4: a face uses vertex 4, but the file has 3"],
    [`${VERTICES}f 1 2 4294967299`, "line 4: a face uses vertex 4,294,967,299, but the file has 3"],
    [`${VERTICES}f 0 1 2`, "line 4: a face uses vertex 0, but OBJ counts vertices from 1"],
    [`${VERTICES}f -4 1 2`, "line 4: a face uses vertex -4, but only 3 come before it"],
    [`${VERTICES}f 1 2 3.5`, 'line 4: "3.5" is not a vertex number'],
    ["v 0 0 0\r\nv 1 \\\r\n 2", "line 3: a vertex needs three numbers, and this has 2"],
    ["v 0 0 0\nv 1,2,3", 'line 2: "1,2,3" is not a number'],
    ["v 0 0 0x10", 'line 1: "0x10" is not a number'],
    [VERTICES, "it has no triangles to walk on"],
    [`${VERTICES}l 1 2`, "it has no triangles to walk on. Left out 1 point or line element, starting at line 4"],
    ["Dear diary", 'it is neither glTF nor OBJ: it has no "v" line with a vertex'],
    ["v is for victory\n", 'line 1: "is" is not a number'],
  ])("%j names its cause", async (text, cause) => {
    await expect(parse(text)).rejects.toMatchObject({
      name: "SurefootError",
      message: `Cannot read room.obj: ${cause}.`,
    });
  });

  test("too many triangles are refused before the rest is read", async () => {
    const text = `${VERTICES}f${" 1".repeat(5_000_003)}\nv broken`;
    await expect(parse(text)).rejects.toThrow("more than the limit of 5,000,000 triangles");
  });
});

describe("options", () => {
  test("scale and up turn the level without mirroring it", async () => {
    const floor = "v 0 0 50\nv 100 0 50\nv 0 200 50\nf 1 2 3";
    const level = await parse(floor, { scale: 0.01, up: "z" });
    expect(boxOf(level.positions)).toEqual([0, 0.5, -2, 1, 0.5, 0]);
    expect(areasOf(level)).toEqual([[0, 1, 0]]);
    expect(areasOf(await parse("v 0 0 0\nv 0 1 0\nv 0 0 2\nf 1 2 3", { up: "x" }))).toEqual([[0, 1, 0]]);
  });

  test.each([
    [{ scale: 0 }, "scale must be a number from"],
    [{ scale: "2" }, "scale must be a number from"],
    [{ up: "w" }, 'up must be one of "x", "y", "z"'],
    [{ upAxis: "z" }, "upAxis is not an option of parseLevel, which takes name, resolve, onProgress, scale, up"],
    [{ resolve: "./" }, "resolve must be a function"],
  ])("%j is refused", async (options, message) => {
    await expect(parse(PLAIN, options)).rejects.toThrow(message);
  });

  test("bytes may be a buffer or any view of one, and are left unchanged", async () => {
    const padded = encode(`???${PLAIN}`);
    expect(trianglesOf(await parseLevel(new DataView(padded.buffer, 3)))).toEqual([TRIANGLE]);
    expect(trianglesOf(await parseLevel(padded.slice(3).buffer))).toEqual([TRIANGLE]);
    expect(padded).toEqual(encode(`???${PLAIN}`));
    await expect(parseLevel(PLAIN)).rejects.toThrow("bytes must be an ArrayBuffer or a typed array");
  });

  test("progress rises to 1", async () => {
    const shares = [];
    await parse(VERTICES + "f 1 2 3\n".repeat(300_000), { onProgress: (share) => shares.push(share) });
    expect(shares.length).toBeGreaterThan(3);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.at(-1)).toBe(1);
  });

  test("a level far from the origin gets a warning about precision", async () => {
    const { warnings } = await parse("v 500000 0 0\nv 500010 0 0\nv 500000 0 10\nf 1 2 3");
    expect(warnings).toEqual([expect.stringContaining("500,010 units from the origin")]);
  });
});
