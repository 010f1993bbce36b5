// Bundles dist/lib/embedded/: the entry points that carry their wasm file as a script, and wrap the ordinary ones.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT } from "./shell.mjs";

const PACKED = /\?packed$/;

const embedding = {
  name: "surefoot:embedding",
  enforce: "pre",
  resolveId: {
    filter: { id: /^\.\.\/(index|dynamics)\.ts$/ },
    handler: (id) => ({ id: id.replace(/ts$/, "js"), external: true }),
  },
  load: {
    filter: { id: PACKED },
    handler(id) {
      const packed = gzipSync(readFileSync(id.replace(PACKED, "")), { level: 9 });
      return { code: `export default "${packed.toString("base64")}";`, moduleType: "js" };
    },
  },
};

/** A packed file is named after its build: `core-wasm.js`. */
function chunkName({ facadeModuleId }) {
  return PACKED.test(facadeModuleId) ? `${basename(join(facadeModuleId, ".."))}-wasm.js` : "[name].js";
}

export async function bundleEmbedded() {
  const { build } = await import("vite");
  await build({
    configFile: false,
    root: join(ROOT, "web/lib/embedded"),
    publicDir: false,
    logLevel: "warn",
    plugins: [embedding],
    build: {
      outDir: join(ROOT, "dist/lib/embedded"),
      emptyOutDir: true,
      target: "es2022",
      minify: false,
      lib: { entry: { index: "index.ts", dynamics: "dynamics.ts" }, formats: ["es"] },
      rolldownOptions: { makeAbsoluteExternalsRelative: false, output: { chunkFileNames: chunkName } },
    },
  });
}
