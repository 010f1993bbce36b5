// What the playground costs a visitor: bytes before the first playable frame, the wait after a scrub, and memory.
// Run `npm run build` first, then `node web/bench/page.mjs [weight] [timeline]`.

import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "../../scripts/lib/browser.mjs";

const WEIGHT_LIMIT = 600_000;
const SCRUB_LIMIT = 100;

/** Opens the site, paused, with every wasm memory kept in sight. */
async function open(browser, address, onResponse) {
  const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
  if (onResponse) page.on("response", onResponse);
  await page.addInitScript(() => {
    window.memories = [];
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = async (...rest) => {
      const made = await instantiateStreaming(...rest);
      memories.push(made.instance.exports.memory);
      return made;
    };
  });
  await page.goto(address);
  const element = page.locator("surefoot-playground");
  await element.evaluate(async (playground) => {
    playground.pause();
    await playground.ready;
  });
  return { page, element };
}

async function weight(browser, site) {
  let met = true;
  for (const backend of ["webgpu", "webgl"]) {
    const bodies = [];
    const { page, element } = await open(browser, `${site}#scenario=gravity-flip&backend=${backend}`, (response) =>
      bodies.push(response.body().then((body) => [response.url().slice(site.length), gzipSync(body).length])),
    );
    await page.keyboard.down("KeyW");
    const used = await element.evaluate((playground) => playground.step(10) ?? playground.state.backend);
    const files = (await Promise.all(bodies)).sort((a, b) => b[1] - a[1]);
    const total = files.reduce((sum, [, bytes]) => sum + bytes, 0);
    console.log(`First playable frame on ${used}: ${(total / 1000).toFixed(0)} KB gzipped, in ${files.length} files`);
    for (const [name, bytes] of files)
      console.log(`${(bytes / 1000).toFixed(1).padStart(8)} KB  ${name || "index.html"}`);
    if (backend === "webgpu") met = used === backend && total <= WEIGHT_LIMIT;
    await page.close();
  }
  return met;
}

/** Plays in the page, changing keys three times a second, and gives the megabytes of wasm memory afterwards. */
function playFor(playground, minutes) {
  const keys = ["KeyW", "KeyA", "KeyS", "KeyD", "Space", "ShiftLeft"];
  window.seed ??= 1;
  for (let change = 0; change < minutes * 180; change++) {
    window.seed = (window.seed * 48271) % 2147483647;
    const type = window.seed % 2 ? "keydown" : "keyup";
    window.dispatchEvent(new KeyboardEvent(type, { code: keys[(window.seed >> 4) % keys.length] }));
    playground.step(20);
  }
  window.dispatchEvent(new Event("blur"));
  return memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0) / 1e6;
}

/** Milliseconds from each move of the slider until the state is at its tick. */
async function scrub(playground) {
  const slider = playground.shadowRoot.querySelector("[aria-label=Timeline]");
  const waits = [];
  for (let move = 1; move <= 100; move++) {
    const tick = Math.floor(((move * 0.618034) % 1) * Number(slider.max));
    const start = performance.now();
    slider.value = tick;
    slider.dispatchEvent(new Event("input"));
    while (playground.state.tick !== tick) await new Promise(requestAnimationFrame);
    waits.push(performance.now() - start);
  }
  slider.value = slider.max;
  slider.dispatchEvent(new Event("input"));
  return waits.sort((a, b) => a - b);
}

async function timeline(browser, site) {
  let met = true;
  for (const name of ["gravity-flip", "obstacle-course", "crates"]) {
    const { page, element } = await open(browser, `${site}#scenario=${name}`);
    if ((await element.evaluate(({ state }) => state.scenario)) !== name) throw new Error(`${name} did not open.`);
    const memory = [await element.evaluate(playFor, 10)];
    const waits = await element.evaluate(scrub);
    for (const minutes of [20, 30]) memory.push(await element.evaluate(playFor, minutes));
    console.log(
      `${name}: a scrub in 10 minutes takes ${waits[50].toFixed(1)} ms in the median and ${waits[99].toFixed(1)} at worst;`,
      `wasm memory after 10, 30 and 60 minutes is ${memory.map((size) => size.toFixed(1)).join(", ")} MB`,
    );
    met &&= waits[99] <= SCRUB_LIMIT;
    await page.close();
  }
  return met;
}

const MEASURES = { weight, timeline };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
const server = await preview({ logLevel: "warn" });
const browser = await chromium.launch(launchOptions());
try {
  for (const name of names) {
    if (!MEASURES[name]) throw new Error(`There is no measure "${name}". Choose from ${Object.keys(MEASURES)}.`);
    if (await MEASURES[name](browser, server.resolvedUrls.local[0])) continue;
    console.log(`The target for ${name} is missed.`);
    process.exitCode = 1;
  }
} finally {
  await browser.close();
  await server.close();
}
