// One wasm module: loading it, its exchange areas, and its failures. The core and dynamics builds each have one.

import type * as CoreGlue from "../wasm/core/surefoot.js";
import { Arguments } from "./arguments.ts";
import { SurefootError } from "./error.ts";
import { openOwnWasm, openWasm, type WasmName, type WasmSource } from "./wasm-source.ts";

export type Glue = typeof CoreGlue;

/** Numbers in each exchange area. `exchange.rs` has the same figure. */
const AREA = 64;

const NOT_READY = "surefoot is not ready: await init() first";

let lastLoaded: Engine | undefined;

/** Whichever build has been loaded, for functions that belong to no world. */
export function anyEngine(): Engine {
  if (!lastLoaded) throw new SurefootError(NOT_READY);
  return lastLoaded;
}

export class Engine {
  readonly #glue: Glue;
  readonly #name: WasmName;
  readonly #ownFile: () => URL;
  #loading?: Promise<void>;
  #memory?: WebAssembly.Memory;
  readonly #writer = new Arguments();
  // Growing the memory empties every view of it, which is how a stale one is told.
  #arguments: Float64Array = new Float64Array(0);
  #reply: Float64Array = new Float64Array(0);

  /** `ownFile` is a function so that a caller who brings the bytes needs no `import.meta.url`. */
  constructor(glue: Glue, name: WasmName, ownFile: () => URL) {
    this.#glue = glue;
    this.#name = name;
    this.#ownFile = ownFile;
  }

  /** Loads the module once, however often it is called. After a failure it tries again. */
  init(source?: WasmSource | Promise<WasmSource>): Promise<void> {
    this.#loading ??= this.#load(source).catch((cause) => {
      this.#loading = undefined;
      throw new SurefootError(`surefoot's wasm file could not be loaded: ${cause?.message ?? cause}`, { cause });
    });
    return this.#loading;
  }

  async #load(source?: WasmSource | Promise<WasmSource>): Promise<void> {
    const given = (await source) ?? undefined;
    const opened = await (given === undefined ? openOwnWasm(this.#name, this.#ownFile) : openWasm(given));
    const { memory } = await this.#glue.default({ module_or_path: opened as CoreGlue.InitInput });
    this.#memory = memory;
    lastLoaded = this;
  }

  get glue(): Glue {
    if (!this.#memory) throw new SurefootError(NOT_READY);
    return this.#glue;
  }

  get buffer(): ArrayBuffer {
    if (!this.#memory) throw new SurefootError(NOT_READY);
    return this.#memory.buffer;
  }

  /** Starts writing the options of the next call. */
  args(): Arguments {
    if (this.#arguments.length === 0) this.#arguments = this.#area(this.glue.argumentsAddress());
    return this.#writer.begin(this.#arguments);
  }

  /** What the last call replied. */
  get reply(): Float64Array {
    if (this.#reply.length === 0) this.#reply = this.#area(this.glue.replyAddress());
    return this.#reply;
  }

  #area(address: number): Float64Array {
    return new Float64Array(this.buffer, address, AREA);
  }

  /** Passes a call's result on, or throws the failure that it left. */
  check<T>(result: T | false | undefined): T {
    if (result === false || result === undefined) throw new SurefootError(this.#glue.takeFailure());
    return result;
  }
}
