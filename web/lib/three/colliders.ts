// Colliders from a tree of three.js objects, standing still or following their objects.

import { Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { checkOptions } from "../arguments.ts";
import { SURFACE, type SurfaceOptions } from "../colliders.ts";
import { SurefootError } from "../error.ts";
import type { Shape, ShapeOptions } from "../shapes.ts";
import type { BaseWorld } from "../world.ts";
import { eachMesh, type Piece, piecesOf } from "./pieces.ts";
import { checkObject3D } from "./place.ts";

export interface MeshOptions extends SurfaceOptions {
  sensor?: boolean;
  /** The `key` of the first collider that these options make. Each one after it takes the next number. */
  key?: number;
}

/** The same options for every mesh, or a function that gives each mesh's, and `false` to leave one out. */
export type TreeOptions = MeshOptions | ((mesh: Mesh) => MeshOptions | boolean | undefined);

export interface Colliders {
  /** Each collider's mesh, by the id that hits, contacts and `groundCollider` give. */
  readonly meshes: ReadonlyMap<number, Mesh>;
  remove(): void;
}

export interface Platform extends Colliders {
  /** Sends the colliders after their meshes, carrying riders. Call it before `world.advance`. */
  update(): void;
  /** Puts them there at once, carrying nobody. */
  teleport(): void;
}

interface Added {
  id: number;
  mesh: Mesh;
  /** From the collider's space to its mesh's. */
  offset: Matrix4;
}

const OPTIONS = [...SURFACE, "sensor", "key"];
/** Stretches that agree to this many digits share a shape. */
const STRETCH_DIGITS = 6;
const ONE = new Vector3(1, 1, 1);
const [x, y, z] = [new Vector3(), new Vector3(), new Vector3()];
const basis = new Matrix4();

/** The rigid part of a matrix. Its y axis is the matrix's, since that is the side that `oneWay` means. */
function rigidPart(matrix: Matrix4, position: Vector3, rotation: Quaternion): void {
  matrix.extractBasis(x, y, z);
  y.normalize();
  x.crossVectors(y, z).normalize();
  z.crossVectors(x, y);
  rotation.setFromRotationMatrix(basis.makeBasis(x, y, z)).normalize();
  position.setFromMatrixPosition(matrix);
}

/** A piece's triangles with its scale, shear and mirroring baked in, and only the vertices that they use. */
function bake({ geometry, start, count }: Piece, stretch: Matrix4): ShapeOptions {
  const source = geometry.getAttribute("position");
  const indices = new Uint32Array(count - (count % 3));
  const mirrored = stretch.determinant() < 0;
  let [first, last] = [source.count, 0];
  for (let at = 0; at < indices.length; at++) {
    // A mirror reverses the corners within each triangle, which keeps the triangles' own numbers.
    const corner = start + (mirrored ? at + 2 - 2 * (at % 3) : at);
    indices[at] = geometry.index ? geometry.index.getX(corner) : corner;
    first = Math.min(first, indices[at]);
    last = Math.min(Math.max(last, indices[at]), source.count - 1);
  }
  const positions = new Float32Array(Math.max(last + 1 - first, 0) * 3);
  const point = new Vector3();
  for (let at = 0; at < positions.length; at += 3) {
    point
      .fromBufferAttribute(source, first + at / 3)
      .applyMatrix4(stretch)
      .toArray(positions, at);
  }
  return { type: "mesh", positions, indices: indices.map((vertex) => vertex - first) };
}

/** Adds meshes to a world. Those with the same geometry and stretch share one shape. */
class Builder {
  readonly added: Added[] = [];
  readonly #world: BaseWorld;
  readonly #shapes = new Map<string, Shape>();

  constructor(world: BaseWorld) {
    this.#world = world;
  }

  /** Keys count from the collider at index `first`. */
  add(mesh: Mesh, options: MeshOptions & { kinematic: boolean }, first: number): void {
    const [position, rotation] = [new Vector3(), new Quaternion()];
    for (const piece of piecesOf(mesh)) {
      const matrix = mesh.matrixWorld.clone().multiply(piece.instance);
      // A scale of zero is how instances are hidden.
      if (piece.count < 3 || matrix.determinant() === 0) continue;
      rigidPart(matrix, position, rotation);
      const rigid = new Matrix4().compose(position, rotation, ONE);
      const stretch = rigid.clone().invert().multiply(matrix).setPosition(0, 0, 0);
      const key = typeof options.key === "number" ? options.key + this.added.length - first : options.key;
      const id = this.#world.addCollider({ ...options, key, shape: this.#shapeOf(piece, stretch), position, rotation });
      this.added.push({ id, mesh, offset: mesh.matrixWorld.clone().invert().multiply(rigid) });
    }
  }

  free(): void {
    for (const shape of this.#shapes.values()) shape.free();
  }

  #shapeOf(piece: Piece, stretch: Matrix4): Shape {
    const size = stretch.getMaxScaleOnAxis();
    const form = stretch.elements.slice(0, 11).map((value) => Math.round((value / size) * 10 ** STRETCH_DIGITS) + 0);
    const key = `${piece.geometry.uuid} ${piece.start} ${piece.count} ${size.toPrecision(STRETCH_DIGITS)} ${form}`;
    const shape = this.#shapes.get(key) ?? this.#world.createShape(bake(piece, stretch));
    this.#shapes.set(key, shape);
    return shape;
  }
}

function addTree(world: BaseWorld, root: Object3D, options: TreeOptions, kinematic: boolean): Added[] {
  checkObject3D(root, "object");
  root.updateWorldMatrix(true, true);
  const builder = new Builder(world);
  let name = "";
  try {
    eachMesh(root, (mesh) => {
      name = mesh.name || mesh.uuid;
      const own = typeof options === "function" ? options(mesh) : options;
      if (own === false) return;
      const given = own === true ? {} : (own ?? {});
      checkOptions(given, OPTIONS, "a mesh");
      // Options for the whole tree number all of its colliders, and a mesh's own number only its own.
      builder.add(mesh, { ...given, kinematic }, typeof options === "function" ? builder.added.length : 0);
    });
    return builder.added;
  } catch (cause) {
    for (const { id } of builder.added) world.removeCollider(id);
    if ((cause as Error | undefined)?.name !== "SurefootError") throw cause;
    throw new SurefootError(`the mesh "${name}" cannot be a collider: ${(cause as Error).message}`, { cause });
  } finally {
    builder.free();
  }
}

function handleFor(world: BaseWorld, added: Added[]): Colliders {
  const meshes = new Map(added.map(({ id, mesh }) => [id, mesh]));
  return {
    meshes,
    remove(): void {
      // One at a time, so that if the game has removed one itself, a second call takes the rest.
      for (let last = added.pop(); last; last = added.pop()) {
        meshes.delete(last.id);
        world.removeCollider(last.id);
      }
    },
  };
}

/** Gives every mesh under `object` a static collider where it is now, visible or not. Skinned meshes get none. */
export function addColliders(world: BaseWorld, object: Object3D, options: TreeOptions = {}): Colliders {
  return handleFor(world, addTree(world, object, options, false));
}

/** Like `addColliders`, but the colliders follow their meshes' positions and rotations. Their scale stays. */
export function addPlatform(world: BaseWorld, object: Object3D, options: TreeOptions = {}): Platform {
  const added = addTree(world, object, options, true);
  const pose = { position: new Vector3(), rotation: new Quaternion() };
  const matrix = new Matrix4();
  const follow = (how: "moveCollider" | "teleportCollider"): void => {
    object.updateWorldMatrix(true, true);
    for (const { id, mesh, offset } of added) {
      rigidPart(matrix.multiplyMatrices(mesh.matrixWorld, offset), pose.position, pose.rotation);
      world[how](id, pose);
    }
  };
  return {
    ...handleFor(world, added),
    update: () => follow("moveCollider"),
    teleport: () => follow("teleportCollider"),
  };
}
