// Installs the package and the crate as a user would, in empty folders outside the checkout, and runs a program on each.

import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ask, ROOT, run, runNpm, Stop, say } from "./shell.mjs";
import { TARGET_DIR } from "./wasm.mjs";

const REPOSITORY = pathToFileURL(ROOT).href.replace(/\/$/, "");

/** Fills `folder` with the programs in web/tests/consumer and installs `spec` there. */
async function npmProject(folder, spec, options) {
  cpSync(join(ROOT, "web/tests/consumer"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await runNpm(["install", spec, "--no-audit", "--no-fund", "--loglevel=error"], { cwd: folder, ...options });
}

/** A new project in `folder` with dist/lib, as it is now, installed from `npm pack`. */
export async function installPacked(folder) {
  // Without the scripts: `prepare` would build dist/lib again.
  await runNpm(["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", folder]);
  await npmProject(folder, `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`);
}

/** `source` is the arguments to `cargo add` that say where the crate is. */
async function walkWithCargo(folder, source) {
  const options = { cwd: folder, env: { ...process.env, CARGO_TARGET_DIR: join(TARGET_DIR, "install") } };
  await run("cargo", ["init", "--name", "game", "--vcs", "none"], options);
  copyFileSync(join(ROOT, "crate/checks/consumer/stairs.rs"), join(folder, "src/main.rs"));
  await run("cargo", ["add", "surefoot", ...source], options);
  await run("cargo", ["run"], options);
  const heavy = ask("cargo", ["tree", "--prefix", "none"], options).match(/^(wgpu|wasm-bindgen|rapier3d|rayon) /m);
  if (heavy) throw new Stop(`the crate's default features pull in ${heavy[1]}`);
}

const INSTALLS = {
  async "the crate, from cargo package"(folder) {
    await run("cargo", ["package", "--package", "surefoot", "--no-verify", "--allow-dirty"]);
    const version = ask("cargo", ["pkgid", "--package", "surefoot"]).match(/[\d.]+$/)[0];
    await run("tar", ["-xzf", join(TARGET_DIR, `package/surefoot-${version}.crate`), "-C", folder]);
    mkdirSync(join(folder, "game"));
    await walkWithCargo(join(folder, "game"), ["--path", join(folder, `surefoot-${version}`)]);
  },
  "the crate, from a git URL": (folder) => walkWithCargo(folder, ["--git", REPOSITORY]),
  async "the package, from a git URL"(folder) {
    // npm builds it in a clone. Sharing the target folder saves compiling every dependency again.
    await npmProject(folder, `git+${REPOSITORY}`, { env: { ...process.env, CARGO_TARGET_DIR: TARGET_DIR } });
    await run(process.execPath, ["node.js"], { cwd: folder });
  },
};

export async function checkInstalls() {
  for (const [name, install] of Object.entries(INSTALLS)) {
    say(`installing ${name}`);
    const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
    await install(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
  }
}
