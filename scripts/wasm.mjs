// node scripts/wasm.mjs [NAME...] [--release]: builds the named wasm files, or all of them, into web/wasm/.
// They are quick builds, but --release builds them as they ship. --profile leaves out wasm-opt, which keeps the functions' names.

import { setUp } from "./lib/setup.mjs";
import { main } from "./lib/shell.mjs";
import { buildAllWasm, QUICK, RELEASE, SHIPPED } from "./lib/wasm.mjs";

const LEVELS = { "--release": SHIPPED, "--profile": RELEASE };

await main(async (args) => {
  const names = args.filter((arg) => !(arg in LEVELS));
  await setUp();
  await buildAllWasm(LEVELS[args.find((arg) => arg in LEVELS)] ?? QUICK, names.length > 0 ? names : undefined);
});
