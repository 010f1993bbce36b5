// The longest task on a page's main thread while a large level is built, by the library and by the playground.
// Run `npm run build` first, then `node web/bench/longest-block.mjs [TRIANGLES]`.

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions, skipDrawCalls } from "../../scripts/lib/browser.mjs";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { hills, toGlb } from "./hills.mjs";

const RUNS = 5;

const level = hills(Number(process.argv[2] ?? 1_000_000));
const FILES = { ...level, "hills.glb": await toGlb(level) };

/** In the page. A game builds the level with one of the two calls, and takes a first step on it. */
async function prepareGame(call) {
  const { init, World } = await import("./lib/index.js");
  const read = async (name) => (await fetch(`files/${name}`)).arrayBuffer();
  const [positions, indices] = [new Float32Array(await read("positions")), new Uint32Array(await read("indices"))];
  await init();
  window.load = async () => {
    const world = new World();
    world.addCollider({ shape: await world[call]({ type: "mesh", positions, indices }) });
    const hero = world.addCharacter({ position: [0, 0.01, 0] });
    for (let step = 0; step < 10; step++) world.step(1 / 60);
    return hero.grounded;
  };
}

/** In the page. A file is dropped, and the level is drawn and saved. */
async function prepareDrop() {
  const playground = document.querySelector("surefoot-playground");
  await playground.ready;
  const file = new File([await (await fetch("files/hills.glb")).blob()], "hills.glb");
  window.load = async () => {
    await playground.loadFiles([file]);
    while (!location.hash.startsWith("#project=")) await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
    return playground.state.scenario === "hills.glb" && playground.state.character.grounded;
  };
}

const CASES = {
  createShape: ["empty", prepareGame],
  createShapeAsync: ["empty", prepareGame],
  "a drop in the playground": ["#scenario=gravity-flip", prepareDrop],
};

/** The tasks of the page's thread, in milliseconds of its own CPU time, which other programs do not lengthen. */
function tasksIn({ traceEvents }) {
  const threads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const isOnPage = ({ pid, tid }) => threads.some((thread) => thread.pid === pid && thread.tid === tid);
  const tasks = traceEvents.filter((event) => event.name === "ThreadControllerImpl::RunTask" && isOnPage(event));
  return tasks.map(({ tdur = 0 }) => tdur / 1000);
}

async function measure(browser, site, name) {
  const [path, prepare] = CASES[name];
  const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
  await page.addInitScript(skipDrawCalls);
  const last = (route) => route.request().url().split("/").at(-1);
  await page.route(`${site}empty`, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route(`${site}files/*`, (route) => {
    const { buffer, byteOffset, byteLength } = FILES[last(route)];
    return route.fulfill({ body: Buffer.from(buffer, byteOffset, byteLength) });
  });
  await page.route(`${site}lib/**`, (route) =>
    route.fulfill({ path: join(ROOT, "dist", route.request().url().slice(site.length)) }),
  );
  await page.goto(site + path);
  await page.evaluate(prepare, name);
  await browser.startTracing(page, { categories: ["toplevel"] });
  const stands = await page.evaluate(() => new Promise((resolve) => setTimeout(() => resolve(window.load()))));
  const tasks = tasksIn(JSON.parse(await browser.stopTracing()));
  await page.close();
  if (!stands) throw new Error(`After ${name}, the character does not stand on the level.`);
  return { longest: tasks.reduce((a, b) => Math.max(a, b)), total: tasks.reduce((a, b) => a + b) };
}

const server = await preview({ logLevel: "warn" });
const browser = await chromium.launch(launchOptions());
try {
  console.log(`${(level.indices.length / 3).toLocaleString("en-US")} triangles. CPU ms, the median of ${RUNS} runs:`);
  for (const name of Object.keys(CASES)) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push(await measure(browser, server.resolvedUrls.local[0], name));
    const median = (key) => runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1];
    console.log(`${name}: the longest task ${median("longest").toFixed(0)}, all tasks ${median("total").toFixed(0)}`);
  }
} finally {
  await browser.close();
  await server.close();
}
