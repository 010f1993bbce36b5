// What the manifests offer: the crate's features, and the npm package's exports and scripts.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ask, ROOT } from "../lib/shell.mjs";

/** The part of a version requirement that changes with each incompatible release: "0.33" of "^0.33.2". */
const series = (requirement) => requirement.match(/(0\.)*\d+/)[0];

export function packageReport() {
  const { packages } = JSON.parse(ask("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const { features, dependencies } = packages.find(({ name }) => name === "surefoot");
  const { exports, scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const implied = (feature) => features[feature].filter((other) => Object.hasOwn(features, other));
  const lines = [
    ...Object.keys(features).flatMap((name) => [
      `cargo feature ${name}`,
      ...implied(name).map((other) => `cargo feature ${name} turns on ${other}`),
    ]),
    // Its types are in the crate's signatures.
    `cargo re-export glam ${series(dependencies.find(({ name }) => name === "glam").req)}`,
    ...Object.keys(exports).map((name) => `npm export ${name}`),
    ...Object.keys(scripts).map((name) => `npm script ${name}`),
  ];
  return [...lines.sort(), ""].join("\n");
}

/** One sentence for each break between two reports. */
export function packageBreaks(releasedReport, currentReport) {
  const kept = new Set(currentReport.split("\n"));
  const lost = releasedReport.split("\n").filter((line) => !kept.has(line));
  return lost.map((line) => `\`${line}\` is gone`);
}
