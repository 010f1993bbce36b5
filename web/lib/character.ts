// The handle through which a game drives and reads one character.

import { asBytes, asNumber, checkAlpha, checkOptions, invalid, required } from "./arguments.ts";
import { type Gravity, type GravityOptions, readGravity, writeGravity } from "./gravity.ts";
import { checkInput, type Input, writeInput } from "./input.ts";
import { MODES, type MovementMode } from "./modes.ts";
import { idAt, poseAt, rotationAt, shortest, vectorAt } from "./replies.ts";
import { type SavedCharacter, save } from "./saved.ts";
import type { Settings } from "./settings.generated.ts";
import { draftSettings, readSettings } from "./settings.ts";
import type { Pose, PoseTarget, Quat, QuatLike, Vec3, Vec3Like } from "./vectors.ts";
import type { WorldHandle } from "./world-handle.ts";

export interface CharacterOptions extends Partial<Settings> {
  /** The feet: the capsule's lowest point along its up. */
  position?: Vec3Like;
  /** A direction in the world for the model to face. */
  facing?: Vec3Like;
  /** Begins crouched, with `crouch` held in its input. */
  crouching?: boolean;
}

export interface DashOptions {
  /** In the world. The default is the way that it faces. */
  direction?: Vec3Like;
  /** In metres. */
  distance: number;
  seconds: number;
}

export interface Contact {
  point: Vec3;
  /** Points at the character. */
  normal: Vec3;
  /** What was touched: one of these two is null. */
  collider: number | null;
  character: Character | null;
}

const TELEPORT = ["position", "velocity", "facing"];
const DASH = ["direction", "distance", "seconds"];

/** Where `characterState` puts each part of its reply. */
const STATE = {
  position: 0,
  velocity: 3,
  rotation: 6,
  modelRotation: 10,
  up: 14,
  groundNormal: 17,
  groundCollider: 20,
  grounded: 21,
  crouching: 22,
  height: 23,
  skin: 24,
  index: 25,
  mode: 26,
  facing: 27,
} as const;

/** Made by `world.addCharacter`. It holds only an id, so it is valid whenever the world has that character. */
export class Character {
  /** The same in every world that restores this one's snapshot. */
  readonly id: number;
  readonly #registry: CharacterRegistry;
  readonly #world: WorldHandle;

  /** @internal */
  constructor(registry: CharacterRegistry, id: number) {
    this.id = id;
    this.#registry = registry;
    this.#world = registry.world;
  }

  /** @internal The world that a handle belongs to. */
  static worldOf(character: unknown): WorldHandle {
    if (!(character instanceof Character)) throw invalid("character", "a character from world.addCharacter");
    return character.#world;
  }

  #state(): Float64Array {
    const { engine, raw } = this.#world;
    engine.check(raw.characterState(this.id));
    return engine.reply;
  }

  /** Its place in `setVelocities` and `positions`, which hold its numbers at three times this. */
  get index(): number {
    return this.#state()[STATE.index];
  }

  /** The feet. */
  get position(): Vec3 {
    return vectorAt(this.#state(), STATE.position);
  }

  /** In world space: steered plus carried. */
  get velocity(): Vec3 {
    return vectorAt(this.#state(), STATE.velocity);
  }

  /** The body's frame, in which input is read. */
  get rotation(): Quat {
    return rotationAt(this.#state(), STATE.rotation);
  }

  /** The body's frame, yawed so that its -z faces where the character moves. */
  get modelRotation(): Quat {
    return rotationAt(this.#state(), STATE.modelRotation);
  }

  /** The unit direction that the model faces. */
  get facing(): Vec3 {
    return vectorAt(this.#state(), STATE.facing);
  }

  get mode(): MovementMode {
    return MODES[this.#state()[STATE.mode]];
  }

  get up(): Vec3 {
    return vectorAt(this.#state(), STATE.up);
  }

  /** Whether it has walkable support. */
  get grounded(): boolean {
    return this.#state()[STATE.grounded] !== 0;
  }

  get groundNormal(): Vec3 | null {
    const state = this.#state();
    return Number.isNaN(state[STATE.groundNormal]) ? null : vectorAt(state, STATE.groundNormal);
  }

  get groundCollider(): number | null {
    return idAt(this.#state(), STATE.groundCollider);
  }

  /** The triangle underfoot, numbered as a hit's is. Null in the air, and on a shape that is not a mesh. */
  get groundTriangle(): number | null {
    const triangle = this.#world.engine.check(this.#world.raw.groundTriangle(this.id));
    return Number.isNaN(triangle) ? null : triangle;
  }

  /** It stays crouched, whatever the input, until there is room to stand. */
  get crouching(): boolean {
    return this.#state()[STATE.crouching] !== 0;
  }

  /** The capsule's height now, crouched or not. */
  get height(): number {
    return shortest(this.#state()[STATE.height]);
  }

  /** The gap kept around the capsule. */
  get skin(): number {
    return shortest(this.#state()[STATE.skin]);
  }

  /** A copy of every setting. */
  get settings(): Settings {
    return readSettings(this.#world, this.id);
  }

  /** The gravity that acts on it now: its own, a field's or the world's. */
  get gravity(): Gravity {
    const { engine, raw } = this.#world;
    engine.check(raw.characterGravity(this.id));
    return readGravity(engine);
  }

  /** Changes the settings that are given. If one is refused, none changes. */
  configure(settings: Partial<Settings>): void {
    const { engine, raw } = this.#world;
    draftSettings(this.#world, this.id, settings);
    engine.check(raw.configureCharacter(this.id));
  }

  setInput(input: Input): void {
    const { engine, raw } = this.#world;
    checkInput(input);
    writeInput(engine.args(), input);
    engine.check(raw.setInput(this.id));
  }

  /** Gives it a gravity of its own. `null` makes it follow the world and its fields again. */
  setGravity(gravity: GravityOptions | null): void {
    const { engine, raw } = this.#world;
    if (gravity !== null) writeGravity(engine, gravity);
    engine.check(raw.setCharacterGravity(this.id, gravity !== null));
  }

  /** Turns the gravity that acts on it by `delta`, and makes that its own. */
  rotateGravity(delta: QuatLike): void {
    const { engine, raw } = this.#world;
    engine.args().rotation(required(delta), "delta");
    engine.check(raw.rotateCharacterGravity(this.id));
  }

  /** Without a position it stays where it is, and without a velocity it stops. Its own position and velocity change nothing. */
  teleport(to: { position?: Vec3Like; velocity?: Vec3Like; facing?: Vec3Like }): void {
    const { engine, raw } = this.#world;
    checkOptions(to, TELEPORT, "teleport");
    const { position, velocity, facing } = to;
    engine.args().vector(position, "position").vector(velocity, "velocity").vector(facing, "facing");
    engine.check(raw.teleport(this.id));
  }

  /** An impulse, in m/s. Air control does not erase it. */
  addVelocity(velocity: Vec3Like): void {
    const { engine, raw } = this.#world;
    engine.args().vector(required(velocity), "velocity");
    engine.check(raw.addVelocity(this.id));
  }

  /** Sets its velocity as if it had reached that by itself: steering and braking go on from there. */
  setVelocity(velocity: Vec3Like): void {
    const { engine, raw } = this.#world;
    engine.args().vector(required(velocity), "velocity");
    engine.check(raw.setVelocity(this.id));
  }

  /**
   * Moves it with collision, and leaves no momentum: root motion. Calls add up until the next step. One that comes before
   * `advance` is spread over that frame's time.
   */
  move(displacement: Vec3Like): void {
    const { engine, raw } = this.#world;
    engine.args().vector(required(displacement), "displacement");
    engine.check(raw.moveBy(this.id));
  }

  /** Covers a distance in a time, with no gravity and no steering, and leaves no momentum. */
  dash(dash: DashOptions): void {
    const { engine, raw } = this.#world;
    checkOptions(dash, DASH, "a dash");
    const { direction, distance, seconds } = dash;
    engine.args().vector(direction, "direction");
    engine.check(raw.dash(this.id, asNumber(distance), asNumber(seconds)));
  }

  /** Where to draw the model, `alpha` of the way from the step before to the last one, with stairs and corrections smoothed. */
  pose(alpha?: number): Pose;
  pose<T extends PoseTarget>(alpha: number, out: T): T;
  pose(alpha = 1, out?: PoseTarget): PoseTarget {
    const { engine, raw } = this.#world;
    engine.check(raw.characterPose(this.id, checkAlpha(alpha)));
    return poseAt(engine.reply, 0, out);
  }

  /** All that affects its later steps, with its input and without its settings. Equal states give equal bytes. */
  snapshot(): Uint8Array {
    const { engine, raw } = this.#world;
    return engine.check(raw.snapshotCharacter(this.id));
  }

  /**
   * Takes the snapshot of any character, from any world of this release. With the same settings and the same colliders
   * near it, it goes on to the same bits. If its ground has gone, it falls.
   */
  restore(snapshot: ArrayBuffer | ArrayBufferView): void {
    const { engine, raw } = this.#world;
    engine.check(raw.restoreCharacter(this.id, asBytes(snapshot, "character")));
  }

  /** It and its settings for a saved game, which is what `JSON.stringify` writes. `world.addCharacterFromJSON` reads it. */
  toJSON(): SavedCharacter {
    const { position, rotation, facing, crouching, settings } = this;
    return save(this.#world, this.id, { position, rotation, facing, crouching, settings, snapshot: this.snapshot() });
  }

  /** What it touched in the last step. */
  contacts(): Contact[] {
    const { engine, raw } = this.#world;
    const numbers = engine.check(raw.contacts(this.id));
    const contacts: Contact[] = [];
    for (let at = 0; at < numbers.length; at += 8) {
      const other = idAt(numbers, at + 7);
      contacts.push({
        point: vectorAt(numbers, at),
        normal: vectorAt(numbers, at + 3),
        collider: idAt(numbers, at + 6),
        character: other === null ? null : this.#registry.handle(other),
      });
    }
    return contacts;
  }
}

/**
 * @internal One handle for each id, so that handles can be compared and used as keys.
 * A removed character's is kept for as long as the game holds it, because a restore may bring the character back.
 */
export class CharacterRegistry {
  readonly world: WorldHandle;
  readonly #handles = new Map<number, WeakRef<Character>>();
  readonly #forgotten = new FinalizationRegistry<number>((id) => {
    if (!this.#handles.get(id)?.deref()) this.#handles.delete(id);
  });

  constructor(world: WorldHandle) {
    this.world = world;
  }

  readonly handle = (id: number): Character => {
    let character = this.#handles.get(id)?.deref();
    if (!character) {
      character = new Character(this, id);
      this.#handles.set(id, new WeakRef(character));
      this.#forgotten.register(character, id);
    }
    return character;
  };

  idOf(character: Character): number {
    if (Character.worldOf(character) !== this.world) throw invalid("character", "one of this world's");
    return character.id;
  }
}
