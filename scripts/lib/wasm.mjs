// Compiles the crate into the wasm builds under web/wasm/, skipping whatever is up to date.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { coldFunctionFlags, MODEST_GROWTH } from "./code-size.mjs";
import { ask, ROOT, run, runPackage, Stop, say } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** The simulation is optimised for speed. A renderer waits on the GPU, so it is optimised for size. */
export const BUILDS = {
  core: { features: "bindings", optimise: "-O3" },
  sim: { features: "bindings,scenario", optimise: "-O3" },
  dynamics: { features: "bindings,scenario,dynamics", optimise: "-O3" },
  webgpu: { features: "bindings,webgpu", optimise: "-Os" },
  webgl: { features: "bindings,webgl", optimise: "-Os" },
};

export const isRenderer = (name) => name.startsWith("web");

/** Every feature that means something natively. One set for all native work keeps it to one build. */
export const NATIVE_FEATURES = ["--features", "deterministic,parallel,dynamics,schema"];

export const TARGET_DIR = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const WORK_DIR = join(TARGET_DIR, "wasm-opt");
/** Everything that the compiler reads. */
export const SOURCES = ["crate/src", "crate/Cargo.toml", "Cargo.toml", "Cargo.lock", ".cargo/config.toml"];

function digest(parts) {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}

function filesUnder(path) {
  const full = join(ROOT, path);
  if (/\.(toml|lock)$/.test(path)) return [full];
  const entries = readdirSync(full, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => join(entry.parentPath, entry.name)).sort();
}

const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

/** wasm-opt takes up to a minute, so its last result for each build is kept beside a digest of its input. */
async function optimise(name, file) {
  const [kept, stamp] = [join(WORK_DIR, `${name}.wasm`), join(WORK_DIR, `${name}.stamp`)];
  const input = digest([BUILDS[name].optimise, readFileSync(file)]);
  if (read(stamp) !== input) {
    say(`optimising the ${name} wasm`);
    mkdirSync(WORK_DIR, { recursive: true });
    rmSync(stamp, { force: true });
    // Functions of like name are alike, and compress better side by side.
    await runPackage("wasm-opt", [
      BUILDS[name].optimise,
      "--reorder-functions-by-name",
      "--strip-debug",
      "--strip-producers",
      file,
      "-o",
      kept,
    ]);
    writeFileSync(stamp, input);
  }
  copyFileSync(kept, file);
}

/** How far a build is taken: cargo's dev profile, its release profile, or that made small. Each serves for those before it. */
export const DEV = 1;
export const RELEASE = 2;
export const SHIPPED = 3;

/** Returns the path of cargo's output. */
async function compile(name, level) {
  say(`compiling the ${name} wasm`);
  const profile = level === DEV ? "debug" : "release";
  // Asking for the cdylib alone is what lets cargo apply link-time optimisation.
  const cargo = ["rustc", "--package", "surefoot", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  cargo.push("--features", BUILDS[name].features, ...(level === DEV ? [] : ["--release"]));
  const flags = level === DEV ? [] : [...MODEST_GROWTH];
  if (level === SHIPPED && !isRenderer(name)) {
    mkdirSync(WORK_DIR, { recursive: true });
    flags.push(...(await coldFunctionFlags(cargo, join(WORK_DIR, name))));
  }
  await run("cargo", [...cargo, "--", ...flags]);
  return join(TARGET_DIR, WASM_TARGET, profile, "surefoot.wasm");
}

/**
 * Brings one of `BUILDS` up to date, and returns whether that took any work.
 * Every feature set writes the same file, so cargo cannot tell that a build is fresh: a digest of the sources does.
 */
export async function buildWasm(name, level) {
  if (!Object.hasOwn(BUILDS, name)) throw new Stop(`no wasm build is called "${name}": try ${Object.keys(BUILDS)}`);
  const out = join(ROOT, "web/wasm", name);
  const stamp = join(out, ".stamp");
  const recipe = JSON.stringify([
    BUILDS[name],
    read(join(ROOT, "scripts/lib/code-size.mjs")),
    ask("rustc", ["--version"]),
  ]);
  const sources = digest([recipe, ...SOURCES.flatMap(filesUnder).map((file) => readFileSync(file))]);
  const [builtFrom, builtLevel] = read(stamp)?.split(" ") ?? [];
  const reached = builtFrom === sources ? Number(builtLevel ?? 0) : 0;
  if (reached >= level) return false;

  const compiled = await compile(name, level);
  rmSync(stamp, { force: true });
  await run("wasm-bindgen", [compiled, "--target", "web", "--out-dir", out]);
  if (level === SHIPPED) await optimise(name, join(out, "surefoot_bg.wasm"));
  writeFileSync(stamp, `${sources} ${level}`);
  return true;
}

export async function buildAllWasm(level, names = Object.keys(BUILDS)) {
  for (const name of names) await buildWasm(name, level);
}
