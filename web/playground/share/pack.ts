/** A link's JSON and meshes as one deflated block: the text, a zero byte, and each mesh's positions and indices. */

import { Deflate, Inflate } from "fflate";
import type { SceneMesh } from "../app/host.ts";
import { isRecord, parseJson } from "./json.ts";
import { overLimit } from "./link-errors.ts";

/** Of a link once unpacked: some 250 times what the longest link of a real level holds. */
const MAX_UNPACKED_BYTES = 16 * 2 ** 20;
/** Deflate expands at most 1,032 times, so a piece of this size overshoots the limit by 4 MB at worst. */
const INFLATE_PIECE = 4096;
const DEFLATE_PIECE = 2 ** 16;

export interface Packed {
  document: Record<string, unknown>;
  meshes: ReadonlyMap<string, SceneMesh>;
}

function join(parts: Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let end = 0;
  for (const part of parts) {
    joined.set(part, end);
    end += part.length;
  }
  return joined;
}

/** Runs bytes through one of fflate's streams. It gives up as soon as more than `limit` have come out. */
function pump(stream: Deflate | Inflate, bytes: Uint8Array, piece: number, limit: number): Uint8Array | undefined {
  const parts: Uint8Array[] = [];
  let length = 0;
  stream.ondata = (part) => {
    parts.push(part);
    length += part.length;
  };
  for (let at = 0; at < bytes.length && length <= limit; at += piece) {
    stream.push(bytes.subarray(at, at + piece), at + piece >= bytes.length);
  }
  return length <= limit ? join(parts) : undefined;
}

/** Each index as its distance from the one before, with the sign in the lowest bit: neighbours give small numbers. */
function indexSteps(indices: Uint32Array): Uint32Array {
  return indices.map((index, at) => {
    const step = index - (indices[at - 1] ?? 0);
    return (step << 1) ^ (step >> 31);
  });
}

function indicesOf(steps: Uint32Array): Uint32Array {
  let index = 0;
  return steps.map((step) => {
    index = (index + ((step >>> 1) ^ -(step & 1))) | 0;
    return index;
  });
}

/** All lowest bytes first, then all second bytes: the higher ones are mostly zero, and deflate finds the runs. */
function toPlanes(words: Uint32Array): Uint8Array {
  const count = words.length;
  return new Uint8Array(4 * count).map((_, at) => words[at % count] >>> (8 * Math.floor(at / count)));
}

function fromPlanes(bytes: Uint8Array): Uint32Array {
  const count = bytes.length / 4;
  const word = (at: number): number =>
    bytes[at] | (bytes[at + count] << 8) | (bytes[at + 2 * count] << 16) | (bytes[at + 3 * count] << 24);
  return new Uint32Array(count).map((_, at) => word(at));
}

export function bytesOf(numbers: Float32Array | Uint32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** Undefined if it would take more than `limit` bytes, or would be refused on reading. */
export function pack({ document, meshes }: Packed, limit: number): Uint8Array | undefined {
  const sizes = [...meshes].map(([name, mesh]) => [name, mesh.positions.length, mesh.indices.length] as const);
  const text = new TextEncoder().encode(JSON.stringify({ ...document, meshes: meshes.size > 0 ? sizes : undefined }));
  const total = sizes.reduce((sum, [, positions, indices]) => sum + 4 * (positions + indices), text.length + 1);
  if (total > MAX_UNPACKED_BYTES) return undefined;
  const arrays = [...meshes.values()].flatMap((mesh) => [bytesOf(mesh.positions), toPlanes(indexSteps(mesh.indices))]);
  return pump(new Deflate({ level: 9 }), join([text, new Uint8Array(1), ...arrays]), DEFLATE_PIECE, limit);
}

export function unpack(deflated: Uint8Array): Packed {
  const bytes = pump(new Inflate(), deflated, INFLATE_PIECE, MAX_UNPACKED_BYTES);
  if (!bytes) throw overLimit(`it unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 2 ** 20} MB`);
  let end = bytes.indexOf(0) + 1;
  const document = parseJson(new TextDecoder().decode(bytes.subarray(0, Math.max(0, end - 1))));
  if (!isRecord(document)) throw new TypeError("the document is not an object");
  const take = (words: unknown): Uint8Array => {
    const fits = typeof words === "number" && Number.isInteger(words) && words >= 0 && end + 4 * words <= bytes.length;
    if (!fits) throw new TypeError("a mesh runs past the end");
    end += 4 * words;
    return bytes.slice(end - 4 * words, end);
  };
  const meshes = new Map<string, SceneMesh>();
  for (const [name, positions, indices] of (document.meshes ?? []) as unknown[][]) {
    if (typeof name !== "string") throw new TypeError("a mesh has no name");
    const mesh = { positions: new Float32Array(take(positions).buffer), indices: indicesOf(fromPlanes(take(indices))) };
    meshes.set(name, mesh);
  }
  return { document, meshes };
}
