// Finds or installs what a build and the tests need, and puts it on this process's PATH.
// It uses nothing from npm, because it is what installs npm's packages.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findBrowser } from "./browser.mjs";
import { ask, ROOT, run, runNpm, runPackage, Stop, say, which, worked } from "./shell.mjs";
import { CACHE, installWithConda, usePrograms } from "./tools.mjs";
import { WASM_TARGET } from "./wasm.mjs";

const CONDA_RUST = join(CACHE, "rust");
const CONDA_RUST_VERSION = "1.96.0";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const MINIMUM_RUST = read("crate/Cargo.toml").match(/^rust-version = "(.+)"/m)[1];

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
  if (await worked(runNpm(["ci", "--include=dev", "--ignore-scripts", "--no-dry-run"]))) return;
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

function installFromCondaForge() {
  return installWithConda(CONDA_RUST, [`rust=${CONDA_RUST_VERSION}`, `rust-std-${WASM_TARGET}=${CONDA_RUST_VERSION}`]);
}

async function needRust() {
  if (compilesWasm("rustc")) return;
  if (compilesWasm(join(CONDA_RUST, "bin/rustc"))) return usePrograms(CONDA_RUST);
  for (const install of [installWithRustup, installFromCondaForge])
    if ((await install()) && compilesWasm("rustc")) return;
  throw new Stop(
    `Rust ${MINIMUM_RUST} or later with the wasm target is needed, and could not be installed. ` +
      `Get rustup from https://rustup.rs, then run: rustup update && rustup target add ${WASM_TARGET}`,
  );
}

/** Everything that a build needs. */
export async function setUp() {
  checkNode(process.versions.node);
  await needPackages();
  await needRust();
}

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
