import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

// The target is 300 KB, and is missed: see docs/performance.md. This limit keeps the file from growing unnoticed.
test.skipIf(process.env.SUREFOOT_QUICK)("the core's wasm file, as it ships, is within 360 KB gzipped", () => {
  const wasm = readFileSync(new URL("../../../dist/lib/surefoot.wasm", import.meta.url));
  expect(gzipSync(wasm).length).toBeLessThanOrEqual(360_000);
});
