// node scripts/rewrite-wasm.mjs FILE [--bare-panics]: replaces functions that Rust links into a wasm file by smaller and
// faster ones with the same results. A function that is not there, or has another name, is only a saving missed.

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";

/** Stable Rust gives `libm`, which glam uses for determinism, a square root in software. Both are correctly rounded. */
const SQUARE_ROOT = /^libm::math::sqrt::sqrtf?\b/;
/** The standard library has a second copy of `libm`'s functions, for the crates that call `f32::cos`. */
const SECOND_COPY = /^compiler_builtins\S*::libm_math::(\w+::(?:sinf|cosf))$/;
/** With no panic hook a panic is only a trap, and nothing else formats with `Debug`. */
const PANIC = /^<?(core|alloc)\b.*::(panicking::|\w+_fail(ed)?$)|fmt::Debug>::fmt\b/;

const [file, barePanics] = process.argv.slice(2);
const module = binaryen.readBinary(readFileSync(file));
const functions = Array.from({ length: module.getNumFunctions() }, (_, index) => module.getFunctionByIndex(index));
const names = functions.map((routine) => binaryen.getFunctionInfo(routine).name);

function replacement({ name, results }) {
  const argument = () => module.local.get(0, results);
  if (SQUARE_ROOT.test(name)) return module[results === binaryen.f32 ? "f32" : "f64"].sqrt(argument());
  const copied = SECOND_COPY.exec(name);
  const original = copied && names.find((other) => other.startsWith(`libm::math::${copied[1]}::`));
  if (original) return module.call(original, [argument()], results);
  if (barePanics && PANIC.test(name)) return module.unreachable();
}

for (const routine of functions) {
  const info = binaryen.getFunctionInfo(routine);
  const body = info.body && replacement(info);
  if (body) binaryen.Function.setBody(routine, body);
}
binaryen.setDebugInfo(true);
writeFileSync(file, module.emitBinary());
