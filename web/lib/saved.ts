// The JSON of a saved character. Rust's `saved_json.rs` writes and reads the same, and both are held to one fixture.

import { checkObject, invalid } from "./arguments.ts";
import { SurefootError } from "./error.ts";
import type { Gravity } from "./gravity.ts";
import { type Input, writeInput } from "./input.ts";
import { rotationAt, shortest, vectorAt } from "./replies.ts";
import type { Settings } from "./settings.generated.ts";
import { draftSettings, settingNames } from "./settings.ts";
import type { Quat, Vec3 } from "./vectors.ts";
import type { WorldHandle } from "./world-handle.ts";

/** A character in a saved game: plain JSON, which every later release opens. */
export interface SavedCharacter {
  version: number;
  position: Vec3;
  velocity: Vec3;
  /** The body's frame. */
  rotation: Quat;
  facing: Vec3;
  crouching: boolean;
  /** Its own gravity, or null if it follows the world's. */
  gravity: Gravity | null;
  input: Input;
  /** JSON has no infinity, so that is the string "Infinity". A setting that is left out has its default. */
  settings: { [Name in keyof Settings]?: Settings[Name] | "Infinity" };
  /** `hero.snapshot()` in hexadecimal. The same release goes on from it, if the fields above still agree with it. */
  snapshot?: string;
}

const VERSION = 1;
const FIELDS = ["version", "position", "velocity", "rotation", "facing", "crouching", "gravity", "input", "settings"];
const GRAVITY = ["rotation", "strength"];
const HELD = ["yaw", "jumpHeld", "crouch", "face", "rise"];

/** Where `savedCharacter` puts each part of its reply. */
const REPLY = {
  velocity: 0,
  gravity: 3,
  strength: 7,
  movement: 8,
  yaw: 11,
  jumpHeld: 12,
  crouch: 13,
  face: 14,
  rise: 17,
};

type Known = Pick<SavedCharacter, "position" | "rotation" | "facing" | "crouching"> & {
  settings: Settings;
  snapshot: Uint8Array;
};

const short = <List extends number[]>(list: List): List => list.map(shortest) as List;

function swap(object: object, from: unknown, to: unknown): object {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, value === from ? to : value]));
}

/** @internal */
export function save({ engine, raw }: WorldHandle, id: number, known: Known): SavedCharacter {
  engine.check(raw.savedCharacter(id));
  const reply = engine.reply.map((number) => (Number.isNaN(number) ? number : shortest(number)));
  const has = (at: number): boolean => !Number.isNaN(reply[at]);
  const movement = vectorAt(reply, REPLY.movement);
  return {
    version: VERSION,
    position: known.position,
    velocity: vectorAt(reply, REPLY.velocity),
    rotation: short(known.rotation),
    facing: short(known.facing),
    crouching: known.crouching,
    gravity: has(REPLY.gravity)
      ? { rotation: rotationAt(reply, REPLY.gravity), strength: reply[REPLY.strength] }
      : null,
    input: {
      ...(has(REPLY.movement + 2) ? { velocity: movement } : { move: movement.slice(0, 2) }),
      yaw: reply[REPLY.yaw],
      jumpHeld: reply[REPLY.jumpHeld] !== 0,
      crouch: reply[REPLY.crouch] !== 0,
      face: has(REPLY.face) ? vectorAt(reply, REPLY.face) : null,
      rise: reply[REPLY.rise],
    },
    settings: swap(known.settings, Number.POSITIVE_INFINITY, "Infinity"),
    snapshot: Array.from(known.snapshot, (byte) => byte.toString(16).padStart(2, "0")).join(""),
  };
}

/** @internal Adds the character, and returns its id. */
export function load(world: WorldHandle, json: SavedCharacter | string): number {
  const saved = typeof json === "string" ? parse(json) : json;
  checkVersion(saved);
  checkFields(saved, "a saved character", FIELDS, ["snapshot"]);
  const { position, velocity, rotation, facing, crouching, gravity, input, settings } = saved;
  if (gravity !== null) checkFields(gravity, "gravity", GRAVITY);
  checkObject(input, "input");
  checkFields(input, "input", [input.velocity === undefined ? "move" : "velocity", ...HELD], ["move"]);
  checkFields(settings, "settings", [], settingNames(world));
  const snapshot = saved.snapshot === undefined ? new Uint8Array() : fromHex(saved.snapshot);

  const { engine, raw } = world;
  draftSettings(world, undefined, swap(settings, "Infinity", Number.POSITIVE_INFINITY));
  const args = engine.args().vector(position, "position").vector(velocity, "velocity").rotation(rotation, "rotation");
  args.vector(facing, "facing").flag(crouching, "crouching").rotation(gravity?.rotation, "rotation");
  writeInput(args.number(gravity?.strength), input);
  return engine.check(raw.addSaved(snapshot));
}

const refusal = (reason: string): SurefootError => new SurefootError(`the saved character ${reason}`);

function parse(text: string): SavedCharacter {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    // Every engine words this differently. Text that never closes its first brace has lost its end.
    const unclosed = text.trim() === "" || text.split("{").length > text.split("}").length;
    throw refusal(unclosed ? "is cut short" : `is not JSON: ${(error as Error).message}`);
  }
}

/** It comes first: a newer file is likely to have a new field too, which would hide the cause. */
function checkVersion(saved: SavedCharacter): void {
  const version = saved?.version;
  if (!Number.isInteger(version) || version < 1) throw refusal("is not one that surefoot made: it has no version");
  if (version > VERSION) {
    throw refusal(
      `is from a newer version of surefoot: it has version ${version}, and this one reads up to ${VERSION}`,
    );
  }
}

function checkFields(object: object, what: string, needed: string[], optional: string[] = []): void {
  checkObject(object, what);
  const unknown = Object.keys(object).find((name) => !needed.includes(name) && !optional.includes(name));
  if (unknown !== undefined) throw refusal(`has "${unknown.slice(0, 80)}", which is not a field of ${what}`);
  const missing = needed.find((name) => (object as Record<string, unknown>)[name] === undefined);
  if (missing) throw refusal(`is cut short: it has no ${missing}`);
}

function fromHex(text: unknown): Uint8Array {
  if (typeof text !== "string" || text.length % 2 || !/^[0-9a-f]+$/i.test(text)) {
    throw invalid("snapshot", "pairs of hexadecimal digits");
  }
  return Uint8Array.from({ length: text.length / 2 }, (_, at) => Number.parseInt(text.slice(2 * at, 2 * at + 2), 16));
}
