// A three.js model's bones and clips as the plain data of a rig.

import {
  type AnimationClip,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  Matrix4,
  type Mesh,
  type Object3D,
  PropertyBinding,
  type SkinnedMesh,
  Vector3,
} from "three";
import { SurefootError } from "../error.ts";
import type { RigData, TrackData } from "../footing-rig.ts";

const PATHS: Record<string, TrackData["path"]> = { position: "translation", quaternion: "rotation", scale: "scale" };
/** A track that is neither linear nor stepped is sampled this often a second. */
const CURVE_SAMPLES = 60;
/** An interleaved attribute has no `getComponent` in three.js r160. */
const SLOTS = ["getX", "getY", "getZ", "getW"] as const;

function skinsOf(model: Object3D): SkinnedMesh[] {
  return model.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[];
}

function rigidMeshesOf(model: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  model.traverseVisible(
    (object) => (object as Mesh).isMesh && !(object as SkinnedMesh).isSkinnedMesh && meshes.push(object as Mesh),
  );
  return meshes;
}

/** The nearest of `bones` at or above an object. */
function carrierOf(object: Object3D | null, bones: Set<unknown>): Object3D | undefined {
  return !object || bones.has(object) ? (object ?? undefined) : carrierOf(object.parent, bones);
}

/** In a model with no skin: the objects that the clips move, and any mesh that those do not carry. */
function partsOf(model: Object3D, clips: readonly AnimationClip[]): Object3D[] {
  const targets = clips.flatMap(({ tracks }) => tracks.map((track) => targetOf(model, track)));
  const moved = new Set(
    targets.filter(({ object, path }) => path && object && object !== model).map(({ object }) => object),
  );
  if (moved.size === 0) return [];
  return rigidMeshesOf(model).map((mesh) => carrierOf(mesh, moved) ?? mesh);
}

/** The bones, the `mapped` objects, and the objects between those and `model`, each after its parent. */
export function jointsOf(
  model: Object3D,
  clips: readonly AnimationClip[],
  mapped: Iterable<Object3D> = [],
): Object3D[] {
  const skinned = skinsOf(model).flatMap(({ skeleton }) => skeleton?.bones ?? []);
  const kept = new Set<Object3D>();
  for (const bone of skinned.length > 0 ? [...skinned, ...mapped] : partsOf(model, clips)) {
    for (let up: Object3D | null = bone; up !== model; up = up.parent) {
      if (!up) {
        throw new SurefootError(
          "model must hold the bones of its skinned meshes: pass gltf.scene, and copy it with SkeletonUtils.clone",
        );
      }
      kept.add(up);
    }
  }
  if (kept.size === 0)
    throw new SurefootError("model must hold a SkinnedMesh with a skeleton, or meshes that its clips move");
  const joints: Object3D[] = [];
  model.traverse((object) => kept.has(object) && joints.push(object));
  return joints;
}

/** For each bone, the vertices that follow it most, in its own space. */
function pointsOf(model: Object3D, joints: Object3D[]): Map<Object3D, number[]> {
  const points = new Map<Object3D, number[]>();
  const point = new Vector3();
  for (const { geometry, skeleton, bindMatrix } of skinsOf(model)) {
    const { position, skinIndex, skinWeight } = geometry.attributes;
    if (!skeleton || !position || !skinIndex || !skinWeight) continue;
    const toBone = skeleton.boneInverses.map((inverse) => new Matrix4().multiplyMatrices(inverse, bindMatrix));
    for (let vertex = 0; vertex < position.count; vertex++) {
      const weights = SLOTS.map((slot) => skinWeight[slot](vertex));
      const place = skinIndex[SLOTS[weights.indexOf(Math.max(...weights))]](vertex);
      if (!toBone[place]) continue;
      const own = points.get(skeleton.bones[place]) ?? [];
      own.push(...point.fromBufferAttribute(position, vertex).applyMatrix4(toBone[place]));
      points.set(skeleton.bones[place], own);
    }
  }
  const bones = new Set(joints);
  model.updateWorldMatrix(false, true);
  for (const mesh of rigidMeshesOf(model)) {
    const [bone, { position }] = [carrierOf(mesh, bones), mesh.geometry.attributes];
    if (!bone || !position) continue;
    const toBone = bone.matrixWorld.clone().invert().multiply(mesh.matrixWorld);
    const own = points.get(bone) ?? [];
    for (let vertex = 0; vertex < position.count; vertex++) {
      own.push(...point.fromBufferAttribute(position, vertex).applyMatrix4(toBone));
    }
    points.set(bone, own);
  }
  return points;
}

function targetOf(model: Object3D, track: KeyframeTrack): { object: unknown; path: TrackData["path"] | undefined } {
  const { nodeName, objectName, objectIndex, propertyName, propertyIndex } = PropertyBinding.parseTrackName(track.name);
  const node = PropertyBinding.findNode(model, nodeName) as SkinnedMesh | null;
  const bones = node?.skeleton?.bones ?? [];
  const object =
    objectName === "bones" ? (bones.find(({ name }) => name === objectIndex) ?? bones[Number(objectIndex)]) : node;
  return { object, path: propertyIndex === undefined ? PATHS[propertyName] : undefined };
}

function keysOf(track: KeyframeTrack): Pick<TrackData, "times" | "values" | "step"> {
  const { times, values } = track;
  const interpolation = track.getInterpolation();
  if (interpolation === InterpolateLinear) return { times, values };
  if (interpolation === InterpolateDiscrete) return { times, values, step: true };
  // glTF's splines have no interpolation constant, only an interpolant of their own.
  const curve = (
    track as unknown as { createInterpolant(): { evaluate(time: number): Float32Array } }
  ).createInterpolant();
  const span = times[times.length - 1] - times[0];
  const steps = Math.ceil(span * CURVE_SAMPLES);
  const sampled = Array.from({ length: steps + 1 }, (_, step) => times[0] + (span * step) / (steps || 1));
  return { times: sampled, values: sampled.flatMap((time) => Array.from(curve.evaluate(time))) };
}

export function rigDataOf(model: Object3D, joints: Object3D[], clips: readonly AnimationClip[]): RigData {
  const points = pointsOf(model, joints);
  return {
    joints: joints.map((joint) => ({
      // The loader strips the dot from names such as "thigh.L", and keeps the original.
      name: typeof joint.userData.name === "string" ? joint.userData.name : joint.name,
      parent: joints.indexOf(joint.parent as Object3D),
      translation: joint.position.toArray(),
      rotation: joint.quaternion.toArray(),
      scale: joint.scale.toArray(),
      points: points.get(joint) ?? [],
    })),
    clips: clips.map(({ name, tracks }) => ({
      name,
      tracks: tracks.flatMap((track) => {
        const { object, path } = targetOf(model, track);
        const joint = joints.indexOf(object as Object3D);
        return joint >= 0 && path ? [{ joint, path, ...keysOf(track) }] : [];
      }),
    })),
  };
}
