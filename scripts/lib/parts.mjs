// The things that `npm run build` can make.

import { bundleLibrary, declareLibrary } from "./library.mjs";
import { runPackage, say } from "./shell.mjs";
import { buildAllWasm, SHIPPED } from "./wasm.mjs";

export const PARTS = {
  /** dist/lib/index.js alone, for a quick benchmark. */
  async core() {
    await buildAllWasm(SHIPPED, ["core"]);
    await bundleLibrary(["index"]);
  },
  async lib() {
    await buildAllWasm(SHIPPED);
    await bundleLibrary();
    await declareLibrary();
  },
  async site() {
    await buildAllWasm(SHIPPED);
    say("bundling dist/site");
    await runPackage("vite", ["build", "--logLevel", "warn"]);
  },
};
