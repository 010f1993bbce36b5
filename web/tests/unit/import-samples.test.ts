import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseLevel } from "../../lib/import.ts";
import { boxOf, toObj } from "./files/geometry.ts";
import { listSamples } from "./files/samples.ts";

const samples = listSamples("levels", "formats", "rigs");

async function parse(path, options = {}) {
  const resolve = (companion) => readFile(join(dirname(path), companion));
  return parseLevel(await readFile(path), { name: basename(path), resolve, ...options });
}

describe.skipIf(samples.length === 0)("sample files", () => {
  test.each(samples)("$name has the triangles and box in the samples' README", async ({ path, triangles, box }) => {
    const level = await parse(path);
    expect(level.indices.length / 3).toBe(triangles);
    for (const [at, value] of boxOf(level.positions).entries()) expect(Math.abs(value - box[at])).toBeLessThan(0.0051);
    expect(level.meshes.reduce((sum, { count }) => sum + count, 0)).toBe(level.indices.length);
  });

  const inMetres = listSamples("levels").filter(({ unit }) => unit.includes("metres"));
  test.each(inMetres)("$name gets a hint only once it is in centimetres or has Z up", async ({ path }) => {
    const { positions, indices, suggested } = await parse(path);
    expect(suggested).toEqual({ scale: 1, up: "y" });
    const turned = await parseLevel(toObj(positions, indices, ([x, y, z]) => [x, -z, y]));
    expect(turned.suggested).toEqual({ scale: 1, up: "z" });
    const enlarged = await parseLevel(toObj(positions, indices, (point) => point.map((value) => value * 100)));
    expect(enlarged.suggested).toEqual({ scale: 0.01, up: "y" });
  });

  const inGameUnits = listSamples("levels").filter(({ unit }) => /scaling by about/.test(unit));
  test.each(inGameUnits)("$name gets a scale within a factor of two of its source's", async ({ path, unit }) => {
    const { positions, indices, suggested } = await parse(path);
    expect(Math.abs(Math.log2(suggested.scale / Number(unit.match(/about ([\d.]+)/)[1])))).toBeLessThanOrEqual(1);
    expect(suggested.up).toBe("y");
    const turned = await parseLevel(toObj(positions, indices, ([x, y, z]) => [x, -z, y]));
    expect(turned.suggested).toEqual({ scale: suggested.scale, up: "z" });
  });
});
