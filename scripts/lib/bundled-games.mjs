// Plays the games in web/tests/consumer/bundled under each bundler, in Chromium.

import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions, WEBGL_FLAGS } from "./browser.mjs";
import { esbuild, noBundler, viteBuild, viteDev, webpack } from "./bundlers.mjs";
import { Stop, say } from "./shell.mjs";

const LIBRARY = { core: /^climbed 2 m$/, dynamics: /^climbed 2 m, read 3 corners$/ };
const EVERYTHING = { ...LIBRARY, element: /^stands$/ };

/** A bundler, and what each game must come to under it: its result, or an error that says how to mend it. */
const CASES = {
  "Vite 7, dev": [viteDev(7), { ...LIBRARY, element: /optimizeDeps: \{ exclude: \["surefoot"\] \}/ }],
  "Vite 7, dev, as that error says": [viteDev(7, { optimizeDeps: { exclude: ["surefoot"] } }), EVERYTHING],
  "Vite 7, build": [viteBuild(7), EVERYTHING],
  "Vite 8, dev": [viteDev(8), EVERYTHING],
  "Vite 8, build": [viteBuild(8), EVERYTHING],
  "webpack 5": [webpack, EVERYTHING],
  esbuild: [esbuild(), { ...LIBRARY, element: /<script type="module"/ }],
  "esbuild, split": [esbuild({ format: "esm", splitting: true }), { ...LIBRARY, element: /<script type="module"/ }],
  "no bundler, as that error says": [noBundler, { element: EVERYTHING.element }],
  "esbuild, for production": [esbuild({ conditions: ["production"] }), { core: /await init\("\/surefoot.wasm"\)/ }],
  "esbuild, as that error says": [esbuild({ conditions: ["production"], copy: true }), { "copied-file": LIBRARY.core }],
  "esbuild, with a loader": [
    esbuild({ conditions: ["production", "module"], loader: { ".wasm": "file" }, publicPath: "/" }),
    { "imported-file": LIBRARY.core },
  ],
};

/** A build of the core may hold this much beside one copy of the wasm: bytes, gzipped. A second copy is far more. */
const SCRIPT_ALLOWANCE = 60_000;

const gzipped = (file) => gzipSync(readFileSync(file), { level: 9 }).length;

function sizeOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  return files.reduce((sum, name) => sum + gzipped(join(folder, name)), 0);
}

async function outcomeOf(browser, { address, close }) {
  const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
  const crashed = new Promise((resolve) => page.on("pageerror", resolve));
  try {
    await page.goto(address);
    const played = page.waitForFunction("globalThis.outcome?.catch(String)", undefined, { timeout: 120_000 });
    return String(await Promise.race([played.then((result) => result.jsonValue()), crashed]));
  } finally {
    await page.close();
    await close();
  }
}

/** `project` has the package and the bundlers installed. */
export async function playBundledGames(project) {
  const out = join(project, "out");
  const limit = gzipped(join(project, "node_modules/surefoot/dist/lib/surefoot.wasm")) + SCRIPT_ALLOWANCE;
  const browser = await chromium.launch(launchOptions(WEBGL_FLAGS));
  const failures = [];
  try {
    for (const [name, [bundler, games]] of Object.entries(CASES)) {
      for (const [game, expected] of Object.entries(games)) {
        rmSync(out, { recursive: true, force: true });
        const outcome = await outcomeOf(browser, await bundler({ project, script: `./bundled/${game}.js`, out }));
        const size = expected === LIBRARY.core && existsSync(out) ? sizeOf(out) : undefined;
        say(`${name}: ${game}: ${outcome}${size ? ` (${Math.round(size / 1000)} KB gzipped)` : ""}`);
        if (!expected.test(outcome)) failures.push(`${game} under ${name} did not come to ${expected}`);
        if (size > limit) failures.push(`${game} under ${name} is over ${limit} bytes`);
      }
    }
  } finally {
    await browser.close();
  }
  if (failures.length > 0) throw new Stop(failures.join("; "));
}
