// Programs that only some commands need. Each is taken from PATH, or installed in the cache when first asked for.

import { readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { ask, ROOT, run, Stop, say, which, worked } from "./shell.mjs";

/** Outside the checkout, so that every clone shares it. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "surefoot");
const TOOLS = join(CACHE, "tools");

export function usePrograms(folder) {
  process.env.PATH = join(folder, "bin") + delimiter + process.env.PATH;
}

/** Installs conda-forge's `packages` in `folder` and puts them on PATH. Returns whether that worked. */
export async function installWithConda(folder, packages) {
  const conda = which("micromamba", "mamba", "conda");
  if (!conda) return false;
  say(`installing ${packages.join(", ")} from conda-forge into ${folder}`);
  // What an interrupted install left behind would be refused as a prefix.
  rmSync(folder, { recursive: true, force: true });
  const create = ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", ...packages];
  if (!(await worked(run(conda, create)))) return false;
  usePrograms(folder);
  return true;
}

async function installWithCargo(folder, name, source) {
  say(`building ${name} into ${folder}. This is needed only once`);
  if (await worked(run("cargo", ["install", ...source, "--force", "--root", folder]))) return usePrograms(folder);
  throw new Stop(`${name} could not be built. Check the network, and try again`);
}

/** Whether `isReady` holds with PATH as it is, or else with the programs of one of `folders`. */
function isFound(isReady, ...folders) {
  if (isReady()) return true;
  folders.forEach(usePrograms);
  return isReady();
}

/** wasm-bindgen's programs must be of the same version as its crate. */
export function bindgenVersion(lockFile = "Cargo.lock") {
  return readFileSync(join(ROOT, lockFile), "utf8").match(/"wasm-bindgen-shared"\s+version = "(.+)"/)[1];
}

const hasBindgenCli = () => isFound(() => ask("wasm-bindgen", ["--version"])?.endsWith(` ${bindgenVersion()}`), TOOLS);

/** Writes `surefoot.js`, its types and `surefoot_bg.wasm` to the folder `out`. */
export async function bindgen(input, out) {
  if (hasBindgenCli())
    return run("wasm-bindgen", [input, "--target", "web", "--out-name", "surefoot", "--out-dir", out]);
  const folder = join(CACHE, `bindgen-${bindgenVersion()}`);
  if (!isFound(() => which("surefoot-bindgen"), folder)) {
    await installWithCargo(folder, "surefoot-bindgen", ["--path", "scripts/bindgen", "--locked"]);
  }
  return run("surefoot-bindgen", [input, out]);
}

/** Cargo's options to optimise only these packages. The rest of a tool runs for moments, and compiles far sooner. */
function optimiseOnly(...packages) {
  const settings = ["opt-level=0", ...packages.map((name) => `package.${name}.opt-level=2`)];
  return settings.flatMap((setting) => ["--config", `profile.release.${setting}`]);
}

/** wasm-pack, and the test runner that comes with wasm-bindgen's own program. */
export async function needWasmPack() {
  if (!hasBindgenCli()) {
    const busy = optimiseOnly("walrus", "wasmparser", "wasm-encoder", "wasm-bindgen-cli-support");
    await installWithCargo(TOOLS, "wasm-bindgen-cli", ["wasm-bindgen-cli", "--version", bindgenVersion(), ...busy]);
  }
  const fromConda = join(CACHE, "wasm-pack");
  if (isFound(() => ask("wasm-pack", ["--version"]), TOOLS, fromConda)) return;
  if (await installWithConda(fromConda, ["wasm-pack"])) return;
  await installWithCargo(TOOLS, "wasm-pack", ["wasm-pack", ...optimiseOnly()]);
}
