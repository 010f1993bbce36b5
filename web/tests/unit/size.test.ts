import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

test.skipIf(process.env.SUREFOOT_QUICK)("the core's wasm file, as it ships, is within 300 KB gzipped", () => {
  const wasm = readFileSync(new URL("../../../dist/lib/surefoot.wasm", import.meta.url));
  expect(gzipSync(wasm).length).toBeLessThanOrEqual(300_000);
});
