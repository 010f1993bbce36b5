// Bundles the npm package into dist/lib/, with its type declarations.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { ROOT, runPackage, say } from "./shell.mjs";
import { TARGET_DIR } from "./wasm.mjs";
import { withoutNode } from "./without-node.mjs";

export const ENTRIES = ["index", "import", "dynamics", "three", "rapier", "element"];

const OUT = join(ROOT, "dist/lib");

/** The core's wasm file is the only one directly in dist/lib/. */
function assetName({ originalFileNames }) {
  const build = originalFileNames[0]?.match(/wasm\/([\w-]+)\/surefoot_bg\.wasm$/)?.[1];
  if (build === undefined) return "assets/[name]-[hash][extname]";
  return build === "core" ? "surefoot.wasm" : `assets/${build}.wasm`;
}

/** A game's own Vite declares a helper of the same name in every module that imports on demand. */
const renameHelper = {
  name: "surefoot:rename-helper",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      const chunks = Object.values(bundle).filter(({ type }) => type === "chunk");
      for (const chunk of chunks) chunk.code = chunk.code.replaceAll("__vitePreload", "loadChunk");
    },
  },
};

/** Vite's library mode would inline every wasm file, so this is an ordinary build whose entries keep their exports. */
export async function bundleLibrary(entries = ENTRIES) {
  say("bundling dist/lib");
  const { build } = await import("vite");
  await build({
    configFile: false,
    root: join(ROOT, "web"),
    base: "./",
    publicDir: false,
    logLevel: "warn",
    plugins: [withoutNode(), renameHelper],
    worker: { format: "es", plugins: () => [withoutNode()] },
    build: {
      outDir: OUT,
      emptyOutDir: true,
      target: "es2022",
      assetsInlineLimit: 0,
      modulePreload: false,
      // A game's own bundler minifies. Until then, stack traces stay readable.
      minify: false,
      license: { fileName: "third-party.md" },
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        input: Object.fromEntries(entries.map((name) => [name, join(ROOT, `web/lib/${name}.ts`)])),
        external: [/^three(\/|$)/],
        preserveEntrySignatures: "strict",
        output: { entryFileNames: "[name].js", chunkFileNames: "assets/[name]-[hash].js", assetFileNames: assetName },
      },
    },
  });
}

/** The declarations that the entry points reach, by their paths under web/ without an extension. */
export async function publicDeclarations() {
  const folder = join(TARGET_DIR, "declarations");
  rmSync(folder, { recursive: true, force: true });
  await runPackage("tsc", ["--project", "web/lib/tsconfig.json", "--outDir", folder]);
  const found = new Map();
  const pending = ENTRIES.map((name) => `lib/${name}`);
  for (const path of pending) {
    if (found.has(path)) continue;
    const file = join(folder, `${path}.d.ts`);
    if (!existsSync(file)) throw new Error(`a public type comes from web/${path}, which the package does not declare`);
    const text = readFileSync(file, "utf8").replace(/(["'])(\.[^"']*)\.[jt]s\1/g, (_, quote, target) => {
      pending.push(posix.join(posix.dirname(path), target));
      return `${quote}${target}.js${quote}`;
    });
    found.set(path, text);
  }
  return found;
}

export async function declareLibrary() {
  for (const [path, text] of await publicDeclarations()) {
    const file = join(OUT, "types", `${path}.d.ts`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  for (const name of ENTRIES) writeFileSync(join(OUT, `${name}.d.ts`), `export * from "./types/lib/${name}.js";\n`);
}
