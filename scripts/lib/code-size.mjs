// Makes the simulation's wasm small without making its step slow. `opt-level = "s"` would cost 30% of the speed.

import { readFileSync, writeFileSync } from "node:fs";
import { run, which } from "./shell.mjs";

const llvm = (option) => ["-C", `llvm-args=-${option}`];

/** Less inlining, unrolling and duplicating of loops. The step's speed does not change measurably. */
export const MODEST_GROWTH = [
  "inline-threshold=50",
  "unroll-threshold=100",
  "enable-nontrivial-unswitch=false",
].flatMap(llvm);

/** Code that runs on loading, not in a step. In a symbol, `::` is a name's length or two dots. */
const COLD = new RegExp(
  [
    "serde|base64|transformation",
    "footing::(rig|mannequin)|geometry::solids",
    "scenario::(format|stage|shapes|generators|limits|spawn|report|inspect|recording)",
    "bindings::(simulation|footing::rig)|^(simulation|rawrig|rawshape)_",
  ]
    .join("|")
    .replaceAll("::", "(\\d+|\\.\\.)"),
);

/**
 * The flags that make LLVM compile the cold functions for size, as Rust's unstable `#[optimize(size)]` would.
 * LLVM takes them by symbol, so a first, unoptimised pass of `cargo` lists the symbols.
 */
export async function coldFunctionFlags(cargo, stem) {
  // That pass links nothing. Where there is no `true` to stand in for the linker, the file is a little larger.
  if (!which("true")) return [];
  const listing = [`--emit=llvm-ir=${stem}.ll`, "-Awarnings", "-Cno-prepopulate-passes", "-Clto=off", "-Clinker=true"];
  await run("cargo", [...cargo, "--quiet", "--", ...listing]);
  const defined = readFileSync(`${stem}.ll`, "utf8").matchAll(/^define [^@]*@"?([^("]+)/gm);
  const cold = Array.from(defined, ([, symbol]) => symbol).filter((symbol) => COLD.test(symbol));
  writeFileSync(`${stem}.csv`, cold.map((symbol) => `${symbol},minsize\n${symbol},optsize\n`).join(""));
  return llvm(`forceattrs-csv-path=${stem}.csv`);
}
