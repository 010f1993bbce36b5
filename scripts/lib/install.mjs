// Installs the package and the crate as a user would, in empty folders outside the checkout, and runs a program on each.

import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { installBevy } from "./bevy.mjs";
import { packLibrary } from "./parts.mjs";
import { needBrowser } from "./setup.mjs";
import { ask, ROOT, run, runNpm, Stop, say } from "./shell.mjs";
import { buildAllWasm, QUICK, TARGET_DIR } from "./wasm.mjs";

const REPOSITORY = pathToFileURL(ROOT).href.replace(/\/$/, "");
const QUIETLY = ["--no-audit", "--no-fund", "--loglevel=error"];

/** Fills `folder` with the programs in web/tests/consumer. */
function newProject(folder) {
  cpSync(join(ROOT, "web/tests/consumer"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
}

async function npmProject(folder, spec, options) {
  newProject(folder);
  await runNpm(["install", spec, ...QUIETLY], { cwd: folder, ...options });
}

async function pnpmProject(folder, spec, options) {
  newProject(folder);
  // pnpm builds a package from git only if the project allows that very commit.
  const allowed = `surefoot@${spec}#${ask("git", ["rev-parse", "HEAD"])}`;
  writeFileSync(join(folder, "pnpm-workspace.yaml"), `allowBuilds:\n  ${JSON.stringify(allowed)}: true\n`);
  await runNpm(["exec", "--yes", "--package=pnpm", ...QUIETLY, "--", "pnpm", "add", spec], { cwd: folder, ...options });
}

/** The package is built in a clone. Sharing the target folder saves compiling every dependency again. */
async function walkFromGit(folder, project) {
  await project(folder, `git+${REPOSITORY}`, { env: { ...process.env, CARGO_TARGET_DIR: TARGET_DIR } });
  await run(process.execPath, ["node.js"], { cwd: folder });
}

/** A new project in `folder` with dist/lib, as it is now, installed from `npm pack`. */
export async function installPacked(folder) {
  // Without the scripts: `prepack` would build dist/lib again.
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
  async "the package, under each bundler"(folder) {
    // These import npm's packages, which may have been installed only since this program began.
    const { BUNDLER_PACKAGES } = await import("./bundlers.mjs");
    const { playBundledGames } = await import("./bundled-games.mjs");
    await needBrowser();
    await buildAllWasm(QUICK);
    await packLibrary();
    await installPacked(folder);
    await runNpm(["install", ...BUNDLER_PACKAGES, ...QUIETLY], { cwd: folder });
    await playBundledGames(folder);
  },
  async "the crate, from cargo package"(folder) {
    await run("cargo", ["package", "--package", "surefoot", "--no-verify", "--allow-dirty"]);
    const version = ask("cargo", ["pkgid", "--package", "surefoot"]).match(/[\d.]+$/)[0];
    await run("tar", ["-xzf", join(TARGET_DIR, `package/surefoot-${version}.crate`), "-C", folder]);
    mkdirSync(join(folder, "game"));
    await walkWithCargo(join(folder, "game"), ["--path", join(folder, `surefoot-${version}`)]);
  },
  "the crate, from a git URL": (folder) => walkWithCargo(folder, ["--git", REPOSITORY]),
  "bevy_surefoot, from a git URL": installBevy,
  "the package, from a git URL with npm": (folder) => walkFromGit(folder, npmProject),
  "the package, from a git URL with pnpm": (folder) => walkFromGit(folder, pnpmProject),
};

/** Makes the installs whose names hold SUREFOOT_INSTALL, or all. One that fails does not stop the rest. */
export async function checkInstalls() {
  const names = Object.keys(INSTALLS).filter((name) => name.includes(process.env.SUREFOOT_INSTALL ?? ""));
  if (names.length === 0) throw new Stop(`SUREFOOT_INSTALL is in none of: ${Object.keys(INSTALLS).join("; ")}`);
  const failures = [];
  for (const name of names) {
    say(`installing ${name}`);
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "surefoot-")));
    await INSTALLS[name](folder).catch((error) => failures.push(`${name}: ${error.message}`));
    rmSync(folder, { recursive: true, force: true });
  }
  if (failures.length > 0) throw new Stop(failures.join("\n"));
}
