/** Brings a level that lies far from its file's origin, as one from a survey or a map does, to the origin. */

import { identify } from "../../lib/import/identify.ts";
import { spell } from "../../lib/import/limits.ts";
import { boundingBox } from "../../lib/import/measure.ts";
import { Scanner } from "../../lib/import/obj/scanner.ts";
import { toUtf8 } from "../../lib/import/text.ts";
import { type FileOptions, type Level, parseLevel } from "../../lib/import.ts";

/** Units. Within this a 32-bit number still tells millimetres apart. */
const NEAR = 10_000;
/** A level that is this many times its own size from the origin was not built round it. */
const FAR_FOR_ITS_SIZE = 4;

/** The middle of a level that is far off, in whole units, along the axes on which it is off at all. */
function offsetOf({ positions }: Level): number[] | undefined {
  const { min, max } = boundingBox(positions);
  const middle = max.map((high, axis) => Math.round((high + min[axis]) / 2));
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  if (middle.every((part) => Math.abs(part) <= Math.max(NEAR, FAR_FOR_ITS_SIZE * size))) return undefined;
  return middle.map((part) => (Math.abs(part) > size ? part : 0));
}

/** An OBJ file with its vertices moved. At 4,500,000 a 32-bit number goes by halves, so that must be done in the text. */
function movedObj(file: Uint8Array, offset: number[]): Blob {
  const bytes = toUtf8(file) as Uint8Array<ArrayBuffer>;
  const scanner = new Scanner(bytes);
  const parts: BlobPart[] = [];
  let copied = 0;
  for (; !scanner.done; scanner.nextStatement()) {
    if (!scanner.nextWord() || scanner.keyword() !== "v") continue;
    parts.push(bytes.subarray(copied, scanner.at));
    parts.push(
      offset
        .map((part) => ` ${scanner.nextWord() ? Number(scanner.number()) - part : ""}`)
        .join("")
        .replaceAll("Infinity", "inf"),
    );
    copied = scanner.at;
  }
  return new Blob([...parts, bytes.subarray(copied)]);
}

export async function parseLevelNearOrigin(bytes: Uint8Array, options: FileOptions & { name: string }): Promise<Level> {
  let level = await parseLevel(bytes, options);
  const offset = offsetOf(level);
  if (!offset) return level;
  if (identify(bytes, options.name) === "obj")
    level = await parseLevel(await movedObj(bytes, offset).arrayBuffer(), options);
  else level.positions = level.positions.map((value, at) => value - offset[at % 3]);
  const place = offset.flatMap((part, axis) => (part === 0 ? [] : `${"xyz"[axis]} = ${spell(part)}`)).join(" and ");
  const moved = `The level lay at ${place}, and has been brought to the origin.`;
  return { ...level, warnings: [moved, ...level.warnings] };
}
