// The crate's public items, one to a line and by their public paths, from rustdoc's JSON.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ask, run, Stop, say } from "../lib/shell.mjs";
import { NATIVE_FEATURES, TARGET_DIR } from "../lib/wasm.mjs";

/** The compiler implements these by itself, and the list varies with its release. `Send` and `Sync` are reported. */
const INCIDENTAL = /^impl(<.*>)? (!|(Freeze|(Unsafe)?Unpin|(Ref)?UnwindSafe|StructuralPartialEq|TrivialClone) for )/;

/** Builds the program in rust-api/, and returns its path. */
export async function needLister() {
  const manifest = ["--manifest-path", "scripts/generate/rust-api/Cargo.toml"];
  await run("cargo", ["build", "--quiet", "--locked", ...manifest, "--target-dir", TARGET_DIR]);
  return join(TARGET_DIR, "debug/rust-api");
}

/** Leaves out the modules of other crates, which are often private and change between their releases. */
function shorten(text) {
  return text.replace(/(?<![\w:])(?!surefoot::)([a-z]\w*)::(?:[a-z]\w*::)*(?=[A-Z])/g, (_, crate) =>
    ["core", "alloc", "std"].includes(crate) ? "" : `${crate}::`,
  );
}

/** The value that `as` gives a variant, where the enum can be cast and does not spell its values out. */
function discriminant(item, parent, index) {
  const variants = parent.inner.enum.variants.map((id) => index[id]);
  const isCounted = ({ attrs, inner: { variant } }) =>
    variant.kind === "plain" && !variant.discriminant && !attrs.includes("non_exhaustive");
  return variants.every(isCounted) ? ` = ${variants.indexOf(item)}` : "";
}

/** Adds what a program can depend on and `public-api` does not print. */
function complete(text, item, parent, index) {
  const { struct, variant, function: method, assoc_type, assoc_const } = item.inner;
  // To another crate, a private field and `#[non_exhaustive]` come to the same.
  const hasPrivateFields = struct?.kind.plain?.has_stripped_fields || struct?.kind.tuple?.includes(null);
  if (hasPrivateFields || (struct && item.attrs.includes("non_exhaustive"))) {
    return `${text.replace("#[non_exhaustive] ", "").replace(/\([_, ]+\)/, "")} { .. }`;
  }
  if (variant && parent?.inner.enum) return text + discriminant(item, parent, index);
  const hasDefault = method?.has_body || assoc_type?.type || assoc_const?.value;
  return parent?.inner.trait && !item.inner.impl && !hasDefault ? `${text} // required` : text;
}

/** The report for a file of rustdoc's JSON, or `undefined` if the lister cannot read its format. */
export function reportFromJson(lister, file) {
  const listing = ask(lister, ["list", file]);
  if (listing === undefined) return undefined;
  const { index } = JSON.parse(readFileSync(file, "utf8"));
  const selfTypes = new Map();
  const lines = listing.split("\n").flatMap((row) => {
    const [id, parentId, declaration] = row.split("\t");
    const [item, parent, text] = [index[id], index[parentId], shorten(declaration)];
    if (text.startsWith("impl ") && !item.inner.impl.trait) {
      selfTypes.set(id, text.slice("impl ".length));
      return [];
    }
    // That a type implements a trait says which methods it has.
    if (INCIDENTAL.test(text) || (parent?.inner.impl?.trait && item.inner.function)) return [];
    return complete(text.replace(/\bSelf\b/g, selfTypes.get(parentId) ?? "Self"), item, parent, index);
  });
  return [...new Set(lines), ""].join("\n");
}

/**
 * A warning from rustdoc fails it. A Rust too new for `public-api` gives no report, and a notice, so that the tests
 * still run for its users. In CI that is a failure too.
 */
export async function rustReport() {
  const lister = await needLister();
  const file = join(TARGET_DIR, "doc/surefoot.json");
  // While the HTML is there, cargo may take the documentation to be fresh.
  for (const old of [file, join(TARGET_DIR, "doc/surefoot")]) rmSync(old, { recursive: true, force: true });
  const cargo = ["rustdoc", "--quiet", "--lib", "--package", "surefoot", ...NATIVE_FEATURES];
  await run("cargo", [...cargo, "--", "--deny", "warnings"], { env: { ...process.env, RUSTDOC: lister } });
  const report = reportFromJson(lister, file);
  if (report !== undefined) return report;

  const reason =
    `the public-api crate cannot read the JSON of ${ask("rustdoc", ["--version"])}. ` +
    "Use Rust 1.95 or 1.96, or a newer public-api in scripts/generate/rust-api/Cargo.toml";
  if (process.env.CI) throw new Stop(reason);
  say(`skipping the Rust API report: ${reason}`);
}
