// What a world shares with the characters, cameras and footings that were made from it.

import type { RawWorld } from "../wasm/core/surefoot.js";
import type { Engine } from "./engine.ts";
import { SurefootError } from "./error.ts";

const FREED = "the world has been freed";

export class WorldHandle {
  readonly engine: Engine;
  #raw?: RawWorld;

  constructor(engine: Engine) {
    this.engine = engine;
    this.#raw = new engine.glue.RawWorld();
  }

  get raw(): RawWorld {
    if (!this.#raw) throw new SurefootError(FREED);
    return this.#raw;
  }

  /** The engine, for calls that do not pass the world and must end with it all the same. */
  get liveEngine(): Engine {
    if (!this.#raw) throw new SurefootError(FREED);
    return this.engine;
  }

  get freed(): boolean {
    return !this.#raw;
  }

  free(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }
}
