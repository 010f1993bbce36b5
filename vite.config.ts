import { defineConfig } from "vite";

const address = { host: "127.0.0.1", port: process.env.PORT ? Number(process.env.PORT) : undefined };

export default defineConfig({
  root: "web",
  // Relative addresses let the site work under any sub-path.
  base: "./",
  appType: "mpa",
  cacheDir: "../node_modules/.vite",
  server: address,
  preview: address,
  worker: { format: "es" },
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    target: "es2022",
    // A strict Content-Security-Policy refuses data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
