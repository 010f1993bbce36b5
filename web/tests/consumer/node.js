import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as core from "surefoot";
import * as dynamics from "surefoot/dynamics";
import { parseLevel } from "surefoot/import";
import { climb } from "./stairs.js";

assert.equal(await climb(core), 2);
assert.equal(await climb(dynamics), 2);
for (const file of ["surefoot/surefoot.wasm", "surefoot/dynamics.wasm"]) {
  assert.ok(WebAssembly.validate(readFileSync(new URL(import.meta.resolve(file)))));
}
const level = await parseLevel(new TextEncoder().encode("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n"), { name: "a.obj" });
assert.equal(level.indices.length, 3);
console.log("the character stands at the top of the stairs");
