// A client's side of a game with an authoritative server.

import { asBytes, checkOptions, checkWhole, invalid } from "./arguments.ts";
import type { Character, CharacterRegistry } from "./character.ts";
import { SurefootError } from "./error.ts";
import type { WorldHandle } from "./world-handle.ts";

export interface PredictionOptions {
  /** The server's tick that the world's present state is of. The default is 0. */
  tick?: number;
  /** How many ticks can be replayed. It must cover a round trip. The default is 128. */
  history?: number;
  /** The time constant with which a correction is blended out of the drawn pose, in seconds. The default is 0.1. */
  blendTime?: number;
  /** A longer correction, in metres, is a teleport and is shown at once. The default is 3. */
  maxBlend?: number;
}

const OPTIONS = ["tick", "history", "blendTime", "maxBlend"];
const checkTick = (tick: unknown): number => checkWhole(tick, "tick", 0, 2 ** 32 - 1);

/** The prediction that each world is making. */
const current = new WeakMap<WorldHandle, Prediction>();

/** Made by `world.predict`. From then on each of the world's steps is one tick more, and is remembered. */
export class Prediction {
  readonly #registry: CharacterRegistry;
  #replaying = false;

  /** @internal */
  constructor(registry: CharacterRegistry, hero: Character | null, options: PredictionOptions) {
    const { engine, raw } = registry.world;
    checkOptions(options, OPTIONS, "a prediction");
    const { tick = 0, history, blendTime, maxBlend } = options;
    const id = hero === null ? undefined : registry.idOf(hero);
    engine.args().whole(history, "history", 1, 10_000).number(blendTime).number(maxBlend);
    engine.check(raw.predict(id, checkTick(tick)));
    this.#registry = registry;
    current.set(registry.world, this);
  }

  get #world(): WorldHandle {
    const { world } = this.#registry;
    if (current.get(world) !== this)
      throw new SurefootError("this prediction has been replaced by a later world.predict");
    return world;
  }

  /** The tick that the last step led to. */
  get tick(): number {
    return this.#world.raw.predictedTick();
  }

  /**
   * Takes the server's `hero.snapshot()` at a tick. If that is not what was predicted, the hero goes back to it and makes
   * its steps since again, over the platforms and among the characters as they were. Nothing else moves, and no event is
   * repeated. It returns how far the hero was moved, in metres, or null if the prediction stands.
   *
   * Each tick gets the input that it had. `commands` is called before each, with the tick that the step leads to, to repeat
   * whatever else the game did to the hero then, such as a dash.
   *
   * A snapshot that is no newer than the last is ignored. One from a tick that is still to come makes that tick the present.
   */
  reconcile(tick: number, snapshot: ArrayBuffer | ArrayBufferView, commands?: (tick: number) => void): number | null {
    const world = this.#world;
    if (commands !== undefined && typeof commands !== "function") throw invalid("commands", "a function");
    if (this.#replaying) throw new SurefootError("reconcile cannot be called from its own commands");
    world.engine.check(world.raw.beginReconcile(checkTick(tick), asBytes(snapshot, "character")));
    let correction: number;
    this.#replaying = true;
    try {
      for (let next = commands ? world.raw.nextReplayed() : 0; next > 0; next = world.raw.nextReplayed()) {
        commands?.(next);
        world.raw.replayTick();
      }
    } finally {
      this.#replaying = false;
      correction = world.raw.endReconcile();
    }
    return correction < 0 ? null : correction;
  }

  /**
   * Takes the server's `snapshot()` of another player's character at a tick. The character follows those states smoothly,
   * a little behind. It rides platforms where they are now, has footing, and blocks the hero. States may come in any
   * order, and some not at all.
   */
  follow(character: Character, tick: number, snapshot: ArrayBuffer | ArrayBufferView): void {
    const { engine, raw } = this.#world;
    engine.check(raw.follow(this.#registry.idOf(character), checkTick(tick), asBytes(snapshot, "character")));
  }
}
