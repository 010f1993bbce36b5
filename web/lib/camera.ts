// A camera that orbits a character's head about its up, and stays out of walls.

import type { RawCamera } from "../wasm/core/surefoot.js";
import { asNumber, checkAlpha, checkOptions } from "./arguments.ts";
import { Character } from "./character.ts";
import type { Engine } from "./engine.ts";
import { SurefootError } from "./error.ts";
import { poseAt, rotationAt, shortest, vectorAt } from "./replies.ts";
import type { CameraSettings } from "./settings.generated.ts";
import type { Pose, PoseTarget, Quat, Vec2Like, Vec3 } from "./vectors.ts";
import type { WorldHandle } from "./world-handle.ts";

/** What is left out keeps its default, or its present value. */
export interface CameraOptions extends Partial<Omit<CameraSettings, "offset">> {
  /** Metres right and up from the pivot, for a view over the shoulder. Walls shorten it. */
  offset?: Vec2Like;
}

/** The settings that are one number each. The offset comes after them. */
const NUMBERS = [
  "distance",
  "pivotHeight",
  "fieldOfViewDegrees",
  "minPitchDegrees",
  "maxPitchDegrees",
  "radius",
  "returnTime",
  "mask",
  "followTime",
  "swingRate",
] as const;
const SETTINGS = [...NUMBERS, "offset"];

function writeSettings(engine: Engine, settings: CameraOptions): void {
  checkOptions(settings, SETTINGS, "a camera");
  const args = engine.args();
  for (const name of NUMBERS) {
    if (name === "mask") args.bits(settings[name], name);
    else args.number(settings[name]);
  }
  args.pair(settings.offset, "offset");
}

/** It looks along its own -z. It reaches the simulation only as the `yaw` that a game puts in the input. */
export class OrbitCamera {
  readonly #world: WorldHandle;
  readonly #character: number;
  #camera?: RawCamera;

  constructor(character: Character, settings: CameraOptions = {}) {
    this.#world = Character.worldOf(character);
    this.#character = character.id;
    const engine = this.#world.liveEngine;
    writeSettings(engine, settings);
    this.#camera = engine.check(engine.glue.RawCamera.create());
    this.update(0);
  }

  get #raw(): RawCamera {
    if (!this.#camera) throw new SurefootError("the camera has been freed");
    return this.#camera;
  }

  #state(): Float64Array {
    this.#raw.state();
    return this.#world.liveEngine.reply;
  }

  /** As of the last `update`. */
  get position(): Vec3 {
    return vectorAt(this.#state(), 0);
  }

  get rotation(): Quat {
    return rotationAt(this.#state(), 3);
  }

  /** In radians about the body's up: the `yaw` for `setInput`. */
  get yaw(): number {
    return this.#state()[7];
  }

  set yaw(yaw: number) {
    this.#world.liveEngine.check(this.#raw.setAngles(asNumber(yaw), this.pitch));
  }

  /** In radians. Positive looks up. */
  get pitch(): number {
    return this.#state()[8];
  }

  set pitch(pitch: number) {
    this.#world.liveEngine.check(this.#raw.setAngles(this.yaw, asNumber(pitch)));
  }

  /** A copy of every setting. */
  get settings(): CameraSettings {
    this.#raw.settings();
    const { reply } = this.#world.liveEngine;
    const settings = {} as CameraSettings;
    for (const [at, name] of NUMBERS.entries()) settings[name] = shortest(reply[at]);
    settings.offset = [shortest(reply[NUMBERS.length]), shortest(reply[NUMBERS.length + 1])];
    return settings;
  }

  configure(settings: CameraOptions): void {
    const engine = this.#world.liveEngine;
    writeSettings(engine, settings);
    engine.check(this.#raw.configure());
  }

  /** Adds radians. Positive yaw turns left and positive pitch looks up. */
  turn(yaw: number, pitch = 0): void {
    this.#world.liveEngine.check(this.#raw.turn(asNumber(yaw), asNumber(pitch)));
  }

  /** Multiplies the distance. Close enough, the view becomes first person. */
  zoom(factor: number): void {
    this.#world.liveEngine.check(this.#raw.zoom(asNumber(factor)));
  }

  /** Call it once a frame, with the frame's seconds and what `world.advance` returned. */
  update(elapsed: number, alpha = 1): void {
    const { engine, raw } = this.#world;
    engine.check(this.#raw.update(raw, this.#character, asNumber(elapsed), checkAlpha(alpha)));
  }

  /** `position` and `rotation` together, in `out` if there is one. */
  pose(): Pose;
  pose<T extends PoseTarget>(out: T): T;
  pose(out?: PoseTarget): PoseTarget {
    return poseAt(this.#state(), 0, out);
  }

  free(): void {
    this.#camera?.free();
    this.#camera = undefined;
  }
}
