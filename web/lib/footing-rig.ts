// A rig as plain data, and its way into a wasm module.

import type { RawRig, RigDraft } from "../wasm/core/surefoot.js";
import { Arguments, asFloats, asNumber, checkObject, checkOptions, checkWord, invalid } from "./arguments.ts";
import type { Glue } from "./engine.ts";
import { SurefootError } from "./error.ts";
import type { QuatLike, Vec3Like } from "./vectors.ts";

/** In the order of Rust's `Role`. */
export const ROLES = [
  "idle",
  "walk",
  "run",
  "jump",
  "fall",
  "land",
  "crouch",
  "crouchWalk",
  "skate",
  "stepOff",
  "walkUp",
  "walkDown",
  "walkLeft",
  "walkRight",
  "walkBack",
  "strafeLeft",
  "strafeRight",
  "runBack",
  "runLeft",
  "runRight",
  "swim",
  "tread",
  "fly",
  "hover",
  "climb",
  "hang",
  "mantle",
  "wallSlide",
  "dash",
] as const;

/** What a clip is played for. In `walkLeft` the ground rises to the left. */
export type Role = (typeof ROLES)[number];

export interface JointData {
  name?: string;
  /** The index of an earlier joint, or -1. */
  parent: number;
  translation?: Vec3Like;
  rotation?: QuatLike;
  scale?: Vec3Like;
  /** x, y, z of the vertices that follow this joint most, in its own space. They give the soles and the height. */
  points?: ArrayLike<number>;
}

export interface TrackData {
  joint: number;
  path: "translation" | "rotation" | "scale";
  /** Seconds, in order. */
  times: ArrayLike<number>;
  /** Four numbers a key for a rotation, otherwise three. */
  values: ArrayLike<number>;
  /** Holds each key until the next instead of interpolating. */
  step?: boolean;
}

export interface ClipData {
  name?: string;
  tracks: readonly TrackData[];
}

/**
 * Joint indices, each a descendant of the one before. The ankle or the toe may instead hang from elsewhere, as an IK
 * target does. A leg of two bones gives its knee again for the ankle, and a leg of one bone gives it for all three.
 */
export interface LegJoints {
  hip: number;
  knee: number;
  ankle: number;
  toe?: number;
}

/** The tops of the upper arm, the forearm and the hand, as joint indices. */
export interface ArmJoints {
  shoulder: number;
  elbow: number;
  wrist: number;
}

/** A skeleton and its clips, in the file's own units and facing. The fields after `clips` are found if left out. */
export interface RigData {
  /** Every joint and every ancestor of one, parents first. */
  joints: readonly JointData[];
  clips?: readonly ClipData[];
  legs?: readonly LegJoints[];
  /** A humanoid's two arms. */
  arms?: readonly ArmJoints[];
  /** A clip's index, or `null` to play none for that role. */
  roles?: Partial<Record<Role, number | null>>;
  up?: Vec3Like;
  forward?: Vec3Like;
  /** Metres a unit. Without it a biped is fitted to the character's height, and other rigs' hips to a third of it. */
  scale?: number;
  /**
   * Whether a humanoid plays the mannequin's clips for the roles that it has none for. By default it does only if it
   * has no clip to stand, walk or run in.
   */
  borrow?: boolean;
}

/** The part of a wasm build that makes rigs. */
type RigGlue = Pick<Glue, "RigDraft" | "takeFailure">;

const PATHS = ["translation", "rotation", "scale"];
const NONE = -1;

function index(value: unknown, field: string): number {
  if (!(Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 31)) {
    throw invalid(field, "an index: a whole number from 0");
  }
  return value as number;
}

function optionalIndex(value: unknown, field: string): number {
  return value === undefined || value === null || value === NONE ? NONE : index(value, field);
}

/** Each object of a list, with the name that an error should give it. */
function entries<T>(list: readonly T[], field: string): [T, string][] {
  if (!Array.isArray(list)) throw invalid(field, "an array");
  return Array.from(list, (item, at) => {
    checkObject(item, `${field}[${at}]`);
    return [item, `${field}[${at}]`];
  });
}

function floats(list: ArrayLike<number>, field: string): Float32Array {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list)) throw invalid(field, "an array of numbers");
  return asFloats(list);
}

function nameOf({ name }: { name?: string }, field: string): string {
  if (name !== undefined && typeof name !== "string") throw invalid(`${field}.name`, "a string");
  return name ?? "";
}

function addJoint(draft: RigDraft, joint: JointData, field: string): void {
  const { translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = joint;
  const rest = new Float64Array(10);
  const writer = new Arguments().begin(rest);
  writer
    .vector(translation, `${field}.translation`)
    .rotation(rotation, `${field}.rotation`)
    .vector(scale, `${field}.scale`);
  const points = floats(joint.points ?? [], `${field}.points`);
  if (points.length % 3 !== 0) throw invalid(`${field}.points`, "three numbers a point");
  const numbers = new Float32Array(rest.length + points.length);
  numbers.set(rest);
  numbers.set(points, rest.length);
  draft.joint(nameOf(joint, field), optionalIndex(joint.parent, `${field}.parent`), numbers);
}

function addClip(draft: RigDraft, clip: ClipData, clipField: string): void {
  draft.clip(nameOf(clip, clipField));
  for (const [track, field] of entries(clip.tracks, `${clipField}.tracks`)) {
    const [times, values] = [floats(track.times, `${field}.times`), floats(track.values, `${field}.values`)];
    const path = checkWord(track.path, PATHS, `${field}.path`);
    draft.track(index(track.joint, `${field}.joint`), path, times, values, track.step === true);
  }
}

function direction(value: Vec3Like | undefined, field: string): Float32Array {
  const numbers = new Float64Array(value === undefined ? 0 : 3);
  if (value !== undefined) new Arguments().begin(numbers).vector(value, field);
  return Float32Array.from(numbers);
}

function fill(draft: RigDraft, { joints, clips = [], legs = [], arms = [], roles = {} }: RigData): void {
  for (const [joint, field] of entries(joints, "rig.joints")) addJoint(draft, joint, field);
  for (const [clip, field] of entries(clips, "rig.clips")) addClip(draft, clip, field);
  for (const [leg, field] of entries(legs, "rig.legs")) {
    const [hip, knee, ankle] = (["hip", "knee", "ankle"] as const).map((joint) =>
      index(leg[joint], `${field}.${joint}`),
    );
    draft.leg(hip, knee, ankle, optionalIndex(leg.toe, `${field}.toe`));
  }
  for (const [{ shoulder, elbow, wrist }, field] of entries(arms, "rig.arms")) {
    draft.arm(index(shoulder, `${field}.shoulder`), index(elbow, `${field}.elbow`), index(wrist, `${field}.wrist`));
  }
  checkOptions(roles, ROLES, "rig.roles");
  for (const [at, role] of ROLES.entries()) {
    if (roles[role] !== undefined) draft.role(at, optionalIndex(roles[role], `rig.roles.${role}`));
  }
}

/** @internal Analyses a rig in any of the wasm builds. The caller frees it. */
export function buildRawRig(glue: RigGlue, data: RigData): RawRig {
  checkObject(data, "rig");
  const [up, forward] = [direction(data.up, "rig.up"), direction(data.forward, "rig.forward")];
  const { scale, borrow } = data;
  if (borrow !== undefined && typeof borrow !== "boolean") throw invalid("rig.borrow", "true or false");
  const draft = new glue.RigDraft();
  try {
    fill(draft, data);
  } catch (error) {
    draft.free();
    throw error;
  }
  const rig = draft.finish(up, forward, scale === undefined ? undefined : asNumber(scale), borrow);
  if (!rig) throw new SurefootError(glue.takeFailure());
  return rig;
}
