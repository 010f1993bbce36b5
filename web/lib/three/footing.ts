// Footing for a three.js model: places it at its character, and puts its feet on the ground.

import { type AnimationClip, type AnimationMixer, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { checkOptions, invalid } from "../arguments.ts";
import type { Character } from "../character.ts";
import type { Footing, Stages } from "../footing.ts";
import type { RigData, Role } from "../footing-rig.ts";
import { vrmLimbs } from "../vrm.ts";
import type { BaseWorld } from "../world.ts";
import { Bones } from "./bones.ts";
import { checkObject3D, placeInWorld } from "./place.ts";
import { jointsOf, rigDataOf } from "./rig-data.ts";
import { type LoadedGltf, vrmBonesOf } from "./vrm.ts";

export interface LegBones {
  hip: Object3D;
  knee: Object3D;
  ankle: Object3D;
  toe?: Object3D;
}

export interface ModelOptions extends Pick<RigData, "up" | "forward" | "scale"> {
  /** The model's clips, such as `gltf.animations`. Prediction knows only these. */
  clips?: readonly AnimationClip[];
  /** The mixer that plays them. Without one, footing chooses and plays the clips itself. */
  mixer?: AnimationMixer;
  /** Whether a humanoid plays the mannequin's clips for the roles that it has none for. True unless there is a mixer. */
  borrow?: boolean;
  /** The result of `GLTFLoader` for a VRM avatar, whose own bone map is then used. */
  vrm?: LoadedGltf;
  stages?: Partial<Stages>;
  /** For when the legs that are found are the wrong ones. */
  legs?: LegBones[];
  /** For when a clip's use is mistaken. `null` uses no clip for that role. */
  roles?: Partial<Record<Role, AnimationClip | null>>;
}

export interface ModelFooting {
  readonly footing: Footing;
  /** The bones of each of `footing.legs`. */
  readonly legs: readonly LegBones[];
  /** Call it once a frame, after `world.advance` and `mixer.update`. */
  update(elapsed: number, alpha?: number): void;
  /** The metres a second that a clip covers. A `timeScale` of the character's speed over this keeps feet from sliding. */
  speedOf(clip: AnimationClip): number;
  /** Leaves the bones as the mixer had them. */
  remove(): void;
}

const OPTIONS = ["clips", "mixer", "borrow", "vrm", "stages", "legs", "roles", "up", "forward", "scale"];

function indexIn<T>(list: readonly T[], item: T, field: string, accepted: string): number {
  if (!list.includes(item)) throw invalid(field, accepted);
  return list.indexOf(item);
}

function mapLeg<From, To>(
  { hip, knee, ankle, toe }: { hip: From; knee: From; ankle: From; toe?: From },
  convert: (joint: From) => To,
): { hip: To; knee: To; ankle: To; toe?: To } {
  return { hip: convert(hip), knee: convert(knee), ankle: convert(ankle), ...(toe != null && { toe: convert(toe) }) };
}

/** What the user gave, over what the file says. */
function corrections(options: ModelOptions, joints: Object3D[], mapped: Partial<RigData> = {}): Partial<RigData> {
  const { clips = [], legs, roles = {}, up, forward = mapped.forward, scale, borrow = !options.mixer } = options;
  const joint = (bone: Object3D): number => indexIn(joints, bone, "legs", "bones of the model");
  const clipFor = ([role, clip]: [string, AnimationClip | null | undefined]): [string, number | null | undefined] => [
    role,
    clip && indexIn(clips, clip, `roles.${role}`, "one of clips, or null"),
  ];
  return {
    legs: legs?.map((leg) => mapLeg(leg, joint)) ?? mapped.legs,
    arms: mapped.arms,
    borrow,
    roles: Object.fromEntries(Object.entries(roles).map(clipFor)),
    up,
    forward,
    scale,
  };
}

const scratch = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };
const [body, placement] = [new Matrix4(), new Matrix4()];

function placeModel(model: Object3D, character: Character, footing: Footing, alpha: number): void {
  const { position, rotation, scale } = scratch;
  character.pose(alpha, scratch);
  body.compose(position, rotation, scale.setScalar(1));
  const within = footing.placement;
  placement.compose(
    position.fromArray(within.position),
    rotation.fromArray(within.rotation),
    scale.setScalar(within.scale),
  );
  placeInWorld(model, body.multiply(placement));
}

function playingIn(mixer: AnimationMixer, model: Object3D, clips: readonly AnimationClip[]): Footing["playing"] {
  return clips.flatMap((source, clip) => {
    const action = mixer.existingAction(source) ?? mixer.existingAction(source, model);
    const weight = action?.isScheduled() ? action.getEffectiveWeight() : 0;
    return action && weight > 0 ? [{ clip, time: action.time, weight }] : [];
  });
}

/**
 * Makes `model` the body of `character`. Its legs, facing and size are found from its skeleton, and
 * from then on `update` sets its position, rotation and scale. Call this before any clip has played.
 */
export function addFooting(
  world: BaseWorld,
  character: Character,
  model: Object3D,
  options: ModelOptions = {},
): ModelFooting {
  checkObject3D(model, "model");
  checkOptions(options, OPTIONS, "a model's footing");
  const { clips = [], mixer, stages } = options;
  if (!Array.isArray(clips) || !clips.every((clip) => Array.isArray(clip?.tracks))) {
    throw invalid("clips", "an array of AnimationClips, such as gltf.animations");
  }
  if (mixer && typeof mixer.existingAction !== "function") throw invalid("mixer", "an AnimationMixer");
  const vrm = options.vrm === undefined ? undefined : vrmBonesOf(model, options.vrm);
  const joints = jointsOf(model, clips, vrm?.nodes.values());
  const data = rigDataOf(model, joints, clips);
  const rig = {
    ...data,
    ...corrections(options, joints, vrm && vrmLimbs(vrm, data.joints, (bone) => joints.indexOf(bone))),
  };
  const footing = world.addFooting(character, { rig, stages });
  const bones = new Bones(joints);
  bones.read();

  return {
    footing,
    legs: footing.rig.legs.map((leg) => mapLeg(leg, (joint) => joints[joint])),
    update(elapsed, alpha = 1): void {
      placeModel(model, character, footing, alpha);
      if (mixer) {
        bones.read();
        footing.correct(bones.pose, playingIn(mixer, model, clips), elapsed, alpha);
      } else footing.localPose(alpha, bones.pose);
      for (const { hip } of footing.rig.legs) bones.unshear(hip);
      bones.write();
    },
    speedOf: (clip) =>
      footing.rig.clips[indexIn(clips, clip, "clip", "one of the clips that were given")].speed *
      footing.placement.scale,
    remove(): void {
      world.removeFooting(footing);
      bones.read();
      bones.write();
    },
  };
}
