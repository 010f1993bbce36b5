// Shapes: how callers describe them, and the handle by which colliders share one.

import type { RawShape, RawShapeJob } from "../wasm/core/surefoot.js";
import { asFloats, asNumber, checkObject, checkOptions, checkWord, invalid } from "./arguments.ts";
import type { Engine } from "./engine.ts";
import { SurefootError } from "./error.ts";
import { inSlices } from "./slices.ts";
import type { Vec2Like, Vec3Like } from "./vectors.ts";

/** x, y and z of one point after another, or a list of points. */
export type Points = ArrayLike<number> | readonly Vec3Like[];

/** Round shapes are centred and lie along y, and `height` is the whole height. */
export type ShapeOptions =
  | {
      type: "mesh";
      positions: Points /** Left out, every three points make a triangle. */;
      indices?: ArrayLike<number>;
    }
  | { type: "box"; halfExtents?: Vec3Like }
  | { type: "convex"; points: Points }
  | { type: "sphere"; radius?: number }
  | { type: "capsule" | "cylinder"; radius?: number; height?: number }
  | HeightfieldOptions;

/** A grid of heights, centred on x and z. */
export interface HeightfieldOptions {
  type: "heightfield";
  /** Row after row. x grows with the column and z with the row. */
  heights: ArrayLike<number>;
  /** Samples along x. One of `columns` and `rows` follows from the other, and with neither the grid is square. */
  columns?: number;
  rows?: number;
  /** Metres between samples, as one number or as x and z. The default is 1. */
  cell?: number | Vec2Like;
}

const OPTIONS = {
  mesh: ["type", "positions", "indices"],
  box: ["type", "halfExtents"],
  convex: ["type", "points"],
  sphere: ["type", "radius"],
  capsule: ["type", "radius", "height"],
  cylinder: ["type", "radius", "height"],
  heightfield: ["type", "heights", "columns", "rows", "cell"],
};

/** Ten million triangles. A longer list could exhaust wasm's 4 GB, which no error can report. */
const MAX_NUMBERS = 30_000_000;

function checkList(list: unknown, field: string, max = MAX_NUMBERS): ArrayLike<unknown> {
  const length = typeof list === "object" ? (list as ArrayLike<unknown> | null)?.length : undefined;
  if (!Number.isInteger(length) || (length as number) < 0 || (length as number) > max) {
    throw invalid(field, `a list of at most ${max} numbers`);
  }
  return list as ArrayLike<unknown>;
}

function flatten(points: ArrayLike<unknown>): unknown[] {
  return Array.from(points as ArrayLike<Record<string, unknown> | null>).flatMap((point) =>
    point?.length === 3 ? [point[0], point[1], point[2]] : [point?.x, point?.y, point?.z],
  );
}

function coordinates(points: unknown, field: string): Float32Array {
  const list = checkList(points, field);
  const numbers = asFloats(typeof list[0] === "object" ? flatten(list) : list);
  if (numbers.length % 3 !== 0) throw invalid(field, "three numbers a point");
  return numbers;
}

function triangles(indices: unknown, points: number): Uint32Array {
  if (indices === undefined) {
    if (points % 3 !== 0) throw invalid("positions", "three points a triangle when there are no indices");
    return new Uint32Array(points).map((_, i) => i);
  }
  const list = checkList(indices, "indices");
  if (list.length % 3 !== 0) throw invalid("indices", "three numbers a triangle");
  if (list instanceof Uint32Array) return list;
  const numbers = new Uint32Array(list.length);
  for (let i = 0; i < list.length; i++) {
    numbers[i] = asNumber(list[i]);
    if (numbers[i] !== list[i]) throw invalid("indices", `whole numbers from 0 to ${points - 1}`);
  }
  return numbers;
}

function heightfieldJob(engine: Engine, { heights, columns, rows, cell }: HeightfieldOptions): RawShapeJob {
  const samples = asFloats(checkList(heights, "heights", MAX_NUMBERS / 6));
  const across = columns ?? (rows === undefined ? Math.sqrt(samples.length) : samples.length / rows);
  const along = rows ?? samples.length / across;
  if (across * along !== samples.length || !Number.isInteger(across) || !Number.isInteger(along)) {
    throw invalid("heights", "columns × rows numbers, where columns and rows are whole numbers");
  }
  const args = engine.args().whole(across, "columns", 2, MAX_NUMBERS).whole(along, "rows", 2, MAX_NUMBERS);
  args.pair(typeof cell === "number" ? [cell, cell] : cell, "cell");
  return engine.glue.RawShapeJob.heightfield(samples);
}

function checkShape(shape: ShapeOptions): void {
  checkObject(shape, "shape");
  checkWord(shape.type, Object.keys(OPTIONS), "shape.type");
  // A whole mesh has nothing left to misspell, so a parsed level can be spread into one.
  const whole = shape.type === "mesh" && shape.indices !== undefined;
  if (!whole) checkOptions(shape, OPTIONS[shape.type], `a ${shape.type} shape`);
}

type Large = Extract<ShapeOptions, { type: "mesh" | "heightfield" }>;

const isLarge = (shape: ShapeOptions): shape is Large => shape.type === "mesh" || shape.type === "heightfield";

function jobFor(engine: Engine, shape: Large): RawShapeJob {
  if (shape.type === "heightfield") return heightfieldJob(engine, shape);
  const positions = coordinates(shape.positions, "positions");
  return engine.glue.RawShapeJob.mesh(positions, triangles(shape.indices, positions.length / 3));
}

function build(engine: Engine, shape: ShapeOptions): RawShape | undefined {
  if (isLarge(shape)) return jobFor(engine, shape).finish();
  const { RawShape } = engine.glue;
  switch (shape.type) {
    case "convex":
      return RawShape.convex(coordinates(shape.points, "points"));
    case "box":
      engine.args().vector(shape.halfExtents, "halfExtents");
      return RawShape.cuboid();
    case "sphere":
      engine.args().number(shape.radius);
      return RawShape.sphere();
    default:
      engine.args().number(shape.radius).number(shape.height);
      return shape.type === "capsule" ? RawShape.capsule() : RawShape.cylinder();
  }
}

/** A shape that is built once, by `world.createShape`, for many colliders or casts to share. */
export class Shape {
  readonly #engine: Engine;
  #raw?: RawShape;

  /** @internal */
  constructor(engine: Engine, raw: RawShape | undefined) {
    this.#engine = engine;
    this.#raw = engine.check(raw);
  }

  /** @internal */
  rawIn(engine: Engine): RawShape {
    if (!this.#raw) throw new SurefootError("the shape has been freed");
    if (engine !== this.#engine) throw invalid("shape", "made by a World from the same import as this one");
    return this.#raw;
  }

  /** Gives up the handle. Colliders that use the shape keep it. */
  free(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }
}

/** @internal */
export function createShape(engine: Engine, shape: ShapeOptions): Shape {
  checkShape(shape);
  return new Shape(engine, build(engine, shape));
}

/** @internal `check` ends the building by throwing. */
export async function createShapeAsync(engine: Engine, shape: ShapeOptions, check: () => unknown): Promise<Shape> {
  checkShape(shape);
  if (!isLarge(shape)) return createShape(engine, shape);
  const job = jobFor(engine, shape);
  // A failure must be taken in the same task, before another call leaves its own.
  const finish = () => new Shape(engine, job.finish());
  return inSlices({ advance: () => job.advance(), finish, free: () => job.free() }, check);
}

/** @internal Lends `use` the shape of a handle, or one that is built for this call alone. */
export function withShape<T>(engine: Engine, given: Shape | ShapeOptions, use: (shape: RawShape) => T): T {
  const shape = given instanceof Shape ? given : createShape(engine, given);
  try {
    return use(shape.rawIn(engine));
  } finally {
    if (shape !== given) shape.free();
  }
}
