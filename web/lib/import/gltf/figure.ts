// Which of a glTF's nodes make up a character: its bones, and the meshes that they carry.

import { checkCount } from "../limits.ts";
import type { RigJoint, Source } from "../types.ts";
import { animatedNodes } from "./clips.ts";
import { entry, type Gltf, openGltf } from "./container.ts";
import { listPrimitives } from "./primitive.ts";
import { localTransform, type PlacedNode, placeMeshes } from "./scene.ts";

/** A level has doors and lifts that move, so a model with no skin is a character only if its names say so too. */
const BODY_WORDS = /walk|run(?!g|e|way)|sprint|idle|leg|thigh|foot/i;
const FEWEST_MOVING_PARTS = 2;

/** The nodes that the shown meshes' skins name as joints. */
function skinnedBones({ json }: Gltf, shown: PlacedNode[]): Set<number> {
  const skins = new Set(shown.map(({ node }) => node.skin).filter((skin) => skin !== undefined));
  return new Set([...skins].flatMap((skin) => entry(json, "skins", skin).joints ?? []));
}

/** The nearest bone at or above a node. */
export function carrierOf(start: PlacedNode, bones: Set<number>): PlacedNode | undefined {
  let placed: PlacedNode | undefined = start;
  while (placed && !bones.has(placed.index)) placed = placed.parent;
  return placed;
}

/** The skins' joints, and every animated node that carries a mesh. In a model of rigid parts, a still one is a bone too. */
export function bonesOf(gltf: Gltf, shown: PlacedNode[]): Set<number> {
  const [bones, animated] = [skinnedBones(gltf, shown), animatedNodes(gltf)];
  const hasSkin = bones.size > 0;
  const moving = new Set([...bones, ...animated]);
  const rigid = shown.filter(({ node }) => node.skin === undefined);
  for (const placed of rigid) {
    const carrier = carrierOf(placed, moving);
    if (carrier && (!hasSkin || carrierOf(placed, bones))) bones.add(carrier.index);
  }
  if (!hasSkin && bones.size > 0) {
    for (const placed of rigid) bones.add(carrierOf(placed, bones)?.index ?? placed.index);
  }
  return bones;
}

/** The meshes that move with the bones. */
export function worn(shown: PlacedNode[], bones: Set<number>): PlacedNode[] {
  return shown.filter((placed) => placed.node.skin !== undefined || carrierOf(placed, bones));
}

/** The bones and all their ancestors, each after its parent, and each one's place among them by its node. */
export function skeletonOf(
  everyNode: Map<number, PlacedNode>,
  bones: Set<number>,
): { joints: Omit<RigJoint, "points">[]; jointOf: Map<number, number> } {
  const kept = new Set<number>();
  for (const bone of bones) {
    for (let up = everyNode.get(bone); up && !kept.has(up.index); up = up.parent) kept.add(up.index);
  }
  checkCount("joints", kept.size);
  const nodes = [...everyNode.values()].filter(({ index }) => kept.has(index));
  const jointOf = new Map(nodes.map(({ index }, joint) => [index, joint]));
  const joints = nodes.map(({ node, index, parent }) => ({
    name: String(node.name ?? ""),
    parent: jointOf.get(parent?.index ?? -1) ?? -1,
    ...localTransform(node, index),
  }));
  return { joints, jointOf };
}

/** What a file holds, as far as its JSON tells. */
export interface Contents {
  kind: "level" | "character" | "clips";
  /** The names of its animations, and of the nodes that move. */
  clips: string[];
  bones: string[];
}

/** A file is a character if most of its triangles move with a skeleton, unlike those of a level with a figure in it. */
export function surveyGltf(source: Source): Contents {
  const gltf = openGltf(source);
  const { json } = gltf;
  const shown = placeMeshes(gltf);
  const [skinned, animated] = [skinnedBones(gltf, shown), animatedNodes(gltf)];
  const clips = (json.animations ?? []).map(({ name }) => String(name ?? ""));
  const bones = [...new Set([...skinned, ...animated])].map((node) => String(json.nodes?.[node]?.name ?? ""));
  if (shown.length === 0 && animated.size > 0) return { kind: "clips", clips, bones };

  const count = (nodes: PlacedNode[]): number =>
    nodes.flatMap(({ node }) => listPrimitives(gltf, node.mesh)).reduce((sum, { triangles }) => sum + triangles, 0);
  const hasLimbs = animated.size >= FEWEST_MOVING_PARTS && [...clips, ...bones].some((name) => BODY_WORDS.test(name));
  const moving = skinned.size > 0 || !hasLimbs ? skinned : animated;
  return {
    kind: moving.size > 0 && 2 * count(worn(shown, moving)) > count(shown) ? "character" : "level",
    clips,
    bones,
  };
}
