// Feet on the ground: a rig that stands and walks on whatever its character does.

import { asNumber, checkAlpha, checkObject, checkOptions, invalid } from "./arguments.ts";
import type { Character } from "./character.ts";
import { SurefootError } from "./error.ts";
import { Rig, type RigAnalysis, readAnalysis } from "./footing-analysis.ts";
import type { RigData } from "./footing-rig.ts";
import { hasRoom, idAt, poseAt, rotationAt, vectorAt } from "./replies.ts";
import type { NumberList, Pose, Vec3 } from "./vectors.ts";
import type { WorldHandle } from "./world-handle.ts";

/** Each stage can be switched off to see what it adds. */
export interface Stages {
  /** Blends in the walks made for slopes. */
  slopes: boolean;
  /** Finds the ground straight under each foot, and keeps the sole out of it. */
  reaction: boolean;
  /** Chooses each foot's next plant ahead of time, and carries the foot there over whatever lies between. */
  prediction: boolean;
  /** Pulls a foot that finds no ground to support nearby, and the pelvis after it. */
  edges: boolean;
  /** Lowers the pelvis for the lowest foot, and pitches a body on four legs. */
  pelvis: boolean;
  /** Bends the legs to put the feet where the other stages want them. */
  legs: boolean;
  /** Turns each sole to its ground. */
  soles: boolean;
  /** Holds a planted foot still on its support. */
  locking: boolean;
  /** Blends out every change of a foot's target. */
  blending: boolean;
}

/**
 * How much work a footing does. `full` places the feet at every step, and `medium` 20 times a second. `low` only plays
 * the clips, 15 times a second.
 */
export type Detail = "full" | "medium" | "low";

export interface FootingOptions {
  /** The default is the built-in mannequin. */
  rig?: RigData | Rig;
  /** All are on by default. */
  stages?: Partial<Stages>;
}

/** World positions. `heel` and `toe` lie on the sole. */
export interface Leg {
  hip: Vec3;
  knee: Vec3;
  ankle: Vec3;
  heel: Vec3;
  toe: Vec3;
  /** Whether the foot stands. It may be rolling over its heel or its toe. */
  planted: boolean;
}

/** World positions. */
export interface Arm {
  shoulder: Vec3;
  elbow: Vec3;
  wrist: Vec3;
  /** Whether the hand is on a ledge or a ladder. */
  holding: boolean;
}

/** A foot that has come down. */
export interface Footstep {
  /** An index into `legs`. */
  leg: number;
  /** The ground under the middle of the sole. */
  point: Vec3;
  normal: Vec3;
  collider: number;
  /** Numbered as a hit's is. Null on a shape that is not a mesh. */
  triangle: number | null;
  /** How fast the body was going over its ground, in m/s. */
  speed: number;
}

export interface Playing {
  /** An index into the rig's clips. */
  clip: number;
  /** Seconds on the clip's own time line. */
  time: number;
  weight: number;
}

/** In the order of Rust's `Stages`. */
const STAGES: (keyof Stages)[] = [
  "slopes",
  "reaction",
  "prediction",
  "edges",
  "pelvis",
  "legs",
  "soles",
  "locking",
  "blending",
];
/** In the order of Rust's `Detail`. */
const DETAILS: Detail[] = ["full", "medium", "low"];
/** Numbers a joint in a local pose and in a matrix, and numbers a playing clip. */
const LOCAL = 10;
const MATRIX = 16;
const PLAYING = 3;
const MOST_PLAYING = 1024;
/** Numbers an arm and a footstep. */
const ARM = 10;
const FOOTSTEP = 10;

/** Each character's present footing. A handle that is not here has been removed or replaced. */
const present = new WeakMap<Character, Footing>();

export class Footing {
  /** What was found in its rig. */
  readonly rig: RigAnalysis;
  readonly #world: WorldHandle;
  readonly #character: Character;
  #detail: Detail = "full";
  /** A view of all wasm memory. It empties when that grows. */
  #memory: Float32Array = new Float32Array(0);

  /** @internal */
  constructor(world: WorldHandle, character: Character, options: FootingOptions = {}) {
    checkOptions(options, ["rig", "stages"], "a footing");
    const { rig, stages = {} } = options;
    const engine = world.liveEngine;
    [this.#world, this.#character] = [world, character];
    this.#writeStages(stages);
    const raw = rig instanceof Rig ? Rig.rawIn(engine, rig) : Rig.build(engine, rig);
    try {
      engine.check(world.raw.addFooting(character.id, raw));
      this.rig = rig instanceof Rig ? rig : readAnalysis(raw, () => Rig.build(engine, rig));
    } finally {
      if (!(rig instanceof Rig)) raw.free();
    }
    present.set(character, this);
    this.configure(stages);
  }

  /** @internal */
  static remove(world: WorldHandle, footing: Footing): void {
    if (!(footing instanceof Footing) || footing.#world !== world) throw invalid("footing", "one of this world's");
    world.engine.check(world.raw.removeFooting(footing.#id));
    present.delete(footing.#character);
  }

  get #id(): number {
    if (present.get(this.#character) !== this) throw new SurefootError("the footing has been removed");
    return this.#character.id;
  }

  #writeStages(stages: Partial<Stages>): void {
    checkOptions(stages, STAGES, "stages");
    const args = this.#world.liveEngine.args();
    for (const name of STAGES) args.flag(stages[name], `stages.${name}`);
  }

  #state(): Float64Array {
    const { engine, raw } = this.#world;
    engine.check(raw.footingState(this.#id));
    return engine.reply;
  }

  #floats(): Float32Array {
    if (this.#memory.length === 0) this.#memory = new Float32Array(this.#world.engine.buffer);
    return this.#memory;
  }

  /** Copies `width` numbers a joint from an address that a call gave. */
  #copy<T extends NumberList>(address: number | undefined, width: number, out: T): T {
    const first = this.#world.engine.check(address) >>> 2;
    const memory = this.#floats();
    for (let at = 0; at < width * this.rig.jointCount; at++) out[at] = memory[first + at];
    return out;
  }

  #room(out: NumberList | undefined, width: number): NumberList {
    const count = width * this.rig.jointCount;
    if (out !== undefined && !hasRoom(out, count)) throw invalid("out", `an array with room for ${count} numbers`);
    return out ?? new Float32Array(count);
  }

  get stages(): Stages {
    this.configure({});
    const { reply } = this.#world.engine;
    const stages = {} as Stages;
    for (const [at, name] of STAGES.entries()) stages[name] = reply[at] !== 0;
    return stages;
  }

  /** Switches stages on and off. Those left out stay. */
  configure(stages: Partial<Stages>): void {
    this.#writeStages(stages);
    this.#world.engine.check(this.#world.raw.configureFooting(this.#id));
  }

  /** Set it at any time, as by distance from the camera. The pose goes over to the new level smoothly. */
  get detail(): Detail {
    return this.#detail;
  }

  set detail(detail: Detail) {
    if (!DETAILS.includes(detail)) throw invalid("detail", '"full", "medium" or "low"');
    this.#world.engine.check(this.#world.raw.setFootingDetail(this.#id, DETAILS.indexOf(detail)));
    this.#detail = detail;
  }

  /** The joint that the legs fork from, in world space. */
  get pelvis(): Pose {
    return poseAt(this.#state(), 0) as Pose;
  }

  /** In the order of `rig.legs`. */
  get legs(): Leg[] {
    const { engine, raw } = this.#world;
    return this.rig.legs.map((_, leg) => {
      engine.check(raw.footingLeg(this.#id, leg));
      const [hip, knee, ankle, heel, toe] = [0, 3, 6, 9, 12].map((at) => vectorAt(engine.reply, at));
      return { hip, knee, ankle, heel, toe, planted: engine.reply[15] !== 0 };
    });
  }

  /** Left and right, or none if the rig is not a biped with arms. */
  get arms(): Arm[] {
    const { engine, raw } = this.#world;
    engine.check(raw.footingArms(this.#id));
    return Array.from({ length: engine.reply[0] }, (_, arm) => {
      const [shoulder, elbow, wrist] = [1, 4, 7].map((at) => vectorAt(engine.reply, ARM * arm + at));
      return { shoulder, elbow, wrist, holding: engine.reply[ARM * arm + 10] !== 0 };
    });
  }

  /** The footsteps since the last call, oldest first. Beyond 32 the oldest are dropped. */
  drainFootsteps(): Footstep[] {
    const numbers = this.#world.engine.check(this.#world.raw.drainFootsteps(this.#id));
    const steps: Footstep[] = [];
    for (let at = 0; at < numbers.length; at += FOOTSTEP) {
      steps.push({
        leg: numbers[at],
        point: vectorAt(numbers, at + 1),
        normal: vectorAt(numbers, at + 4),
        collider: numbers[at + 7],
        triangle: idAt(numbers, at + 8),
        speed: numbers[at + 9],
      });
    }
    return steps;
  }

  /** From the rig's own space to the frame of the character's `pose`. It changes only with the character's height. */
  get placement(): Pose & { scale: number } {
    const state = this.#state();
    return { position: vectorAt(state, 7), rotation: rotationAt(state, 10), scale: state[14] };
  }

  /** The rig's clips that made the last pose. */
  get playing(): Playing[] {
    const numbers = this.#world.engine.check(this.#world.raw.footingPlaying(this.#id));
    return Array.from({ length: numbers.length / PLAYING }, (_, index) => {
      const [clip, time, weight] = numbers.subarray(index * PLAYING);
      return { clip, time, weight };
    });
  }

  /** A column-major matrix for each joint, from its own space to the frame of the character's `pose(alpha)`. */
  pose(alpha?: number): Float32Array;
  pose<T extends NumberList>(alpha: number, out: T): T;
  pose(alpha = 1, out?: NumberList): NumberList {
    const room = this.#room(out, MATRIX);
    return this.#copy(this.#world.raw.footingPose(this.#id, checkAlpha(alpha)), MATRIX, room);
  }

  /** Ten numbers for each joint: its translation, rotation and scale against its parent, in the rig's own units. */
  localPose(alpha?: number): Float32Array;
  localPose<T extends NumberList>(alpha: number, out: T): T;
  localPose(alpha = 1, out?: NumberList): NumberList {
    const room = this.#room(out, LOCAL);
    return this.#copy(this.#world.raw.footingLocalPose(this.#id, checkAlpha(alpha)), LOCAL, room);
  }

  /**
   * Corrects, in place, a pose that another engine has animated. It is laid out as `localPose`. Call it once a frame,
   * after `world.advance`. From the first call on, stepping the world no longer animates this footing.
   */
  correct<T extends NumberList>(pose: T, playing: readonly Playing[], elapsed: number, alpha = 1): T {
    const { engine, raw } = this.#world;
    const { jointCount, clips } = this.rig;
    const count = LOCAL * jointCount;
    if (!hasRoom(pose, count) || pose.length !== count) throw invalid("pose", `an array of ${count} numbers`);
    if (!Array.isArray(playing) || playing.length > MOST_PLAYING) {
      throw invalid("playing", `an array of at most ${MOST_PLAYING} { clip, time, weight }`);
    }
    let at = engine.glue.poseAddress(jointCount, playing.length) >>> 2;
    const memory = this.#floats();
    for (let index = 0; index < count; index++) memory[at++] = asNumber(pose[index]);
    for (const entry of playing) {
      checkObject(entry, "each of playing");
      if (!Number.isInteger(entry.clip) || !clips[entry.clip]) {
        throw invalid("playing.clip", "the index of one of the rig's clips");
      }
      memory[at++] = entry.clip;
      memory[at++] = asNumber(entry.time);
      memory[at++] = asNumber(entry.weight);
    }
    return this.#copy(raw.correctPose(this.#id, jointCount, asNumber(elapsed), checkAlpha(alpha)), LOCAL, pose);
  }
}
