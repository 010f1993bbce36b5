// Finds or installs what a build and the tests need, and puts it on this process's PATH.
// It uses nothing from npm, because it is what installs npm's packages.

import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { findBrowser } from "./browser.mjs";
import { ask, ROOT, run, runPackage, Stop, say, which } from "./shell.mjs";
import { WASM_TARGET } from "./wasm.mjs";

/** Outside the checkout, so that every clone shares it. */
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "surefoot");
const CONDA_RUST = join(CACHE, "rust");
const CONDA_RUST_VERSION = "1.96.0";
const TOOLS = join(CACHE, "tools");

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const MINIMUM_RUST = read("crate/Cargo.toml").match(/^rust-version = "(.+)"/m)[1];

function usePrograms(folder) {
  process.env.PATH = join(folder, "bin") + delimiter + process.env.PATH;
}

/** Whether a step of installing worked. Its own output has said why not. */
const worked = (step) =>
  step.then(
    () => true,
    () => false,
  );

/** The releases that Vite runs on. Checking first saves compiling for minutes before it fails. */
export function checkNode(version) {
  const [major, minor] = version.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  throw new Stop(`Node 20.19, or 22.12 or later, is needed, and this is ${version}. Get one from https://nodejs.org`);
}

async function needPackages() {
  const installed = join(ROOT, "node_modules/.package-lock.json");
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(ROOT, "package-lock.json")).mtimeMs) return;
  say("installing the npm packages");
  if (await worked(run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-dry-run"]))) return;
  throw new Stop("the npm packages could not be installed. Check the network, then run: npm ci");
}

function isNewEnough(rustc) {
  const version = ask(rustc, ["--version"])?.split(" ")[1];
  return version !== undefined && version.localeCompare(MINIMUM_RUST, "en", { numeric: true }) >= 0;
}

function compilesWasm(rustc) {
  const library = ask(rustc, ["--print", "target-libdir", "--target", WASM_TARGET]);
  return library !== undefined && existsSync(library) && isNewEnough(rustc);
}

async function installWithRustup() {
  if (!which("rustup")) return false;
  if (isNewEnough("rustc")) {
    say(`adding the ${WASM_TARGET} target with rustup`);
    return worked(run("rustup", ["target", "add", WASM_TARGET]));
  }
  say(`installing Rust ${MINIMUM_RUST} with rustup. Your default toolchain stays as it is`);
  const install = ["toolchain", "install", MINIMUM_RUST, "--target", WASM_TARGET, "--no-self-update"];
  if (!(await worked(run("rustup", install)))) return false;
  process.env.RUSTUP_TOOLCHAIN = MINIMUM_RUST;
  return true;
}

async function installWithConda() {
  const conda = which("micromamba", "mamba", "conda");
  if (!conda) return false;
  say(`installing Rust ${CONDA_RUST_VERSION} and wasm-pack from conda-forge into ${CONDA_RUST} (2 GB)`);
  // What an interrupted install left behind would be refused as a prefix.
  rmSync(CONDA_RUST, { recursive: true, force: true });
  const packages = [`rust=${CONDA_RUST_VERSION}`, `rust-std-${WASM_TARGET}=${CONDA_RUST_VERSION}`, "wasm-pack"];
  const create = ["create", "--yes", "--quiet", "--prefix", CONDA_RUST, "--channel", "conda-forge", ...packages];
  if (!(await worked(run(conda, create)))) return false;
  usePrograms(CONDA_RUST);
  return true;
}

async function needRust() {
  if (compilesWasm("rustc")) return;
  if (compilesWasm(join(CONDA_RUST, "bin/rustc"))) return usePrograms(CONDA_RUST);
  for (const install of [installWithRustup, installWithConda]) if ((await install()) && compilesWasm("rustc")) return;
  throw new Stop(
    `Rust ${MINIMUM_RUST} or later with the wasm target is needed, and could not be installed. ` +
      `Get rustup from https://rustup.rs, then run: rustup update && rustup target add ${WASM_TARGET}`,
  );
}

/** Makes `program` answer from PATH, as `version` if one is given, by building `crate` if need be. */
async function needTool(program, crate, version) {
  const isReady = () => {
    const found = ask(program, ["--version"])?.split(" ")[1];
    return found !== undefined && found === (version ?? found);
  };
  if (isReady()) return;
  usePrograms(TOOLS);
  if (isReady()) return;
  say(`building ${crate} into ${TOOLS}. This takes a few minutes, once`);
  const install = ["install", crate, ...(version ? ["--version", version] : [])];
  if (await worked(run("cargo", [...install, "--force", "--root", TOOLS]))) return;
  throw new Stop(`${program} could not be installed. Check the network, then run: cargo ${install.join(" ")}`);
}

/** Everything that a build needs. */
export async function setUp() {
  checkNode(process.versions.node);
  await needPackages();
  await needRust();
  // The program must be of the same version as the crate.
  await needTool("wasm-bindgen", "wasm-bindgen-cli", read("Cargo.lock").match(/"wasm-bindgen"\s+version = "(.+)"/)[1]);
}

export const needWasmPack = () => needTool("wasm-pack", "wasm-pack");

export async function needLinters() {
  if (ask("cargo", ["clippy", "--version"]) && ask("cargo", ["fmt", "--version"])) return;
  say("adding clippy and rustfmt with rustup");
  if (await worked(run("rustup", ["component", "add", "clippy", "rustfmt"]))) return;
  throw new Stop("clippy and rustfmt are needed. Run: rustup component add clippy rustfmt");
}

/** Returns the path of a Chromium: an installed one, or else Playwright's own. */
export async function needBrowser() {
  const installed = findBrowser();
  if (installed) return installed;
  const own = (await import("@playwright/test")).chromium.executablePath();
  if (existsSync(own)) return own;
  say("downloading Chromium with Playwright");
  if (await worked(runPackage("playwright", ["install", "chromium"]))) return own;
  throw new Stop(
    "no Chromium was found, and none could be downloaded. Set CHROME_BIN to one, " +
      "or on Debian run: sudo apt-get install chromium chromium-driver",
  );
}
