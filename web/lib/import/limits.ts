// What a file may ask for. Each limit is checked before the memory for it is taken.

import { SurefootError } from "../error.ts";

/** For one file, one entry of a zip once unpacked, and all the arrays of a glTF once decoded. */
const MAX_BYTES = 512 * 2 ** 20;

const MAX_COUNTS = {
  triangles: 5_000_000,
  vertices: 15_000_000,
  /** Nodes and their GPU instances. */
  nodes: 1_000_000,
  joints: 1024,
  /** Over all of a rig's clips, once splines are sampled. */
  keyframes: 10_000_000,
  /** Triangulating a concave polygon takes quadratic time at worst. */
  "corners in one concave polygon": 10_000,
};

/** A count as messages show it. */
export function spell(count: number): string {
  return count.toLocaleString("en-US");
}

/** A count with its noun: "1 face", "2,000 faces". */
export function counted(count: number, noun: string): string {
  return `${spell(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function checkCount(what: keyof typeof MAX_COUNTS, count: number): void {
  if (count > MAX_COUNTS[what]) {
    throw new SurefootError(`it has more than the limit of ${spell(MAX_COUNTS[what])} ${what}`);
  }
}

export function checkBytes(what: string, bytes: number): void {
  if (bytes > MAX_BYTES) {
    const size = spell(Math.ceil(bytes / 2 ** 20));
    throw new SurefootError(`${what} is ${size} MB, over the limit of ${MAX_BYTES / 2 ** 20} MB`);
  }
}
