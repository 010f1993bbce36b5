// Walks a glTF's node tree: which nodes the scene shows, and where.

import { type GLTF, MathUtils, type mat4, type vec3, type vec4 } from "@gltf-transform/core";
import { SurefootError } from "../../error.ts";
import { checkCount } from "../limits.ts";
import { entry, type Gltf } from "./container.ts";
import { IDENTITY, type Matrix, multiply } from "./matrix.ts";

export interface PlacedNode {
  index: number;
  node: GLTF.INode;
  parent: PlacedNode | undefined;
  world: Matrix;
  /** By `KHR_node_visibility`, on it or on an ancestor. */
  hidden?: boolean;
}

export interface Transform {
  translation: vec3;
  rotation: vec4;
  scale: vec3;
}

export function compose({ translation, rotation, scale }: Transform): Matrix {
  const length = Math.hypot(...rotation) || 1;
  const unit = rotation.map((part) => part / length) as vec4;
  return MathUtils.compose(translation, unit, scale, Array.from(IDENTITY) as mat4);
}

function numbers<T extends number[]>(node: GLTF.INode, field: keyof Transform | "matrix", index: number, absent: T): T {
  const value = node[field] ?? absent;
  if (Array.isArray(value) && value.length === absent.length && value.every(Number.isFinite)) return [...value] as T;
  throw new SurefootError(`nodes[${index}].${field} must be ${absent.length} numbers`);
}

export function localTransform(node: GLTF.INode, index: number): Transform {
  const translation = numbers<vec3>(node, "translation", index, [0, 0, 0]);
  const rotation = numbers<vec4>(node, "rotation", index, [0, 0, 0, 1]);
  const scale = numbers<vec3>(node, "scale", index, [1, 1, 1]);
  if (node.matrix) MathUtils.decompose(numbers(node, "matrix", index, IDENTITY as mat4), translation, rotation, scale);
  // A matrix with a scale of zero has no rotation to find.
  return { translation, rotation: rotation.every(Number.isFinite) ? rotation : [0, 0, 0, 1], scale };
}

/** A matrix is used as it is: taking it apart would lose a shear. */
function localMatrix(node: GLTF.INode, index: number): Matrix {
  return node.matrix ? numbers(node, "matrix", index, IDENTITY as mat4) : compose(localTransform(node, index));
}

/** The nodes under `roots`, each after its parent, in the file's order. */
function place(json: GLTF.IGLTF, roots: number[]): PlacedNode[] {
  const placed: PlacedNode[] = [];
  const stack = roots.map((index) => ({ index, depth: 0, parent: undefined as PlacedNode | undefined })).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { index, depth, parent } = next;
    const node = entry(json, "nodes", index);
    if (depth >= (json.nodes?.length ?? 0)) throw new SurefootError(`its nodes form a cycle, through nodes[${index}]`);
    const local = localMatrix(node, index);
    const visibility = node.extensions?.KHR_node_visibility as { visible?: unknown } | undefined;
    const hidden = parent?.hidden || visibility?.visible === false;
    const here = { index, node, parent, hidden, world: parent ? multiply(parent.world, local) : local };
    placed.push(here);
    for (const child of node.children?.toReversed() ?? []) stack.push({ index: child, depth: depth + 1, parent: here });
    checkCount("nodes", placed.length + stack.length);
  }
  return placed;
}

function parentless(json: GLTF.IGLTF): number[] {
  const indices = (json.nodes ?? []).map((_, index) => index);
  const children = new Set(indices.flatMap((index) => entry(json, "nodes", index).children ?? []));
  return indices.filter((index) => !children.has(index));
}

/** Every node, in a scene or not: some exporters leave a skeleton out of the scene. */
export function placeAll(json: GLTF.IGLTF): Map<number, PlacedNode> {
  return new Map(place(json, parentless(json)).map((placed) => [placed.index, placed]));
}

/** The visible nodes with a mesh in the default scene, or else in the first. */
export function placeMeshes({ json, source }: Gltf): PlacedNode[] {
  const { scenes = [], scene = 0, nodes = [], meshes = [] } = json;
  if (scenes.length > 1) source.warn(`The file has ${scenes.length} scenes. Only scene ${scene} was read.`);
  if (scenes.length === 0 && meshes.length > 0) source.warn("The file has no scene, so everything in it was read.");
  if (scenes.length === 0 && nodes.length === 0) {
    return meshes.map((_, mesh) => ({ index: -1, node: { mesh }, parent: undefined, world: IDENTITY }));
  }
  const roots = scenes.length > 0 ? (entry(json, "scenes", scene).nodes ?? []) : parentless(json);
  const withMesh = place(json, roots).filter(({ node }) => node.mesh !== undefined);
  if (withMesh.some(({ hidden }) => hidden)) source.warn("Left out meshes that the file hides.");
  return withMesh.filter(({ hidden }) => !hidden);
}
