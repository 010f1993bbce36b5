// The calls that move every character's numbers at once, through views of wasm memory that are kept between calls.

import { asNumber, checkOptions, invalid } from "./arguments.ts";
import type { Character, CharacterRegistry } from "./character.ts";
import { hasRoom } from "./replies.ts";
import type { NumberList } from "./vectors.ts";
import type { WorldHandle } from "./world-handle.ts";

/** Up to this many numbers, a loop is quicker than the call to `set`. */
const SHORT = 12;
const VELOCITIES = ["exclude"];

function copy(to: NumberList, from: ArrayLike<number>, count: number): void {
  for (let i = 0; i < count; i++) to[i] = from[i];
}

export class Bulk {
  readonly #registry: CharacterRegistry;
  readonly #world: WorldHandle;
  // Growing the memory empties a view, so a view of the right length is still good.
  #velocities: Float32Array = new Float32Array(0);
  #positions: Float64Array = new Float64Array(0);

  constructor(registry: CharacterRegistry) {
    this.#registry = registry;
    this.#world = registry.world;
  }

  /** Passes on the characters to leave out, and returns their number. */
  #exclude(options: { exclude?: readonly Character[] }): number {
    checkOptions(options, VELOCITIES, "setVelocities");
    const { exclude = [] } = options;
    if (!Array.isArray(exclude)) throw invalid("exclude", "an array of characters");
    for (let at = 0; at < exclude.length; at++) this.#world.raw.exclude(at, this.#registry.idOf(exclude[at]), true);
    return exclude.length;
  }

  setVelocities(floats: ArrayLike<number>, options?: { exclude?: readonly Character[] }): void {
    const { engine, raw } = this.#world;
    const excluded = options === undefined ? 0 : this.#exclude(options);
    const count = 3 * raw.slots();
    if (typeof floats !== "object" || !(floats?.length >= count)) {
      throw invalid("velocities", `a list of at least ${count} numbers, three a character`);
    }
    if (this.#velocities.length !== count || count === 0) {
      const address = raw.velocitiesAddress(count);
      this.#velocities = new Float32Array(engine.buffer, address, count);
    }
    const view = this.#velocities;
    if (floats instanceof Float32Array && floats.length === count && count > SHORT) view.set(floats);
    else for (let i = 0; i < count; i++) view[i] = asNumber(floats[i]);
    engine.check(raw.setVelocities(excluded));
  }

  positions(out?: NumberList): NumberList {
    const { engine, raw } = this.#world;
    const count = raw.gatherPositions();
    engine.check(count >= 0);
    if (this.#positions.length !== count || count === 0) {
      this.#positions = new Float64Array(engine.buffer, raw.positionsAddress(), count);
    }
    if (out === undefined) return this.#positions.slice();
    if (!hasRoom(out, count)) throw invalid("out", `an array of floats with room for ${count}, three a character`);
    if (count <= SHORT || Array.isArray(out)) copy(out, this.#positions, count);
    else (out as Float64Array).set(this.#positions);
    return out;
  }
}
