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

/** The answer was a 404, or a page, as Chromium, Firefox and Safari put it. In a classic script there is no address. */
const NOT_THERE = /Wasm: 404|magic (word|number)|\\0asm|Invalid (base )?URL|not a valid URL|parsed as a URL/;

function adviceOn(cause: unknown): string {
  if (NOT_THERE.test(String(cause))) {
    return (
      'Its wasm file is not beside the script. Under Vite 7, set optimizeDeps: { exclude: ["surefoot"] }. If another ' +
      'bundler left it behind, serve the package\'s dist/lib and use <script type="module" src="dist/lib/element.js">.'
    );
  }
  return cause instanceof WebAssembly.CompileError
    ? "The browser must support WebAssembly with SIMD, and a Content-Security-Policy must allow 'wasm-unsafe-eval'."
    : "Check the connection and try again.";
}

async function download(build: Build): Promise<Engine> {
  try {
    const engine = await IMPORTS[build]();
    await engine.default();
    return engine;
  } catch (cause) {
    loads.delete(build);
    throw new Error(`The simulation could not be loaded. ${adviceOn(cause)}`, { cause });
  }
}

export function loadEngine(build: Build): Promise<Engine> {
  const load = loads.get(build) ?? download(build);
  loads.set(build, load);
  return load;
}
