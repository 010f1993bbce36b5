// npm test [STAGE...]: runs every check, or the stages that are named. A failing stage does not stop the rest.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkGenerated } from "./generate/files.mjs";
import { checkBevy } from "./lib/bevy.mjs";
import { WEBGL_FLAGS } from "./lib/browser.mjs";
import { checkInstalls } from "./lib/install.mjs";
import { packLibrary } from "./lib/parts.mjs";
import { needBrowser, needLinters, setUp } from "./lib/setup.mjs";
import { choose, main, run, runPackage, Stop, say, which } from "./lib/shell.mjs";
import { needWasmPack } from "./lib/tools.mjs";
import { buildAllWasm, NATIVE_FEATURES, QUICK, SHIPPED, TARGET_DIR, WASM_TARGET } from "./lib/wasm.mjs";

const NATIVE = ["--workspace", ...NATIVE_FEATURES];
/** The scripts' own Rust programs, each a workspace of its own. */
const PROGRAMS = ["scripts/bindgen", "scripts/generate/rust-api"].map((folder) => [
  "--manifest-path",
  `${folder}/Cargo.toml`,
]);
/** The benchmark beside other controllers. No stage builds it, as that would add minutes. */
const PEERS = ["--manifest-path", "crate/peers/Cargo.toml"];
const FOR_WASM = ["--target", WASM_TARGET];

/** Between them these compile every line. The fourth shows dead code in what a game gets by default. */
const CLIPPY = [
  [...NATIVE, "--all-targets"],
  [...FOR_WASM, "--workspace", "--features", "bindings,scenario,surefoot-render/webgpu,surefoot-render/webgl"],
  [...FOR_WASM, "--features", "bindings"],
  [...FOR_WASM, "--lib", "--tests"],
  ...PROGRAMS.map((program) => [...program, "--target-dir", TARGET_DIR]),
];

/** Work that is begun by the first call, and that later calls wait for. */
function once(work) {
  let begun;
  return () => (begun ??= work());
}

const installWasmPack = once(needWasmPack);

async function wasmPackTest() {
  await installWasmPack();
  const webdriver = join(TARGET_DIR, "webdriver.json");
  // The native half writes the record that the wasm half is compiled with.
  await run("cargo", ["test", ...NATIVE, "--test", "parity"]);
  writeFileSync(
    webdriver,
    JSON.stringify({ "goog:chromeOptions": { binary: await needBrowser(), args: WEBGL_FLAGS } }),
  );
  const env = {
    ...process.env,
    SUREFOOT_NATIVE_RECORD: join(TARGET_DIR, "tmp/parity.bin"),
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: webdriver,
  };
  const node = ["--node", "--mode", "no-install"];
  // Without a driver on PATH, wasm-pack downloads one.
  const driver = which("chromedriver");
  const browser = ["--headless", "--chrome", ...(driver ? ["--chromedriver", driver, "--mode", "no-install"] : [])];
  // wasm-pack names its runner in a variable that cargo splits at spaces, which a home folder's path may have.
  const runner = ["--config", `target.${WASM_TARGET}.runner=${JSON.stringify([which("wasm-bindgen-test-runner")])}`];
  await run("wasm-pack", ["test", ...node, "crate", ...runner], { env });
  await run("wasm-pack", ["test", ...browser, "crate", ...runner], { env });
  await run("wasm-pack", ["test", ...node, "crate/checks", ...runner], { env });
  await run("wasm-pack", ["test", ...browser, "crate/checks", ...runner], {
    env: { ...env, WASM_BINDGEN_USE_BROWSER: "1" },
  });
}

/**
 * The core is tested as it ships, since its size has a budget. Linking and shrinking the other five would add minutes,
 * so they are tested as they ship only after `npm run build`.
 */
const buildForTests = once(async () => {
  await buildAllWasm(SHIPPED, ["core"]);
  await buildAllWasm(QUICK);
});

/** The stages that wait for those builds. */
const ON_WASM = ["types", "unit", "e2e"];

const STAGES = {
  async format() {
    await needLinters();
    await run("cargo", ["fmt", "--all", "--check"]);
    for (const program of [...PROGRAMS, PEERS]) await run("cargo", ["fmt", ...program, "--check"]);
    await runPackage("biome", ["ci", "--error-on-warnings"]);
  },
  async clippy() {
    await needLinters();
    for (const build of CLIPPY) await run("cargo", ["clippy", ...build, "--", "--deny", "warnings"]);
  },
  async cargo() {
    await run("cargo", ["test", ...NATIVE, "--no-fail-fast"]);
    await run(join(TARGET_DIR, "debug/examples/rollback_server"), []);
  },
  bevy: checkBevy,
  wasm: wasmPackTest,
  async types() {
    await buildForTests();
    await runPackage("tsc", []);
  },
  generated: checkGenerated,
  async unit() {
    await buildForTests();
    await packLibrary();
    await runPackage("vitest", ["run"]);
  },
  async e2e() {
    await needBrowser();
    await buildForTests();
    await packLibrary();
    await runPackage("playwright", ["test"]);
  },
  install: checkInstalls,
};

async function outcome(name) {
  say(`stage ${name}`);
  const start = Date.now();
  const failure = await STAGES[name]().catch((error) => (error instanceof Stop ? error.message : error.stack));
  return { name, failure, seconds: Math.round((Date.now() - start) / 1000) };
}

await main(async (args) => {
  // `install` builds everything afresh, several times, so it runs only when named.
  const names = choose(
    args,
    STAGES,
    Object.keys(STAGES).filter((name) => name !== "install"),
  );
  await setUp();
  // Much of a build uses one core, so these go on beside the Rust stages. The stages that wait report a failure.
  if (names.some((name) => ON_WASM.includes(name))) {
    // wasm-pack's own wasm-bindgen spares them building another.
    const ready = names.includes("wasm") ? installWasmPack() : Promise.resolve();
    ready.then(buildForTests).catch(() => {});
  }
  const outcomes = [];
  for (const name of names) outcomes.push(await outcome(name));
  for (const { name, failure, seconds } of outcomes) {
    say(`${name.padEnd(10)}${String(seconds).padStart(4)} s  ${failure ?? "passed"}`);
  }
  const failed = outcomes.filter(({ failure }) => failure).map(({ name }) => name);
  if (failed.length > 0) throw new Stop(`to run what failed again: npm test ${failed.join(" ")}`);
});
