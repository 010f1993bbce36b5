// npm run build [lib] [site] [core]: writes dist/lib/ and dist/site/, or the parts that are named.

import { PARTS } from "./lib/parts.mjs";
import { setUp } from "./lib/setup.mjs";
import { choose, main } from "./lib/shell.mjs";

await main(async (args) => {
  const names = choose(args, PARTS, ["lib", "site"]);
  await setUp();
  for (const name of names) await PARTS[name]();
});
