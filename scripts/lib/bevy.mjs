// Checks bevy_surefoot. It is a workspace of its own with a target folder of its own, so nothing else compiles Bevy.

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { needLinters } from "./setup.mjs";
import { ask, ROOT, run, Stop } from "./shell.mjs";
import { TARGET_DIR } from "./wasm.mjs";

const CRATE = join(ROOT, "crate/bevy");
const TARGET = join(TARGET_DIR, "bevy");

/** `cargo clippy` and `cargo doc` would each go through all of Bevy again. So clippy compiles the crate for its tests. */
const linting = () => ({
  cwd: CRATE,
  env: {
    ...process.env,
    CARGO_TARGET_DIR: TARGET,
    RUSTC_WORKSPACE_WRAPPER: "clippy-driver",
    CLIPPY_ARGS: "--deny=warnings",
  },
});

/** Runs rustdoc on the libraries that the tests were built with. */
async function checkDocs() {
  const [{ dependencies }] = JSON.parse(
    ask("cargo", ["metadata", "--no-deps", "--format-version=1"], linting()),
  ).packages;
  const built = ask("cargo", ["test", "--no-run", "--message-format=json"], linting()).split("\n").map(JSON.parse);
  const library = (name) =>
    built.find(({ target }) => target?.name === name).filenames.find((file) => file.endsWith(".rlib"));
  const externs = dependencies.filter(({ kind }) => !kind).map(({ name }) => `--extern=${name}=${library(name)}`);
  const crate = ["src/lib.rs", "--crate-name=bevy_surefoot", "--crate-type=lib", "--edition=2024"];
  const folders = ["-L", `dependency=${join(TARGET, "debug/deps")}`, "--out-dir", join(TARGET, "doc")];
  // Bevy's macros read the manifest.
  const env = { ...process.env, CARGO_MANIFEST_DIR: CRATE };
  await run("rustdoc", [...crate, ...externs, ...folders, "--deny=warnings"], { cwd: CRATE, env });
}

export async function checkBevy() {
  await needLinters();
  await run("cargo", ["fmt", "--check"], linting());
  await run("cargo", ["test", "--no-fail-fast"], linting());
  await checkDocs();
}

/** Runs the example as a new game in `folder`, and then the tests with the features that `checkBevy` leaves out. */
export async function installBevy(folder) {
  const options = { cwd: folder, env: { ...process.env, CARGO_TARGET_DIR: TARGET, CARGO_PROFILE_DEV_DEBUG: "false" } };
  await run("cargo", ["init", "--name", "game", "--vcs", "none"], options);
  copyFileSync(join(CRATE, "examples/stairs.rs"), join(folder, "src/main.rs"));
  const bevy = ["bevy_internal@0.20", "--rename=bevy", "--no-default-features", "--features=std,bevy_animation"];
  await run("cargo", ["add", ...bevy], options);
  await run("cargo", ["add", "bevy_surefoot", "--git", pathToFileURL(ROOT).href.replace(/\/$/, "")], options);
  await run("cargo", ["run"], options);
  if (ask("cargo", ["tree", "--package=glam", "--depth=0", "--format={f}"], options).includes("scalar-math")) {
    throw new Stop("bevy_surefoot's default features make glam scalar");
  }
  await run("cargo", ["test", "--all-features", "--test", "app"], linting());
}
