// Each bundler as a game runs it. Given a project and a script in it, each starts a server whose page runs that script.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sirv from "sirv";
import { Stop } from "./shell.mjs";

/** What a project must have installed: the latest release of each line. */
export const BUNDLER_PACKAGES = ["vite7@npm:vite@7", "vite8@npm:vite@8", "webpack@5", "esbuild"];

const ANY_PORT = { host: "127.0.0.1", port: 0 };

function load(project, name) {
  // Vite sets this unless it is set, so a dev server would make the next build a development one.
  delete process.env.NODE_ENV;
  return import(pathToFileURL(createRequire(join(project, "package.json")).resolve(name)));
}

function writePage(folder, attributes, head = "") {
  mkdirSync(folder, { recursive: true });
  const page = `<!doctype html><link rel="icon" href="data:,">${head}<body><script ${attributes}></script>`;
  writeFileSync(join(folder, "index.html"), page);
}

async function serve(folder) {
  const server = createServer(sirv(folder, { dev: true }));
  await new Promise((resolve) => server.listen(ANY_PORT, resolve));
  return { address: `http://${ANY_PORT.host}:${server.address().port}/`, close: () => server.close() };
}

export function viteDev(version, config) {
  return async ({ project, script }) => {
    writePage(project, `type="module" src="${script}"`);
    const vite = await load(project, `vite${version}`);
    // The other pages of the project are no part of this game, and the last game's cache must not serve.
    const optimizeDeps = { entries: "index.html", force: true, ...config?.optimizeDeps };
    const server = await vite.createServer({ root: project, logLevel: "warn", server: ANY_PORT, optimizeDeps });
    await server.listen();
    return { address: server.resolvedUrls.local[0], close: () => server.close() };
  };
}

export function viteBuild(version) {
  return async ({ project, script, out }) => {
    writePage(project, `type="module" src="${script}"`);
    const vite = await load(project, `vite${version}`);
    await vite.build({ root: project, logLevel: "warn", build: { outDir: out } });
    return serve(out);
  };
}

export async function webpack({ project, script, out }) {
  const { default: compile } = await load(project, "webpack");
  const options = { mode: "production", context: project, entry: script, output: { path: out } };
  const stats = await new Promise((resolve, reject) =>
    compile(options, (error, stats) => (error ? reject(error) : resolve(stats))),
  );
  if (stats.hasErrors()) throw new Stop(stats.toString("errors-only"));
  writePage(out, 'src="main.js"');
  return serve(out);
}

/** With `copy`, the game serves the core's wasm file itself. */
export function esbuild({ copy, ...options } = {}) {
  return async ({ project, script, out }) => {
    const { build } = await load(project, "esbuild");
    await build({ absWorkingDir: project, entryPoints: { main: script }, bundle: true, outdir: out, ...options });
    if (copy) copyFileSync(join(project, "node_modules/surefoot/dist/lib/surefoot.wasm"), join(out, "surefoot.wasm"));
    writePage(out, `${options.format === "esm" ? 'type="module" ' : ""}src="main.js"`);
    return serve(out);
  };
}

/** The browser loads the element from the package's own folder. */
export function noBundler({ project, script }) {
  const imports = { "surefoot/element": "./node_modules/surefoot/dist/lib/element.js" };
  writePage(
    project,
    `type="module" src="${script}"`,
    `<script type="importmap">${JSON.stringify({ imports })}</script>`,
  );
  return serve(project);
}
