// node scripts/wasm.mjs [NAME...] [--release]: builds the named wasm files, or all of them, into web/wasm/.

import { main } from "./lib/shell.mjs";
import { BUILDS, buildWasm } from "./lib/wasm.mjs";

await main(async (args) => {
  const names = args.filter((arg) => arg !== "--release");
  const release = names.length < args.length;
  for (const name of names.length > 0 ? names : Object.keys(BUILDS)) await buildWasm(name, { release });
});
