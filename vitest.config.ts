import { defineConfig } from "vitest/config";
import { BY_PACKAGE_NAME } from "./scripts/lib/source-alias.mjs";

export default defineConfig({
  resolve: { alias: BY_PACKAGE_NAME },
  test: {
    include: ["web/tests/unit/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // This build of Rapier imports its wasm as a module, which takes a bundler.
    server: { deps: { inline: [/@dimforge\/rapier3d\//] } },
  },
});
