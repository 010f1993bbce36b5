import { defineConfig } from "vitest/config";
import { BY_PACKAGE_NAME } from "./scripts/lib/source-alias.mjs";

export default defineConfig({
  resolve: { alias: BY_PACKAGE_NAME },
  test: { include: ["web/tests/unit/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 },
});
