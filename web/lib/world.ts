// The world: colliders, characters, gravity and time. Each entry point binds this class to its own wasm build.

import { asBytes, asNumber, checkAlpha, checkId, checkOptions, checkWhole, invalid, required } from "./arguments.ts";
import { Bulk } from "./bulk.ts";
import {
  type AnyCast,
  type AnyHit,
  type CharacterHit,
  castRay,
  castShape,
  type Hit,
  type Overlap,
  type OverlapOptions,
  overlap,
  type RayOptions,
  type ShapeCastOptions,
  type WithCharacters,
} from "./casts.ts";
import { type Character, type CharacterOptions, CharacterRegistry } from "./character.ts";
import {
  COLLIDER,
  type ColliderOptions,
  type PoseOptions,
  type SurfaceOptions,
  writeCollider,
  writePose,
  writeSurface,
} from "./colliders.ts";
import type { Engine } from "./engine.ts";
import { SurefootError } from "./error.ts";
import { type CharacterEvent, readEvents } from "./events.ts";
import { Footing, type FootingOptions } from "./footing.ts";
import {
  type FieldOptions,
  type Gravity,
  type GravityOptions,
  readGravity,
  writeField,
  writeGravity,
} from "./gravity.ts";
import { type Moved, type MoveOptions, moveAndSlide } from "./move-and-slide.ts";
import { Prediction, type PredictionOptions } from "./prediction.ts";
import { poseAt } from "./replies.ts";
import { load, type SavedCharacter } from "./saved.ts";
import { draftSettings } from "./settings.ts";
import { createShape, createShapeAsync, type Shape, type ShapeOptions, withShape } from "./shapes.ts";
import type { NumberList, Pose, PoseTarget, QuatLike } from "./vectors.ts";
import { WorldHandle } from "./world-handle.ts";

export interface WorldOptions {
  /** The default is 9.81 m/s² along -y. */
  gravity?: GravityOptions;
  /** The steps a second that `advance` takes. The default is 60. */
  stepRate?: number;
}

const WORLD = ["gravity", "stepRate"];
const DEFAULT_STEP_RATE = 60;

/** What the `World` of `surefoot` and the `World` of `surefoot/dynamics` both are. */
export abstract class BaseWorld {
  readonly #world: WorldHandle;
  readonly #registry: CharacterRegistry;
  readonly #bulk: Bulk;
  readonly #stepRate: number;
  #advancing = false;
  /** @internal What a bridge to another engine runs after each step, with its length. */
  readonly afterStep: ((dt: number) => void)[] = [];

  /** @internal */
  constructor(engine: Engine, options: WorldOptions = {}) {
    checkOptions(options, WORLD, "a world");
    const { gravity, stepRate = DEFAULT_STEP_RATE } = options;
    this.#world = new WorldHandle(engine);
    this.#registry = new CharacterRegistry(this.#world);
    this.#bulk = new Bulk(this.#registry);
    this.#stepRate = stepRate;
    try {
      engine.check(this.#world.raw.setStepRate(asNumber(stepRate)));
      if (gravity !== undefined) this.setGravity(gravity);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** @internal */
  get freed(): boolean {
    return this.#world.freed;
  }

  get gravity(): Gravity {
    this.#world.raw.gravity();
    return readGravity(this.#world.engine);
  }

  setGravity(gravity: GravityOptions): void {
    const { engine, raw } = this.#world;
    writeGravity(engine, gravity);
    engine.check(raw.setGravity());
  }

  /** Makes gravity's rotation `delta × rotation`. */
  rotateGravity(delta: QuatLike): void {
    const { engine, raw } = this.#world;
    engine.args().rotation(required(delta), "delta");
    engine.check(raw.rotateGravity());
  }

  /** Returns the field's id. */
  addField(field: FieldOptions): number {
    const { engine, raw } = this.#world;
    return engine.check(raw.addField(writeField(engine, field)));
  }

  /** Its pull is there from the next step. It carries nobody. */
  moveField(id: number, pose: PoseOptions): void {
    const { engine, raw } = this.#world;
    writePose(engine, pose);
    engine.check(raw.moveField(checkId(id, "field")));
  }

  removeField(id: number): void {
    const { engine, raw } = this.#world;
    engine.check(raw.removeField(checkId(id, "field")));
  }

  /** Builds a shape once, for many colliders to share. */
  createShape(shape: ShapeOptions): Shape {
    return createShape(this.#world.liveEngine, shape);
  }

  /**
   * Builds the same shape as `createShape`, but a mesh or a height field takes a few milliseconds at a time, so that the
   * page goes on drawing. Its arrays are copied at the call. Freeing the world meanwhile rejects it.
   */
  async createShapeAsync(shape: ShapeOptions): Promise<Shape> {
    return createShapeAsync(this.#world.liveEngine, shape, () => this.#world.liveEngine);
  }

  /** Returns the collider's id. */
  addCollider(options: ColliderOptions): number {
    const { engine, raw } = this.#world;
    checkOptions(options, COLLIDER, "a collider");
    return withShape(engine, options.shape, (shape) => {
      writeCollider(engine, options);
      return engine.check(raw.addCollider(shape));
    });
  }

  /** The id of the collider that has a `key`, or null. */
  colliderWithKey(key: number): number | null {
    const id = this.#world.raw.colliderWithKey(checkWhole(key, "key", 0, Number.MAX_SAFE_INTEGER));
    return Number.isNaN(id) ? null : id;
  }

  /** A collider's `key`, or null if it has none. */
  colliderKey(id: number): number | null {
    const key = this.#world.engine.check(this.#world.raw.colliderKey(checkId(id, "collider")));
    return Number.isNaN(key) ? null : key;
  }

  /**
   * A kinematic collider goes to the pose, and carries its riders. It is there at the end of the next `step`, or at the
   * end of the time that the next `advance` is given.
   */
  moveCollider(id: number, pose: PoseOptions): void {
    const { engine, raw } = this.#world;
    writePose(engine, pose);
    engine.check(raw.moveCollider(checkId(id, "collider")));
  }

  /** Places a collider at once. It carries nobody. */
  teleportCollider(id: number, pose: PoseOptions): void {
    const { engine, raw } = this.#world;
    writePose(engine, pose);
    engine.check(raw.teleportCollider(checkId(id, "collider")));
  }

  configureCollider(id: number, options: SurfaceOptions): void {
    const { engine, raw } = this.#world;
    writeSurface(engine, options);
    engine.check(raw.configureCollider(checkId(id, "collider")));
  }

  removeCollider(id: number): void {
    const { engine, raw } = this.#world;
    engine.check(raw.removeCollider(checkId(id, "collider")));
  }

  /** Where to draw a collider, `alpha` of the way from the step before to the last one. */
  colliderPose(id: number, alpha?: number): Pose;
  colliderPose<T extends PoseTarget>(id: number, alpha: number, out: T): T;
  colliderPose(id: number, alpha = 1, out?: PoseTarget): PoseTarget {
    const { engine, raw } = this.#world;
    engine.check(raw.colliderPose(checkId(id, "collider"), checkAlpha(alpha)));
    return poseAt(engine.reply, 0, out);
  }

  addCharacter(options: CharacterOptions = {}): Character {
    const { engine, raw } = this.#world;
    draftSettings(this.#world, undefined, options);
    const { position, facing, crouching } = options;
    engine.args().vector(position, "position").vector(facing, "facing").flag(crouching, "crouching");
    return this.#registry.handle(engine.check(raw.addCharacter()));
  }

  /**
   * Adds a character that `JSON.stringify` saved, in this release or any earlier one. It takes the text or its parsed form.
   * In the same release, among the same colliders, the character goes on to the same bits.
   */
  addCharacterFromJSON(json: SavedCharacter | string): Character {
    return this.#registry.handle(load(this.#world, json));
  }

  removeCharacter(character: Character): void {
    const { engine, raw } = this.#world;
    engine.check(raw.removeCharacter(this.#registry.idOf(character)));
  }

  /** Gives a character a rig whose feet stand on its ground, in place of any that it had. */
  addFooting(character: Character, options?: FootingOptions): Footing {
    return new Footing(this.#world, this.#registry.handle(this.#registry.idOf(character)), options);
  }

  removeFooting(footing: Footing): void {
    Footing.remove(this.#world, footing);
  }

  /** Every character in the order of their indices, with those that a snapshot brought. */
  characters(): Character[] {
    return Array.from(this.#world.raw.characterIds(), this.#registry.handle);
  }

  /** Exactly one step of `dt` seconds. */
  step(dt: number): void {
    const { engine, raw } = this.#world;
    engine.check(raw.step(asNumber(dt)));
    for (const follow of this.afterStep) follow(dt);
  }

  /** Steps one character while all else stands still. To replay it over moving platforms, use `predict`. */
  stepCharacter(character: Character, dt: number): void {
    const { engine, raw } = this.#world;
    engine.check(raw.stepCharacter(this.#registry.idOf(character), asNumber(dt)));
  }

  /** Makes this world a client's, which runs `hero` ahead of a server. A spectator has none. A second call starts afresh. */
  predict(hero: Character | null, options: PredictionOptions = {}): Prediction {
    return new Prediction(this.#registry, hero, options);
  }

  /**
   * Takes the fixed steps that are due after `elapsed` seconds, up to 0.25 s of them, and returns the `alpha` to draw with.
   * `beforeStep` may use the world. If it throws, the steps that were still due are dropped.
   */
  advance(elapsed: number, beforeStep?: (dt: number) => void): number {
    const world = this.#world;
    if (beforeStep !== undefined && typeof beforeStep !== "function") throw invalid("beforeStep", "a function");
    if (this.#advancing) throw new SurefootError("advance cannot be called from its own beforeStep");
    const steps = world.raw.planAdvance(asNumber(elapsed));
    world.engine.check(steps >= 0);
    this.#advancing = true;
    try {
      for (let left = steps; left > 0; left--) {
        beforeStep?.(1 / this.#stepRate);
        world.raw.advanceStep(left);
        for (const follow of this.afterStep) follow(1 / this.#stepRate);
      }
    } finally {
      this.#advancing = false;
    }
    return world.raw.alpha();
  }

  /**
   * Moves a capsule that is no character, sliding along what it meets, and changes nothing in the world. It is for a game
   * that keeps its own velocity and gravity. The result is written into any `out`.
   */
  moveAndSlide(move: MoveOptions, out?: Partial<Moved>): Moved {
    return moveAndSlide(this.#world, move, out);
  }

  /** Sets every character's `velocity` input, from three numbers at three times its `index`. Those in `exclude` keep theirs. */
  setVelocities(floats: ArrayLike<number>, options?: { exclude?: readonly Character[] }): void {
    this.#bulk.setVelocities(floats, options);
  }

  /** Every character's feet, as three numbers at three times its `index`. */
  positions(): Float64Array;
  positions<T extends NumberList>(out: T): T;
  positions(out?: NumberList): NumberList {
    return this.#bulk.positions(out);
  }

  /** The events since the last call, oldest first. Beyond 65,536 the oldest are dropped. */
  drainEvents(): CharacterEvent[] {
    return readEvents(this.#world.raw.drainEvents(), this.#registry.handle);
  }

  /** The first collider or character along a ray, at distance 0 if it starts inside one. */
  castRay(ray: WithCharacters<RayOptions>, out?: Partial<Hit | CharacterHit>): Hit | CharacterHit | null;
  /** The first collider along a ray, at distance 0 if it starts inside one. A hit is written into any `out`. */
  castRay(ray: RayOptions, out?: Partial<Hit>): Hit | null;
  castRay(ray: AnyCast<RayOptions>, out?: Partial<AnyHit>): AnyHit | null {
    return castRay(this.#registry, ray, out);
  }

  /** The first collider or character that a moving shape touches, at distance 0 if it starts inside one. */
  castShape(cast: WithCharacters<ShapeCastOptions>, out?: Partial<Hit | CharacterHit>): Hit | CharacterHit | null;
  /** The first collider that a moving shape touches, at distance 0 if it starts inside one. */
  castShape(cast: ShapeCastOptions, out?: Partial<Hit>): Hit | null;
  castShape(cast: AnyCast<ShapeCastOptions>, out?: Partial<AnyHit>): AnyHit | null {
    return castShape(this.#registry, cast, out);
  }

  /** All that a shape is more than 1 mm inside: colliders first, then characters. */
  overlap(query: OverlapOptions): Overlap[] {
    return overlap(this.#registry, query);
  }

  /**
   * All state but the static geometry, for `restore`. It is for rollback, not for saved games.
   * A kinematic mesh of over 256 triangles is only named. `meshes` copies it too, for another program that lacks it.
   */
  snapshot(options: { meshes?: boolean } = {}): Uint8Array {
    checkOptions(options, ["meshes"], "a snapshot");
    const { meshes = false } = options;
    if (typeof meshes !== "boolean") throw invalid("meshes", "true or false");
    return this.#world.raw.snapshot(meshes);
  }

  /**
   * Takes a snapshot from any world of this release with the same static geometry. Handles stay valid.
   * With `strict: false` it works whatever static colliders have come or gone since, and leaves those as they are.
   */
  restore(snapshot: ArrayBuffer | ArrayBufferView, options: { strict?: boolean } = {}): void {
    const { engine, raw } = this.#world;
    checkOptions(options, ["strict"], "restore");
    const { strict = true } = options;
    if (typeof strict !== "boolean") throw invalid("strict", "true or false");
    engine.check(raw.restore(asBytes(snapshot, "world"), strict));
  }

  /** Sixteen hexadecimal digits. Equal states give equal hashes, here and natively. */
  hash(): string {
    return this.#world.raw.hash().toString(16).padStart(16, "0");
  }

  /** Gives the world's memory back at once. Using it or its characters afterwards throws. */
  free(): void {
    this.#world.free();
  }
}
