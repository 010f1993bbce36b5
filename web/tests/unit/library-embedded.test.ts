// The entry points that carry their wasm as a script, from dist/lib as it was last built.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { ROOT } from "../../../scripts/lib/shell.mjs";
import { initFrom } from "../../lib/embedded/unpack.ts";

/** Node resolves the package's own name by its `exports`, as a bundler with these conditions would. */
function underConditions(conditions, program) {
  const args = [...conditions.map((name) => `--conditions=${name}`), "--input-type=module", "--eval", program];
  return execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" }).trim();
}

test.each([
  ["esbuild", ["browser", "module"], "embedded/index.js"],
  ["Vite's dev server", ["browser", "module", "development"], "embedded/index.js"],
  ["a Vite build", ["browser", "module", "production"], "index.js"],
  ["webpack", ["browser", "module", "webpack", "development"], "index.js"],
  ["Node", [], "index.js"],
])("%s gets the entry point that suits it", (_, conditions, file) => {
  const resolved = underConditions(conditions, 'console.log(import.meta.resolve("surefoot"))');
  expect(resolved.split("dist/lib/")[1]).toBe(file);
});

test.each([
  ["surefoot", "index.js"],
  ["surefoot/dynamics", "dynamics.js"],
])("the embedded %s has the same exports, and walks", (name, plain) => {
  const program = `
    import * as embedded from "${name}";
    import * as plain from "./dist/lib/${plain}";
    import { climb } from "./web/tests/consumer/stairs.js";
    console.log(Object.keys({ ...plain, ...embedded }).filter((key) => embedded[key] !== plain[key]).join(), await climb(embedded));`;
  expect(underConditions(["module"], program)).toBe("init 2");
});

test("the script is loaded once, only without a source, and again after a failure", async () => {
  const packed = await import("../../../dist/lib/embedded/core-wasm.js");
  const script = vi.fn().mockRejectedValueOnce(new Error("offline")).mockResolvedValue(packed);
  const loaded = [];
  const load = async (source) => void loaded.push(await source);

  await initFrom(load, script)("/mine.wasm");
  expect(script).not.toHaveBeenCalled();

  const init = initFrom(load, script);
  await expect(init()).rejects.toThrow("offline");
  await Promise.all([init(), init()]);
  expect(script).toHaveBeenCalledTimes(2);
  expect(loaded[0]).toBe("/mine.wasm");
  expect(Buffer.from(loaded[1]).equals(readFileSync(`${ROOT}/dist/lib/surefoot.wasm`))).toBe(true);
});
