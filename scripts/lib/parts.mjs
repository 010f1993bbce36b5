// The things that `npm run build` can make.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { bundleEmbedded } from "./embedded.mjs";
import { bundleLibrary, declareLibrary } from "./library.mjs";
import { ask, ROOT, runPackage, say } from "./shell.mjs";
import { buildAllWasm, SHIPPED, WASM_TARGET } from "./wasm.mjs";

/** Vite lists the licences of the npm packages that it bundles. This adds the crates that are in the wasm files. */
function creditCrates(folder) {
  const linked = ["--target", WASM_TARGET, "--edges", "normal,no-proc-macro", "--all-features"];
  const crates = ["--package", "surefoot", "--package", "surefoot-render"];
  const tree = ask("cargo", [
    "tree",
    ...crates,
    ...linked,
    "--prefix",
    "none",
    "--no-dedupe",
    "--format=- {p}: {l}, {r}",
  ]);
  const lines = [...new Set(tree.split("\n"))].filter((line) => /^- (?!surefoot)/.test(line)).sort();
  appendFileSync(join(ROOT, folder, "third-party.md"), `\n## Rust crates in the wasm files\n\n${lines.join("\n")}\n`);
}

/** Writes dist/lib/ from the wasm builds as they are. */
export async function packLibrary() {
  await bundleLibrary();
  await bundleEmbedded();
  await declareLibrary();
  creditCrates("dist/lib");
}

export const PARTS = {
  /** dist/lib/index.js alone, for a quick benchmark. */
  async core() {
    await buildAllWasm(SHIPPED, ["core"]);
    await bundleLibrary(["index"]);
  },
  async lib() {
    await buildAllWasm(SHIPPED);
    await packLibrary();
  },
  async site() {
    await buildAllWasm(SHIPPED);
    say("bundling dist/site");
    await runPackage("vite", ["build", "--logLevel", "warn"]);
    creditCrates("dist/site");
  },
};
