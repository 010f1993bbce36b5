// The triangles that a tree of three.js objects draws: plain, instanced and batched meshes.

import {
  type BatchedMesh,
  type BufferGeometry,
  type InstancedBufferGeometry,
  type InstancedMesh,
  type LOD,
  Matrix4,
  type Mesh,
  type Object3D,
  type SkinnedMesh,
} from "three";
import { SurefootError } from "../error.ts";

/** A run of a geometry's corners, drawn once. */
export interface Piece {
  geometry: BufferGeometry;
  start: number;
  count: number;
  /** From the geometry's space to its mesh's. */
  instance: Matrix4;
}

/** -1 for an instance that was deleted, which is what three.js r170 answers. Later releases throw. */
function geometryIdAt(mesh: BatchedMesh, instance: number): number {
  try {
    return mesh.getGeometryIdAt(instance);
  } catch {
    return -1;
  }
}

function batchedPieces(mesh: BatchedMesh): Piece[] {
  if (mesh.instanceCount === undefined) throw new SurefootError("a BatchedMesh needs three.js r170 or later");
  const pieces: Piece[] = [];
  for (let id = 0; id < mesh.maxInstanceCount && pieces.length < mesh.instanceCount; id++) {
    const geometryId = geometryIdAt(mesh, id);
    if (geometryId < 0) continue;
    const { start = 0, count = 0 } = mesh.getGeometryRangeAt(geometryId) ?? {};
    pieces.push({ geometry: mesh.geometry, start, count, instance: mesh.getMatrixAt(id, new Matrix4()) });
  }
  return pieces;
}

/** Whether only its shader knows where its triangles are. A `Line2` is such a mesh, made of instances of a quad. */
function isPlacedByShader(mesh: Mesh): boolean {
  const instanced = (mesh.geometry as InstancedBufferGeometry).isInstancedBufferGeometry;
  return (mesh as SkinnedMesh).isSkinnedMesh || (instanced && !(mesh as InstancedMesh).isInstancedMesh);
}

/** Visits every mesh in a tree, but for the coarser levels of each `LOD`. */
export function eachMesh(object: Object3D, visit: (mesh: Mesh) => void): void {
  if ((object as Mesh).isMesh) visit(object as Mesh);
  const [finest, ...others] = (object as LOD).isLOD ? (object as LOD).levels.map((level) => level.object) : [];
  for (const child of object.children) if (child === finest || !others.includes(child)) eachMesh(child, visit);
}

export function piecesOf(mesh: Mesh): Piece[] {
  const { geometry } = mesh;
  const position = geometry.getAttribute("position");
  if (!position || isPlacedByShader(mesh)) return [];
  if ((mesh as BatchedMesh).isBatchedMesh) return batchedPieces(mesh as BatchedMesh);

  const { start } = geometry.drawRange;
  const count = Math.min(geometry.drawRange.count, (geometry.index ?? position).count - start);
  const instanced = mesh as InstancedMesh;
  return Array.from({ length: instanced.isInstancedMesh ? instanced.count : 1 }, (_, copy) => {
    const instance = new Matrix4();
    if (instanced.isInstancedMesh) instanced.getMatrixAt(copy, instance);
    return { geometry, start, count, instance };
  });
}
