import { expect, test } from "vitest";
import { checkNode } from "../../../scripts/lib/setup.mjs";
import { bindgenVersion } from "../../../scripts/lib/tools.mjs";

test("set-up takes only the releases of Node that Vite runs on", () => {
  for (const version of ["20.19.0", "22.12.0", "24.0.0"]) expect(() => checkNode(version)).not.toThrow();
  for (const version of ["18.20.8", "20.18.3", "21.7.3", "22.11.0"]) {
    expect(() => checkNode(version)).toThrow(`is needed, and this is ${version}`);
  }
});

test("the program that writes the JavaScript glue is of the same version as the wasm-bindgen crate", () => {
  expect(bindgenVersion("scripts/bindgen/Cargo.lock")).toBe(bindgenVersion("Cargo.lock"));
});
