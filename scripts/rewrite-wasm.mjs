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
const SOURCE_PATH = /^[ -~]+[/\\]\w+\.rs$/;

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

/** Only a panic's message reads a place in the source: a path's address and length, a line and a column. */
function blankSourcePlaces(data, base) {
  const paths = [];
  for (let at = -base & 3; at + 16 <= data.length; at += 4) {
    const [address, length, line, column] = [0, 4, 8, 12].map((field) => data.readUInt32LE(at + field));
    const start = address - base;
    const isPlace = start >= 0 && [length, column].every((n) => n > 0 && n < 1000) && line > 0 && line < 100_000;
    if (!isPlace || !SOURCE_PATH.test(data.toString("latin1", start, start + length))) continue;
    paths.push([start, start + length]);
    data.fill(0, at, at + 16);
  }
  for (const [start, end] of paths) data.fill(0, start, end);
}

const binary = Buffer.from(module.emitBinary());
if (barePanics) {
  // The first segment holds the constants.
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegmentByIndex(0));
  const at = binary.indexOf(Buffer.from(data));
  blankSourcePlaces(binary.subarray(at, at + data.byteLength), offset);
}
writeFileSync(file, binary);
