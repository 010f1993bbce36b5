// Rapier's shapes as ours.

import type * as Rapier from "@dimforge/rapier3d-compat";
import { SurefootError } from "../error.ts";
import type { ShapeOptions } from "../shapes.ts";
import { boxCorners, lathed, rounded } from "./hulls.ts";
import {
  add,
  distance,
  IDENTITY,
  type Placement,
  scale,
  sub,
  unitOrZero,
  upright,
  type Vector,
  vector,
  within,
  ZERO,
} from "./math.ts";
import type { Collider, Module, Shape } from "./physics.ts";
import { voxelSurface } from "./voxels.ts";

/** One of the colliders that a Rapier collider becomes. */
export interface Part {
  shape: ShapeOptions;
  /** Within the Rapier collider. */
  offset?: Placement;
}

/** The measures that a game can change in place. Rapier then leaves `collider.shape` as it was. */
export interface Measures {
  radius?: number;
  halfHeight?: number;
  halfExtents?: Vector;
  borderRadius?: number;
}

/** Half the side, in metres, of the box that stands for a half-space. Rounding would make a larger one uneven. */
const HALF_SPACE = 2000;
/** The half thickness, in metres, of what has none in Rapier: a segment, or the cuboid round a flat mesh. */
const THIN = 1e-4;

/** The name of a shape's type in Rapier, such as "Cuboid". */
export function nameOf(rapier: Module, shape: Shape): string {
  return rapier.ShapeType[shape.type] ?? `type ${shape.type}`;
}

/** Rapier 0.19 cannot tell a round cone's size, and after a snapshot it has no record of it either. That gives NaN. */
export function measure(collider: Collider, shape: Shape & Measures): Measures {
  const measures: Measures = {};
  if ("radius" in shape) measures.radius = collider.radius() ?? shape.radius ?? Number.NaN;
  if ("halfHeight" in shape) measures.halfHeight = collider.halfHeight() ?? shape.halfHeight ?? Number.NaN;
  if ("halfExtents" in shape) measures.halfExtents = collider.halfExtents() ?? shape.halfExtents;
  if ("borderRadius" in shape) measures.borderRadius = collider.roundRadius();
  return measures;
}

/** A size that is NaN stays the same, so that it is reported once. */
const same = (a?: number, b?: number): boolean => a === b || (Number.isNaN(a) && Number.isNaN(b));

export function isSameSize(a: Measures, b: Measures): boolean {
  const one = a.halfExtents ?? ZERO;
  const other = b.halfExtents ?? ZERO;
  if (!(same(one.x, other.x) && same(one.y, other.y) && same(one.z, other.z))) return false;
  return same(a.radius, b.radius) && same(a.halfHeight, b.halfHeight) && same(a.borderRadius, b.borderRadius);
}

const hull = (points: Vector[]): Part[] => [{ shape: { type: "convex", points } }];

function pointsIn(numbers: ArrayLike<number>): Vector[] {
  return Array.from({ length: numbers.length / 3 }, (_, at) => vector(numbers, 3 * at));
}

function box({ x, y, z }: Vector): Part {
  return { shape: { type: "box", halfExtents: [x, y, z].map((half) => Math.max(Math.abs(half), THIN)) } };
}

function segment(a: Vector, b: Vector): Part {
  return {
    shape: { type: "capsule", radius: THIN, height: distance(a, b) + 2 * THIN },
    offset: { position: scale(add(a, b), 0.5), rotation: upright(unitOrZero(sub(b, a))) },
  };
}

function polyline({ vertices, indices }: Rapier.Polyline): Part[] {
  const points = pointsIn(vertices);
  if (!indices?.length) return points.slice(1).map((point, at) => segment(points[at], point));
  return Array.from({ length: indices.length / 2 }, (_, at) =>
    segment(points[indices[2 * at]], points[indices[2 * at + 1]]),
  );
}

/** Rapier counts cells and lists a column at a time. Both split a cell along the same diagonal. */
function heightfield({ nrows, ncols, heights, scale }: Rapier.Heightfield): Part {
  const [rows, columns] = [nrows + 1, ncols + 1];
  const byRow = new Float32Array(rows * columns).map(
    (_, at) => heights[(at % columns) * rows + Math.floor(at / columns)] * scale.y,
  );
  return { shape: { type: "heightfield", heights: byRow, columns, rows, cell: [scale.x / ncols, scale.z / nrows] } };
}

function halfSpace({ normal }: Rapier.HalfSpace): Part {
  const up = unitOrZero(normal);
  const offset = { position: scale(up, -HALF_SPACE), rotation: upright(up) };
  return { ...box({ x: HALF_SPACE, y: HALF_SPACE, z: HALF_SPACE }), offset };
}

function compound(rapier: Module, { shapes, positions, rotations }: Rapier.Compound): Part[] {
  return shapes.flatMap((child, at) =>
    partsOf(rapier, child, child as Measures).map(({ shape, offset = { position: ZERO, rotation: IDENTITY } }) => ({
      shape,
      offset: within({ position: positions[at], rotation: rotations[at] }, offset),
    })),
  );
}

export function partsOf(rapier: Module, shape: Shape, measures: Measures): Part[] {
  const { radius = 0, halfHeight = 0, halfExtents = ZERO, borderRadius = 0 } = measures;
  if (Number.isNaN(radius + halfHeight)) throw new SurefootError("Rapier does not tell its size");
  switch (nameOf(rapier, shape)) {
    case "Ball":
      return [{ shape: { type: "sphere", radius } }];
    case "Capsule":
      return [{ shape: { type: "capsule", radius, height: 2 * (halfHeight + radius) } }];
    case "Cuboid":
    case "RoundCuboid":
      return borderRadius === 0 ? [box(halfExtents)] : hull(rounded(boxCorners(halfExtents), borderRadius));
    case "Cylinder":
      return [{ shape: { type: "cylinder", radius, height: 2 * Math.max(halfHeight, THIN) } }];
    case "RoundCylinder":
      return hull(lathed(halfHeight, radius, radius, borderRadius));
    case "Cone":
    case "RoundCone":
      return hull(lathed(halfHeight, radius, 0, borderRadius));
    case "ConvexPolyhedron":
    case "RoundConvexPolyhedron":
      return hull(rounded(pointsIn((shape as Rapier.ConvexPolyhedron).vertices), borderRadius));
    case "Triangle":
    case "RoundTriangle": {
      const { a, b, c } = shape as Rapier.Triangle;
      if (borderRadius === 0) return [{ shape: { type: "mesh", positions: [a, b, c] } }];
      return hull(rounded([a, b, c], borderRadius));
    }
    case "TriMesh": {
      const { vertices, indices } = shape as Rapier.TriMesh;
      return [{ shape: { type: "mesh", positions: vertices, indices } }];
    }
    case "HeightField":
      return [heightfield(shape as Rapier.Heightfield)];
    case "HalfSpace":
      return [halfSpace(shape as Rapier.HalfSpace)];
    case "Voxels": {
      const surface = voxelSurface((shape as Rapier.Voxels).data, (shape as Rapier.Voxels).voxelSize);
      return surface ? [{ shape: surface }] : [];
    }
    case "Segment":
      return [segment((shape as Rapier.Segment).a, (shape as Rapier.Segment).b)];
    case "Polyline":
      return polyline(shape as Rapier.Polyline);
    case "Compound":
      return compound(rapier, shape as Rapier.Compound);
    default:
      throw new SurefootError("surefoot has no such shape");
  }
}
