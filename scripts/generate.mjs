// node scripts/generate.mjs [settings] [rust] [typescript]: rewrites the generated files that are checked in.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GENERATED } from "./generate/files.mjs";
import { setUp } from "./lib/setup.mjs";
import { choose, main, ROOT, say } from "./lib/shell.mjs";

await main(async (args) => {
  const names = choose(args, GENERATED, Object.keys(GENERATED));
  await setUp();
  for (const { path, make } of names.map((name) => GENERATED[name])) {
    mkdirSync(dirname(join(ROOT, path)), { recursive: true });
    writeFileSync(join(ROOT, path), await make());
    say(`wrote ${path}`);
  }
});
