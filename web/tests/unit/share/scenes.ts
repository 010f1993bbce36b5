// Scenes and links for the tests of sharing.

import { deflateSync } from "fflate";
import { seal, toAlphanumeric } from "../../../playground/share/envelope.ts";

/** Bytes that do not compress, the same in every run. */
export function noise(length: number) {
  let state = 1;
  return new Uint8Array(length).map(() => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state >>> 24;
  });
}

/** A square of cells about the origin, with bumps of up to 5 cm. */
export function roughGround(cells: number, size: number) {
  const side = cells + 1;
  const bumps = new Uint16Array(noise(2 * side * side).buffer);
  const place = (index: number) => (index - cells / 2) * size;
  const vertices = Array.from(bumps, (bump, at) => [place(at % side), -bump / 1.3e6, place(Math.floor(at / side))]);
  const triangles = Array.from({ length: cells * cells }, (_, cell) => {
    const corner = cell + Math.floor(cell / cells);
    return [corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1];
  });
  return { positions: Float32Array.from(vertices.flat()), indices: Uint32Array.from(triangles.flat()) };
}

/** A fragment with a good seal round any document. */
export function forged(json: string, base = "own") {
  return `share=${seal(`${base}/${toAlphanumeric(deflateSync(new TextEncoder().encode(`${json}\0`)))}`)}`;
}
