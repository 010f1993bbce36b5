// node scripts/generate.mjs [settings] [rust] [typescript] [package]: rewrites the generated files that are checked in,
// and fails if one of them shows a break of the released API.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkRelease, GENERATED } from "./generate/files.mjs";
import { setUp } from "./lib/setup.mjs";
import { choose, main, ROOT, say } from "./lib/shell.mjs";

await main(async (args) => {
  const names = choose(args, GENERATED, Object.keys(GENERATED));
  await setUp();
  const made = {};
  for (const name of names) {
    const { path, make } = GENERATED[name];
    made[name] = await make();
    if (made[name] === undefined) continue;
    mkdirSync(dirname(join(ROOT, path)), { recursive: true });
    writeFileSync(join(ROOT, path), made[name]);
    say(`wrote ${path}`);
  }
  await checkRelease(made);
});
