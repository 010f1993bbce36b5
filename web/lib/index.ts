// The package's main entry point: the controller, with no renderer, decoder or rigid bodies.

import * as glue from "../wasm/core/surefoot.js";
import { Engine } from "./engine.ts";
import type { WasmSource } from "./wasm-source.ts";
import { BaseWorld, type WorldOptions } from "./world.ts";

export * from "./api.ts";

const engine = new Engine(glue, "surefoot", () => new URL("../wasm/core/surefoot_bg.wasm", import.meta.url));

/** Loads the wasm module, from beside this file unless a source is given. Await it before making a world. */
export function init(source?: WasmSource | Promise<WasmSource>): Promise<void> {
  return engine.init(source);
}

/** Colliders, characters and the gravity on them. */
export class World extends BaseWorld {
  constructor(options?: WorldOptions) {
    super(engine, options);
  }
}
