// From a file to a level: picks the reader, then tidies and orients what it found.

import { checkWord, invalid } from "../arguments.ts";
import { SurefootError } from "../error.ts";
import { keepFinite, keepUsed, MAX_SCALE, MIN_SCALE, orient } from "./cleanup.ts";
import { counted, spell } from "./limits.ts";
import { type Box, boundingBox, suggest } from "./measure.ts";
import { readObj } from "./obj/read.ts";
import { checkFileOptions, open } from "./open.ts";
import type { FileBytes, Level, LevelOptions } from "./types.ts";

/** A 32-bit float has 24 bits. This far out for its size, a level keeps only 14 of them. */
const FAR_FOR_ITS_SIZE = 1000;

function checkRange({ min, max }: Box, scale: number, warnings: string[]): void {
  const reach = Math.max(...min.map(Math.abs), ...max.map(Math.abs));
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  if (!Number.isFinite(Math.fround(reach * scale))) {
    throw new SurefootError("at this scale its coordinates are too large for 32-bit numbers");
  }
  if (size > 0 && reach > FAR_FOR_ITS_SIZE * size) {
    warnings.push(
      `The level lies ${spell(Math.round(reach))} units from the origin, where its vertices lose precision. Export it nearer to the origin.`,
    );
  }
}

/**
 * Reads the triangles of a glTF, GLB or OBJ file, or of the model in a zip.
 *
 * Rejects with a `SurefootError` that names the file and the cause.
 */
export async function parseLevel(bytes: FileBytes, options: LevelOptions = {}): Promise<Level> {
  checkFileOptions(options, "parseLevel", "scale", "up");
  const { scale = 1, up = "y" } = options;
  if (typeof scale !== "number" || !(scale >= MIN_SCALE && scale <= MAX_SCALE)) {
    throw invalid("scale", `a number from ${MIN_SCALE} to ${MAX_SCALE}`);
  }
  checkWord(up, ["x", "y", "z"], "up");

  return open(bytes, options, async (source, format, warnings) => {
    const read = format === "obj" ? readObj : (await import("./gltf/read-level.ts")).readGltfLevel;
    const found = await read(source);
    const finite = keepFinite(found);
    const dropped = (found.indices.length - finite.indices.length) / 3;
    if (dropped > 0) {
      source.warn(`Left out ${counted(dropped, "triangle")} with a corner that is not a finite number.`);
    }
    if (finite.indices.length === 0) {
      const notes = warnings.map((warning) => ` ${warning}`).join("");
      throw new SurefootError(`it has no triangles to walk on.${notes}`.slice(0, -1));
    }

    const triangles = { ...keepUsed(finite.positions, finite.indices), meshes: finite.meshes };
    const box = boundingBox(triangles.positions);
    checkRange(box, scale, warnings);
    const suggested = suggest(triangles, box);
    orient(triangles.positions, scale, up);
    return { ...triangles, warnings, suggested };
  });
}
