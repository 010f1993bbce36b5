// node scripts/shrink.mjs FILE: makes each of Rust's panic functions in a wasm file a bare trap, so that wasm-opt can drop
// the code that formats and prints one. It is for the builds with no panic hook, where a panic is only a trap anyway.

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";

const PANICS = /^<?(core|alloc)\b.*::(panicking::|\w+_fail(ed)?$)/;

const [file] = process.argv.slice(2);
const module = binaryen.readBinary(readFileSync(file));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const routine = module.getFunctionByIndex(index);
  const { name, body } = binaryen.getFunctionInfo(routine);
  if (body && PANICS.test(name)) binaryen.Function.setBody(routine, module.unreachable());
}
binaryen.setDebugInfo(true);
writeFileSync(file, module.emitBinary());
