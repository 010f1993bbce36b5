// Running other programs from the scripts, and failing with one clear message.

import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The repository's root. */
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A failure whose message says all there is to say, so no stack is printed. */
export class Stop extends Error {}

export function say(message) {
  console.error(`surefoot: ${message}`);
}

/** Runs a program in the root with its output shown, and throws unless it succeeds. No shell reads the arguments. */
export function run(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: ROOT, stdio: "inherit", ...options });
    child.on("error", (error) => reject(new Stop(`${program} could not be started: ${error.message}`)));
    child.on("exit", (code) => (code === 0 ? resolve() : reject(new Stop(`failed: ${program} ${args.join(" ")}`))));
  });
}

/** Whether a step of installing worked. Its own output has said why not. */
export const worked = (step) =>
  step.then(
    () => true,
    () => false,
  );

/** On Windows `npm` is a batch file, which only a shell can start, so Node runs the script behind it. */
export function runNpm(args, options) {
  if (process.platform !== "win32") return run("npm", args, options);
  return run(process.execPath, [join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js"), ...args], options);
}

/** Runs a command that an npm package provides, such as `vite`. */
export function runPackage(command, args, options) {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  const [folder, { bin }] = Object.entries(packages).find(([, { bin }]) => bin?.[command]);
  return run(process.execPath, [join(ROOT, folder, bin[command]), ...args], options);
}

/** What a program prints, or `undefined` if it is missing or fails. */
export function ask(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28, ...options });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/** The full path of the first of these programs that is on PATH. */
export function which(...names) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(isProgram);
}

export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The names given on the command line, each a key of `table`, or `defaults` when there are none. */
export function choose(args, table, defaults) {
  const unknown = args.find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined) throw new Stop(`"${unknown}" is not one of: ${Object.keys(table).join(", ")}`);
  return args.length > 0 ? args : defaults;
}

/** Runs a script's body, turning a `Stop` into its message and a failing exit code. */
export async function main(body) {
  try {
    await body(process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
