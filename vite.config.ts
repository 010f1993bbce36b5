import { existsSync } from "node:fs";
import { defineConfig } from "vite";
import { BY_PACKAGE_NAME } from "./scripts/lib/source-alias.mjs";
import { withoutNode } from "./scripts/lib/without-node.mjs";
import { manual } from "./scripts/site/manual.mjs";

const web = `${import.meta.dirname}/web`;
const address = { host: "127.0.0.1", port: process.env.PORT ? Number(process.env.PORT) : undefined };

const inputs = { playground: "index.html", element: "lib/element.ts", three: "examples/three/index.html" };

export default defineConfig({
  root: "web",
  // Relative addresses let the site work under any sub-path.
  base: "./",
  appType: "mpa",
  cacheDir: "../node_modules/.vite",
  server: address,
  // Other sites embed element.js, so the host must allow that, as GitHub Pages does.
  preview: { ...address, cors: true },
  plugins: [withoutNode(), manual()],
  resolve: { alias: BY_PACKAGE_NAME },
  worker: { format: "es", plugins: () => [withoutNode()] },
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    target: "es2022",
    // For older browsers light-dark() would be rewritten to follow the system, and not an element's own color-scheme.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // A strict Content-Security-Policy refuses data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "third-party.md" },
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: Object.fromEntries(
        Object.entries(inputs)
          .map(([name, path]) => [name, `${web}/${path}`])
          .filter(([, path]) => existsSync(path)),
      ),
      // The manual is built in a hook, which Rolldown would report as a slow plugin.
      checks: { bundlerTimings: false },
      preserveEntrySignatures: "exports-only",
      // Embed snippets name element.js, so it has no hash.
      output: { entryFileNames: ({ name }) => (name === "element" ? "element.js" : "assets/[name]-[hash].js") },
    },
  },
});
