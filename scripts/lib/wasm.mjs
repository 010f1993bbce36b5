// Compiles the crates into the wasm builds under web/wasm/, skipping whatever is up to date.

import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ask, ROOT, run, runPackage, Stop, say } from "./shell.mjs";
import { bindgen } from "./tools.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
export const TARGET_DIR = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

/** Every feature that means something natively. One set for all native work keeps it to one build. */
export const NATIVE_FEATURES = ["--features", "deterministic,parallel,dynamics,schema"];

const WORKSPACE = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];

/**
 * Most of the simulation is not hot, and LLVM's usual inlining and unrolling make it an eighth larger for nothing. The
 * hot paths say `#[inline(always)]`.
 */
const LEAN = ["inline-threshold=30", "inlinehint-threshold=120", "unroll-threshold=30", "max-store-memcpy=10"];

/** The simulation is optimised for speed. A renderer waits on the GPU, so it is optimised for size. */
const SIMULATION = {
  crate: "surefoot",
  rustc: ["-Cno-vectorize-loops", ...LEAN.map((option) => `-Cllvm-args=-${option}`)],
  optimise: ["-O3", "--one-caller-inline-max-function-size=30"],
  sources: [...WORKSPACE, "crate/Cargo.toml", "crate/src"],
};
const RENDERER = {
  crate: "surefoot-render",
  rustc: [],
  optimise: ["-Os"],
  sources: [...WORKSPACE, "crate/render", "crate/src/draw"],
};

/** Those on which wasm-opt takes longest come first, so that it runs beside the others' compiling. */
export const BUILDS = {
  webgl: { ...RENDERER, features: "webgl" },
  "sim-dynamics": { ...SIMULATION, features: "bindings,scenario,dynamics" },
  dynamics: { ...SIMULATION, features: "bindings,dynamics", barePanics: true },
  sim: { ...SIMULATION, features: "bindings,scenario" },
  core: { ...SIMULATION, features: "bindings", barePanics: true },
  webgpu: { ...RENDERER, features: "webgpu" },
};

/** How far a build is taken: cargo's quick profile, its release profile, or that and wasm-opt. Each serves for those before it. */
export const QUICK = 1;
export const RELEASE = 2;
export const SHIPPED = 3;

/** With SUREFOOT_QUICK set, every command makes do with quick builds. */
const HIGHEST = process.env.SUREFOOT_QUICK ? QUICK : SHIPPED;

export const folderOf = (name) => join(ROOT, "web/wasm", name);

/** Leaves out symbolic links: an editor's lock on a file can be one that leads nowhere. */
function filesUnder(path) {
  const entry = lstatSync(path);
  if (!entry.isDirectory()) return entry.isFile() ? [path] : [];
  const names = readdirSync(path).sort();
  return names.flatMap((name) => filesUnder(join(path, name)));
}

/** Every feature set writes the same file, so cargo cannot tell that a build is fresh. A digest of its sources can. */
function digestOf(build) {
  const hash = createHash("sha256").update(JSON.stringify([build, ask("rustc", ["--version"])]));
  for (const file of build.sources.flatMap((path) => filesUnder(join(ROOT, path)))) hash.update(readFileSync(file));
  return hash.digest("hex");
}

/** Returns the path of cargo's output. */
async function compile({ crate, features, rustc }, profile) {
  // Asking for the cdylib alone is what lets cargo apply link-time optimisation.
  const library = ["--package", crate, "--lib", "--crate-type", "cdylib", "--features", features];
  const options = profile === "release" ? rustc : [];
  await run("cargo", ["rustc", ...library, "--target", WASM_TARGET, "--profile", profile, "--", ...options]);
  return join(TARGET_DIR, WASM_TARGET, profile, `${crate.replace("-", "_")}.wasm`);
}

/** Rust's stack comes first in memory, and functions of like name are alike, and compress better side by side. */
const PASSES = ["--low-memory-unused", "--reorder-functions-by-name", "--strip-debug", "--strip-producers"];

/** It runs as a program of its own, as binaryen's library would block this one. */
const REWRITE = join(ROOT, "scripts/rewrite-wasm.mjs");

async function optimise(name) {
  say(`optimising the ${name} wasm`);
  const file = join(folderOf(name), "surefoot_bg.wasm");
  const panics = BUILDS[name].barePanics ? ["--bare-panics"] : [];
  if (BUILDS[name].crate === SIMULATION.crate) await run(process.execPath, [REWRITE, file, ...panics]);
  await runPackage("wasm-opt", [...BUILDS[name].optimise, ...PASSES, file, "-o", file]);
}

/** Compiles a build unless it is up to date. Returns a function that does the rest, which does not need cargo. */
async function begin(name, level) {
  if (!Object.hasOwn(BUILDS, name)) throw new Stop(`no wasm build is called "${name}": try ${Object.keys(BUILDS)}`);
  const stamp = join(folderOf(name), ".stamp");
  const digest = digestOf(BUILDS[name]);
  const [builtFrom, builtLevel] = existsSync(stamp) ? readFileSync(stamp, "utf8").split(" ") : [];
  if (builtFrom === digest && Number(builtLevel) >= level) return async () => {};

  say(`compiling the ${name} wasm`);
  const compiled = await compile(BUILDS[name], level === QUICK ? "quick" : "release");
  rmSync(stamp, { force: true });
  await bindgen(compiled, folderOf(name));
  return async () => {
    if (level === SHIPPED) await optimise(name);
    writeFileSync(stamp, `${digest} ${level}`);
  };
}

/** Brings these builds up to date. Linking and wasm-opt each use one core, so cargo goes on while wasm-opt runs. */
export async function buildAllWasm(level, names = Object.keys(BUILDS)) {
  const failures = [];
  const finishing = [];
  try {
    for (const name of names) {
      const finish = await begin(name, Math.min(level, HIGHEST));
      finishing.push(finish().catch((error) => failures.push(error)));
    }
  } finally {
    await Promise.all(finishing);
  }
  if (failures.length > 0) throw failures[0];
}
