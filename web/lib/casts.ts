// Casts and overlap queries: their options and their results.

import { type Arguments, checkId, checkOptions, invalid } from "./arguments.ts";
import { Character, type CharacterRegistry } from "./character.ts";
import { checkOut, fill, idAt } from "./replies.ts";
import { type Shape, type ShapeOptions, withShape } from "./shapes.ts";
import type { QuatLike, Vec3, Vec3Like } from "./vectors.ts";

/** What a query can find. The default is every solid collider. */
export interface QueryFilter {
  /** The layers that can be found. The default is all. */
  mask?: number;
  /** Finds sensors too. */
  sensors?: boolean;
  /** Colliders' ids and characters to pass through. They may have been removed. */
  exclude?: readonly (number | Character)[];
}

export interface RayOptions extends QueryFilter {
  origin?: Vec3Like;
  /** Of any length. The default is the world's down. */
  direction?: Vec3Like;
  /** In metres. The default is 1000. */
  maxDistance?: number;
  /** With `true` it can hit characters too, and its options are a `WithCharacters`. */
  characters?: false;
}

export interface ShapeCastOptions extends RayOptions {
  /** Its centre starts at `origin`. A handle saves building the shape for each cast. */
  shape: Shape | ShapeOptions;
  rotation?: QuatLike;
}

/** The options of a cast that may hit a character. */
export type WithCharacters<Options> = Omit<Options, "characters"> & { characters: boolean };

export interface Hit {
  distance: number;
  point: Vec3;
  /** Points back against the cast. On an edge it differs from `surfaceNormal`. */
  normal: Vec3;
  /** The normal of the face that was hit. */
  surfaceNormal: Vec3;
  collider: number;
  character: null;
  /** A mesh's triangle, whose corners start at `indices[3 * triangle]`. Null on other shapes, and for a cast that starts inside. */
  triangle: number | null;
}

export interface CharacterHit extends Omit<Hit, "collider" | "character" | "triangle"> {
  collider: null;
  character: Character;
  triangle: null;
}

export interface OverlapOptions extends QueryFilter {
  /** A mesh is tested as its convex hull. A handle saves building the shape for each query. */
  shape: Shape | ShapeOptions;
  position?: Vec3Like;
  rotation?: QuatLike;
  /** Finds characters too. */
  characters?: boolean;
}

export type Overlap = { collider: number; character: null } | { collider: null; character: Character };

/** @internal */
export type AnyCast<Options> = Options | WithCharacters<Options>;
/** @internal */
export type AnyHit = Hit | CharacterHit;

const FILTER = ["mask", "characters", "sensors", "exclude"];
const RAY = ["origin", "direction", "maxDistance", ...FILTER];
const SHAPE_CAST = ["shape", "rotation", ...RAY];
const OVERLAP = ["shape", "position", "rotation", ...FILTER];
const EXCLUDABLE = "an array of colliders' ids and characters";

function writeFilter(registry: CharacterRegistry, filter: QueryFilter & { characters?: boolean }): Arguments {
  const { engine, raw } = registry.world;
  const { mask, characters, sensors, exclude } = filter;
  if (exclude !== undefined) {
    if (!Array.isArray(exclude)) throw invalid("exclude", EXCLUDABLE);
    // Before the arguments: this may grow the memory, which empties the view that they are written through.
    for (let at = 0; at < exclude.length; at++) {
      const each: unknown = exclude[at];
      if (each instanceof Character) raw.exclude(at, registry.idOf(each), true);
      else if (typeof each === "number") raw.exclude(at, checkId(each, "each collider in exclude"), false);
      else throw invalid("exclude", EXCLUDABLE);
    }
  }
  const args = engine.args().bits(mask, "mask").flag(characters, "characters").flag(sensors, "sensors");
  return args.number(exclude?.length);
}

function writeRay(registry: CharacterRegistry, ray: AnyCast<RayOptions>): Arguments {
  const { origin, direction, maxDistance } = ray;
  return writeFilter(registry, ray).vector(origin, "origin").vector(direction, "direction").number(maxDistance);
}

function characterAt(registry: CharacterRegistry, numbers: Float64Array, at: number): Character | null {
  return Number.isNaN(numbers[at]) ? null : registry.handle(numbers[at]);
}

function readHit(registry: CharacterRegistry, out?: Partial<AnyHit>): AnyHit | null {
  const { reply } = registry.world.engine;
  if (out !== undefined) checkOut(out);
  if (Number.isNaN(reply[0])) return null;
  const hit = out ?? {};
  hit.distance = reply[0];
  hit.point = fill(hit.point, reply, 1, 3, "out.point");
  hit.normal = fill(hit.normal, reply, 4, 3, "out.normal");
  hit.surfaceNormal = fill(hit.surfaceNormal, reply, 7, 3, "out.surfaceNormal");
  hit.collider = idAt(reply, 10);
  hit.character = characterAt(registry, reply, 11);
  hit.triangle = idAt(reply, 12);
  return hit as AnyHit;
}

/** @internal */
export function castRay(registry: CharacterRegistry, ray: AnyCast<RayOptions>, out?: Partial<AnyHit>): AnyHit | null {
  const { engine, raw } = registry.world;
  checkOptions(ray, RAY, "a ray");
  writeRay(registry, ray);
  engine.check(raw.castRay());
  return readHit(registry, out);
}

/** @internal */
export function castShape(
  registry: CharacterRegistry,
  cast: AnyCast<ShapeCastOptions>,
  out?: Partial<AnyHit>,
): AnyHit | null {
  const { engine, raw } = registry.world;
  checkOptions(cast, SHAPE_CAST, "a shape cast");
  withShape(engine, cast.shape, (shape) => {
    writeRay(registry, cast).rotation(cast.rotation, "rotation");
    engine.check(raw.castShape(shape));
  });
  return readHit(registry, out);
}

/** @internal */
export function overlap(registry: CharacterRegistry, query: OverlapOptions): Overlap[] {
  const { engine, raw } = registry.world;
  checkOptions(query, OVERLAP, "an overlap query");
  const ids = withShape(engine, query.shape, (shape) => {
    writeFilter(registry, query).vector(query.position, "position").rotation(query.rotation, "rotation");
    return engine.check(raw.overlap(shape));
  });
  const found: Overlap[] = [];
  for (let at = 0; at < ids.length; at += 2) {
    found.push({ collider: idAt(ids, at), character: characterAt(registry, ids, at + 1) } as Overlap);
  }
  return found;
}
