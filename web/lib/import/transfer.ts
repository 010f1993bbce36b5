// Moves clips from the skeleton in their own file to a model's, joint by joint as their names match.

import { SurefootError } from "../error.ts";
import type { Quat, Vec3 } from "../vectors.ts";
import { jointKey } from "./names.ts";
import { inverse, NO_TURN, product, rotate } from "./quaternion.ts";
import { quote } from "./text.ts";
import type { ParsedRig, RigJoint, RigTrack } from "./types.ts";

type Bone = Omit<RigJoint, "points">;

/** A joint at rest in its file's space. Its scale is taken to be even. */
interface Frame {
  rotation: Quat;
  scale: number;
}

/** One joint in both skeletons. */
interface Match {
  from: number;
  to: number;
}

const FILE_FRAME: Frame = { rotation: NO_TURN, scale: 1 };
/** Two skeletons have the same bone axes if their joints' offsets agree within this cosine, on average. */
const SAME_AXES = 0.95;
/** The share of a file's animated joints that the model must have, and under which the user is warned. */
const LEAST_MATCHED = 0.3;
const MOST_MATCHED = 0.8;

function framesOf(joints: Bone[]): (joint: number) => Frame {
  const frames: Frame[] = [];
  for (const { parent, rotation, scale } of joints) {
    const above = frames[parent] ?? FILE_FRAME;
    const turn = product(above.rotation, rotation);
    const unit = turn.map((part) => part / Math.hypot(...turn)) as Quat;
    frames.push({ rotation: unit, scale: above.scale * Math.cbrt(Math.abs(scale[0] * scale[1] * scale[2])) });
  }
  return (joint) => frames[joint] ?? FILE_FRAME;
}

/** The model's joint for each of the file's, or -1. Skeletons with no names match if they are the same tree. */
function matchJoints(own: Bone[], model: Bone[]): number[] {
  const keys = model.map(({ name }) => jointKey(name));
  const isSameTree = own.length === model.length && own.every(({ parent }, joint) => parent === model[joint].parent);
  return own.map(({ name }, joint) => {
    if (isSameTree && jointKey(name) === keys[joint]) return joint;
    return jointKey(name) ? keys.lastIndexOf(jointKey(name)) : -1;
  });
}

function mapKeys(track: RigTrack, width: number, change: (key: number[]) => number[]): RigTrack["values"] {
  const values = new Float32Array(track.values.length);
  for (let at = 0; at < values.length; at += width) values.set(change([...track.values.subarray(at, at + width)]), at);
  return values;
}

class Transfer {
  /** Whether a rotation means the same in both skeletons. If not, both are taken to rest in the same pose. */
  readonly sameAxes: boolean;
  readonly #own: Bone[];
  readonly #model: Bone[];
  readonly #places: number[];
  readonly #ownFrame: (joint: number) => Frame;
  readonly #modelFrame: (joint: number) => Frame;
  /** The model's size against the clips' skeleton. */
  readonly #size: number;

  constructor(own: Bone[], model: Bone[], places: number[]) {
    [this.#own, this.#model, this.#places] = [own, model, places];
    [this.#ownFrame, this.#modelFrame] = [framesOf(own), framesOf(model)];
    let [ownLength, modelLength, agreement] = [0, 0, 0];
    for (const [from, to] of places.entries()) {
      if (to < 0 || !this.#isBone({ from, to })) continue;
      const [a, b] = [own[from].translation, model[to].translation];
      const length = Math.hypot(...a) * this.#ownFrame(own[from].parent).scale;
      ownLength += length;
      modelLength += Math.hypot(...b) * this.#modelFrame(model[to].parent).scale;
      agreement += (length * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2])) / (Math.hypot(...a) * Math.hypot(...b) || 1);
    }
    this.#size = modelLength / ownLength || 1;
    this.sameAxes = agreement >= SAME_AXES * ownLength;
  }

  /** Whether the joint's offset is a bone of the body, and not the place of the hips over a root. */
  #isBone({ from, to }: Match): boolean {
    const { parent } = this.#own[from];
    if (this.#model[to].parent < 0 || this.#places[parent] !== this.#model[to].parent) return false;
    const isFork = this.#own.filter((joint) => joint.parent === parent).length > 1;
    return isFork || this.#isBone({ from: parent, to: this.#places[parent] });
  }

  /** The model's track for one of the file's, if it has the joint. The model keeps its own proportions. */
  track(track: RigTrack): RigTrack[] {
    const match = { from: track.joint, to: this.#places[track.joint] };
    if (match.to < 0) return [];
    const [own, model] = [this.#own[match.from], this.#model[match.to]];
    const [ownParent, modelParent] = [this.#ownFrame(own.parent), this.#modelFrame(model.parent)];
    // Above the body, the files' armatures may be turned and scaled differently.
    const direct = this.sameAxes && this.#isBone(match);
    const before = direct ? NO_TURN : product(inverse(modelParent.rotation), ownParent.rotation);
    const withValues = (values: RigTrack["values"]): RigTrack[] => [{ ...track, joint: match.to, values }];

    if (track.path === "rotation") {
      const rests = product(inverse(this.#ownFrame(match.from).rotation), this.#modelFrame(match.to).rotation);
      const after = this.sameAxes ? NO_TURN : rests;
      return withValues(mapKeys(track, 4, (key) => product(before, key as Quat, after)));
    }
    if (track.path === "scale") {
      return withValues(
        mapKeys(track, 3, (key) => key.map((part, axis) => model.scale[axis] * (part / own.scale[axis] || 0))),
      );
    }
    const factor = (this.#size * ownParent.scale) / modelParent.scale;
    const carried = (key: number[]): Vec3 => rotate(before, key.map((part) => part * factor) as Vec3);
    if (!this.#isBone(match)) return withValues(mapKeys(track, 3, carried));
    const rest = carried(own.translation);
    return withValues(
      mapKeys(track, 3, (key) => carried(key).map((part, axis) => part - rest[axis] + model.translation[axis])),
    );
  }
}

/** `clips` move the joints of `own`. Gives them as clips of `model`, or throws if that is another skeleton. */
export function transferClips(
  clips: ParsedRig["clips"],
  own: Bone[],
  model: Bone[],
  warn: (message: string) => void,
): ParsedRig["clips"] {
  const places = matchJoints(own, model);
  const animated = [...new Set(clips.flatMap(({ tracks }) => tracks.map(({ joint }) => joint)))];
  const missing = animated.filter((joint) => places[joint] < 0);
  const matched = 1 - missing.length / animated.length;
  const lack = (): string =>
    `the model lacks ${missing.length} of its ${animated.length} joints, such as ${quote(own[missing[0]].name)}`;
  if (matched < LEAST_MATCHED) throw new SurefootError(`its clips are for another skeleton: ${lack()}`);
  if (matched < MOST_MATCHED) warn(`Some tracks were left out: ${lack()}.`);
  const transfer = new Transfer(own, model, places);
  if (!transfer.sameAxes)
    warn("Its bones have other axes than the model's, so both are taken to rest in the same pose.");
  return clips.map(({ name, tracks }) => ({ name, tracks: tracks.flatMap((track) => transfer.track(track)) }));
}
