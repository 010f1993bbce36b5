// Flattens a glTF's scene into one list of triangles.

import type { GLTF, vec3, vec4 } from "@gltf-transform/core";
import { checkCount } from "../limits.ts";
import type { LevelMesh, Source, Triangles } from "../types.ts";
import { AccessorReader, type Pending, wholeNumber } from "./accessors.ts";
import { entry, type Gltf, openGltf } from "./container.ts";
import { determinant, IDENTITY, type Matrix, multiply, transformAxis } from "./matrix.ts";
import { listPrimitives, type Surface, surfaceFinder } from "./primitive.ts";
import { compose, type PlacedNode, placeAll, placeMeshes } from "./scene.ts";
import { type Skin, skinVertices, wantSkin } from "./skin.ts";

/** One node's share of the level. */
interface Part {
  name: string;
  surfaces: Surface[];
  skin: Skin | undefined;
  copies: number;
  world(copy: number): Matrix;
}

function instancing(node: GLTF.INode): Record<string, number> {
  const extension = node.extensions?.EXT_mesh_gpu_instancing as { attributes?: Record<string, number> } | undefined;
  return extension?.attributes ?? {};
}

function copiesOf({ json }: Gltf, node: GLTF.INode): number {
  const [first] = Object.values(instancing(node));
  return first === undefined ? 1 : wholeNumber(entry(json, "accessors", first).count, `accessors[${first}].count`);
}

/** Refuses a level that is too large from its JSON alone, before any buffer is read. */
export function checkDeclaredSize(gltf: Gltf, nodes: PlacedNode[]): void {
  const total = { nodes: 0, triangles: 0, vertices: 0 };
  for (const { node } of nodes) {
    const copies = copiesOf(gltf, node);
    for (const { triangles, vertices } of listPrimitives(gltf, node.mesh)) {
      total.nodes += copies;
      total.triangles += copies * triangles;
      total.vertices += copies * vertices;
    }
    for (const what of ["triangles", "vertices", "nodes"] as const) checkCount(what, total[what]);
  }
}

function wantPlacement(reader: AccessorReader, { node, world }: PlacedNode): Part["world"] {
  const { TRANSLATION, ROTATION, SCALE } = instancing(node);
  if ((TRANSLATION ?? ROTATION ?? SCALE) === undefined) return () => world;
  const want = (index: number | undefined, type: GLTF.AccessorType): Pending =>
    index === undefined ? () => [] : reader.want(index, type);
  const [translations, rotations, scales] = [want(TRANSLATION, "VEC3"), want(ROTATION, "VEC4"), want(SCALE, "VEC3")];
  return (copy) => {
    const pick = <T extends number[]>(values: Pending, absent: T): T =>
      absent.map((value, axis) => values()[copy * absent.length + axis] ?? value) as T;
    const translation = pick<vec3>(translations, [0, 0, 0]);
    const rotation = pick<vec4>(rotations, [0, 0, 0, 1]);
    return multiply(world, compose({ translation, rotation, scale: pick<vec3>(scales, [1, 1, 1]) }));
  };
}

function wantParts(gltf: Gltf, reader: AccessorReader, nodes: PlacedNode[]): Part[] {
  const surfacesOf = surfaceFinder(gltf, reader);
  const everyNode = nodes.some(({ node }) => node.skin !== undefined) ? placeAll(gltf.json) : new Map();
  return nodes.map((placed) => {
    const { node } = placed;
    return {
      name: String(node.name || entry(gltf.json, "meshes", node.mesh).name || ""),
      surfaces: surfacesOf(node),
      skin: node.skin === undefined ? undefined : wantSkin(gltf, reader, node.skin, everyNode),
      copies: copiesOf(gltf, node),
      world: wantPlacement(reader, placed),
    };
  });
}

/** Compressed data may hold more than the JSON declares, so the limits are checked again. */
function allocate(parts: Part[]): Triangles {
  let vertices = 0;
  let corners = 0;
  for (const { surfaces, copies } of parts) {
    for (const surface of surfaces) {
      vertices += copies * surface.vertexCount;
      corners += copies * surface.triangles().length;
    }
  }
  checkCount("vertices", vertices);
  checkCount("triangles", corners / 3);
  return { positions: new Float32Array(vertices * 3), indices: new Uint32Array(corners), meshes: [] };
}

/** A surface's vertices, and the matrix still to apply. A skinned mesh is placed by its joints alone. */
function pose(part: Part, surface: Surface, copy: number): { points: ArrayLike<number>; matrix: Matrix } {
  const { skin } = part;
  const influences = skin ? surface.influences() : [];
  if (!skin || influences.length === 0) return { points: surface.positions(), matrix: part.world(copy) };
  const matrices = skin.joints.map(({ world }, place) => multiply(world, skin.inverseBind(place)));
  return { points: skinVertices(surface.positions(), influences, matrices), matrix: IDENTITY };
}

export async function readGltfLevel(source: Source): Promise<Triangles> {
  const gltf = openGltf(source);
  const nodes = placeMeshes(gltf);
  checkDeclaredSize(gltf, nodes);
  const reader = new AccessorReader(gltf);
  const parts = wantParts(gltf, reader, nodes);
  await reader.read();

  const level = allocate(parts);
  const { positions, indices } = level;
  let vertices = 0;
  let corners = 0;
  for (const part of parts) {
    const mesh: LevelMesh = { name: part.name, start: corners, count: 0 };
    for (const surface of part.surfaces) {
      const triangles = surface.triangles();
      const length = surface.vertexCount * 3;
      for (let copy = 0; copy < part.copies; copy++) {
        const { points, matrix } = pose(part, surface, copy);
        for (let at = 0; at < length; at++) {
          positions[vertices * 3 + at] = transformAxis(matrix, points, at - (at % 3), at % 3);
        }
        // Mirroring turns a triangle over, and swapping two corners turns it back.
        const [second, third] = determinant(matrix) < 0 ? [2, 1] : [1, 2];
        for (let at = 0; at < triangles.length; at += 3) {
          indices[corners++] = vertices + triangles[at];
          indices[corners++] = vertices + triangles[at + second];
          indices[corners++] = vertices + triangles[at + third];
        }
        vertices += length / 3;
      }
    }
    level.meshes.push({ ...mesh, count: corners - mesh.start });
    await source.progress(0.6 + (0.3 * corners) / (indices.length || 1));
  }
  return level;
}
