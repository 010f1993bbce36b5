// The level, which the server and each client build for themselves: an endless hall, streamed a chunk at a time.

import type { Vec3, World } from "surefoot";

export interface Piece {
  /** The same in every world, so the order in which chunks are loaded changes nothing. */
  key: number;
  kind: "floor" | "shell" | "block" | "ladder" | "lift";
  position: Vec3;
  halfExtents: Vec3;
}

export const CHUNK_LENGTH = 16;
export const HALL_HEIGHT = 8;
export const DECK_HEIGHT = 3;
/** Chunks are loaded this many to each side of a player's, and dropped one farther off. */
const REACH = 3;
const KEYS_A_CHUNK = 32;
/** A lift waits, rises, waits and sinks, each for this many ticks. */
const LIFT_LEG = 90;

/** Chunk 0 runs from z = 0 to z = -16. */
export const chunkAt = ([, , z]: Vec3): number => Math.floor(-z / CHUNK_LENGTH);

function piecesOf(chunk: number): Piece[] {
  const pieces: Piece[] = [];
  const firstKey = KEYS_A_CHUNK * (chunk < 0 ? -2 * chunk - 1 : 2 * chunk);
  const add = (kind: Piece["kind"], [x0, y0, z0]: Vec3, [x1, y1, z1]: Vec3): void => {
    const position: Vec3 = [(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2 - chunk * CHUNK_LENGTH];
    const halfExtents: Vec3 = [Math.abs(x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2];
    pieces.push({ key: firstKey + pieces.length, kind, position, halfExtents });
  };
  add("floor", [-7, -1, -16], [7, 0, 0]);
  add("floor", [-7, HALL_HEIGHT, -16], [7, HALL_HEIGHT + 1, 0]);
  for (const side of [-1, 1]) add("shell", [7 * side, 0, -16], [8 * side, HALL_HEIGHT, 0]);
  add("block", [-3, 0, -13], [3, DECK_HEIGHT, -9]);
  add("ladder", [-2.1, 0, -9], [-0.9, DECK_HEIGHT, -8.9]);
  add("lift", [0.4, -DECK_HEIGHT, -8.98], [2.8, 0.1, -6.6]);
  const side = chunk % 2 ? -1 : 1;
  for (let step = 0; step < 5; step++) add("block", [5 * side, 0, -9], [7 * side, 0.2 * (step + 1), -4 - 0.4 * step]);
  add("block", [-4 * side, HALL_HEIGHT - 1, -6], [-7 * side, HALL_HEIGHT, -3]);
  return pieces;
}

/** Where a piece is at a tick. It uses no `Math.sin`, whose last bit differs between JavaScript engines. */
function positionAt({ kind, key, position }: Piece, tick: number): Vec3 {
  if (kind !== "lift") return position;
  const phase = ((tick + key) % (4 * LIFT_LEG)) / LIFT_LEG;
  const share = Math.max(0, Math.min(phase - 1, 4 - phase, 1));
  return [position[0], position[1] + (DECK_HEIGHT - 0.1) * share * share * (3 - 2 * share), position[2]];
}

export class Level {
  /** The pieces of each loaded chunk, by their colliders' ids. */
  readonly chunks = new Map<number, Map<number, Piece>>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  /** Loads the chunks round some places as they are at a tick, and drops the rest. */
  stream(places: Vec3[], tick: number): void {
    const middles = places.map(chunkAt);
    for (const [chunk, pieces] of this.chunks) {
      if (middles.some((middle) => Math.abs(chunk - middle) <= REACH + 1)) continue;
      for (const id of pieces.keys()) this.#world.removeCollider(id);
      this.chunks.delete(chunk);
    }
    for (const middle of middles) {
      for (let chunk = middle - REACH; chunk <= middle + REACH; chunk++) {
        if (this.chunks.has(chunk)) continue;
        this.chunks.set(chunk, new Map(piecesOf(chunk).map((piece) => [this.#add(piece, tick), piece])));
      }
    }
  }

  #add(piece: Piece, tick: number): number {
    const { key, kind, halfExtents } = piece;
    const options = { key, kinematic: kind === "lift", climbable: kind === "ladder" };
    return this.#world.addCollider({
      shape: { type: "box", halfExtents },
      position: positionAt(piece, tick),
      ...options,
    });
  }

  /** Sends the lifts to where they are at a tick: in the next step, or at once. */
  placeLifts(tick: number, how: "moveCollider" | "teleportCollider" = "moveCollider"): void {
    for (const pieces of this.chunks.values()) {
      for (const [id, piece] of pieces) {
        if (piece.kind === "lift") this.#world[how](id, { position: positionAt(piece, tick) });
      }
    }
  }
}
