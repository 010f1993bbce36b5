/** The two wasm builds of the simulation. Each is downloaded once a page, when first needed. */

export type { Simulation } from "../../wasm/sim/surefoot.js";

/** The wasm module that a simulation comes from. */
export type Engine = typeof import("../../wasm/sim/surefoot.js");

/** `dynamics` is `sim` with rigid bodies. */
export type Build = "sim" | "dynamics";

const IMPORTS: Record<Build, () => Promise<Engine>> = {
  sim: () => import("../../wasm/sim/surefoot.js"),
  dynamics: () => import("../../wasm/sim-dynamics/surefoot.js"),
};

const loads = new Map<Build, Promise<Engine>>();

async function download(build: Build): Promise<Engine> {
  try {
    const engine = await IMPORTS[build]();
    await engine.default();
    return engine;
  } catch (cause) {
    loads.delete(build);
    const reason =
      cause instanceof WebAssembly.CompileError
        ? "The browser must support WebAssembly with SIMD, and a Content-Security-Policy must allow 'wasm-unsafe-eval'."
        : "Check the connection and try again.";
    throw new Error(`The simulation could not be loaded. ${reason}`, { cause });
  }
}

export function loadEngine(build: Build): Promise<Engine> {
  const load = loads.get(build) ?? download(build);
  loads.set(build, load);
  return load;
}
