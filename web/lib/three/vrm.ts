// The bone map of a VRM avatar that three.js's GLTFLoader has read.

import type { Object3D } from "three";
import { invalid } from "../arguments.ts";
import { type VrmBones, vrmBones } from "../vrm.ts";

/** What is needed of the result of `GLTFLoader`. */
export interface LoadedGltf {
  parser: { json: { extensions?: unknown; nodes?: { name?: string }[] } };
}

/** Nothing for a file that is no VRM. Nodes are found by name, which holds in a clone of the model too. */
export function vrmBonesOf(model: Object3D, gltf: LoadedGltf): VrmBones<Object3D> | undefined {
  const json = gltf?.parser?.json;
  if (!json) throw invalid("vrm", "the result of GLTFLoader");
  const map = vrmBones(json.extensions);
  if (!map) return undefined;
  const byName = new Map<unknown, Object3D>();
  model.traverse((object) => object.userData.name && byName.set(object.userData.name, object));
  const found = [...map.nodes].map(([bone, node]) => [bone, byName.get(json.nodes?.[node]?.name)] as const);
  return { ...map, nodes: new Map(found.filter((entry): entry is [string, Object3D] => entry[1] !== undefined)) };
}
