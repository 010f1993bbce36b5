// Loads and walks a level of a million triangles, and one of a tenth of that, each in a fresh process.
// Needs dist/lib: `npm run build`.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hills, toGlb, toObj } from "./hills.mjs";

const SIZES = [100_000, 1_000_000];
const RUNS = 5;
const STEPS = 600;
const MAX_RATIO = 12;

/** CPU milliseconds of each stage, and the megabytes by which the process grew at its peak. */
async function measure(path, warmUp) {
  const { init, World } = await import("../../dist/lib/index.js");
  const { parseLevel } = await import("../../dist/lib/import.js");
  await init();
  await parseLevel(readFileSync(warmUp));
  const before = process.memoryUsage.rss();
  let mark = process.cpuUsage();
  const lap = () => {
    const { user, system } = process.cpuUsage(mark);
    mark = process.cpuUsage();
    return (user + system) / 1000;
  };

  const { positions, indices } = await parseLevel(readFileSync(path));
  const parse = lap();
  const world = new World();
  world.addCollider({ shape: { type: "mesh", positions, indices } });
  const hero = world.addCharacter({ position: [0, 0.2, 0] });
  world.step(1 / 60);
  const build = lap();
  hero.setInput({ move: [0.6, 0.8] });
  for (let step = 0; step < STEPS; step++) world.step(1 / 60);
  const walk = lap();
  if (!hero.grounded || Math.hypot(...hero.position) < 30) throw new Error(`The walk ended at ${hero.position}.`);
  const memory = (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
  return { parse, build, walk, total: parse + build + walk, memory };
}

function medianOfRuns(path, warmUp) {
  const run = () => JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--one", path, warmUp]));
  const runs = Array.from({ length: RUNS }, run);
  const median = (key) => runs.map((result) => result[key]).sort((a, b) => a - b)[RUNS >> 1];
  return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(key)]));
}

async function compare(folder) {
  const rows = {};
  const rounded = (result) => Object.fromEntries(Object.entries(result).map(([key, x]) => [key, Number(x.toFixed(1))]));
  for (const [format, write] of Object.entries({ obj: toObj, glb: toGlb })) {
    const [path, warmUp] = [join(folder, `level.${format}`), join(folder, `tiny.${format}`)];
    writeFileSync(warmUp, await write(hills(2)));
    const results = [];
    for (const size of SIZES) {
      writeFileSync(path, await write(hills(size)));
      results.push(medianOfRuns(path, warmUp));
      rows[`${format} ${size.toLocaleString("en-US")}`] = rounded(results.at(-1));
    }
    const [small, large] = results;
    rows[`${format} ratio`] = rounded({ total: large.total / small.total, memory: large.memory / small.memory });
  }
  console.log(`CPU ms and peak MB, median of ${RUNS} runs. The target is ratios of at most ${MAX_RATIO}.`);
  console.table(rows);
}

if (process.argv[2] === "--one") console.log(JSON.stringify(await measure(process.argv[3], process.argv[4])));
else {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-level-"));
  await compare(folder).finally(() => rmSync(folder, { recursive: true }));
}
