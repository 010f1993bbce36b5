/** Tuned settings as a small program for each of the two libraries. */

import type { Values } from "../project/tuning.ts";

export interface Tuned {
  /** Those that differ from the library's defaults. */
  settings: Values;
  /** Of gravity, if it differs. */
  strength?: number;
}

/** JSON has no infinite number, so the simulation spells it out. */
const INFINITY = "Infinity";
const RUST_INTEGERS = new Set(["airJumps", "layers", "mask"]);
const RUST_OPTIONS = new Set(["braking"]);

function needsRigidBodies({ mover }: Values): boolean {
  return mover === "rigid-body";
}

export function asTypeScript({ settings, strength }: Tuned): string {
  const fields = Object.entries(settings)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `  ${name}: ${value === INFINITY ? INFINITY : JSON.stringify(value)},`);
  return [
    `import { init, World } from "${needsRigidBodies(settings) ? "surefoot/dynamics" : "surefoot"}";`,
    "",
    "await init();",
    `export const world = new World(${strength === undefined ? "" : `{ gravity: { strength: ${strength} } }`});`,
    "export const hero = world.addCharacter({",
    "  position: [0, 0, 0],",
    ...fields,
    "});",
    "",
  ].join("\n");
}

function pascalCase(name: string): string {
  return name.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function rustFloat(value: number): string {
  return /[.e]/.test(String(value)) ? String(value) : `${value}.0`;
}

function rustValue(name: string, value: Values[string]): string {
  if (value === null) return "None";
  if (value === INFINITY) return "f32::INFINITY";
  if (typeof value === "string") return `${pascalCase(name)}::${pascalCase(value)}`;
  return typeof value === "number" && !RUST_INTEGERS.has(name) ? rustFloat(value) : String(value);
}

function rustAssignment(name: string, value: Values[string]): string {
  const field = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const written = rustValue(name, value);
  return `    settings.${field} = ${RUST_OPTIONS.has(name) && value !== null ? `Some(${written})` : written};`;
}

export function asRust({ settings, strength }: Tuned): string {
  const entries = Object.entries(settings);
  const enums = entries.filter(([, value]) => typeof value === "string" && value !== INFINITY);
  const types = ["Error", "Settings", "World", ...enums.map(([name]) => pascalCase(name))];
  const gravity = strength === undefined ? undefined : `Gravity::new(Quat::IDENTITY, ${rustFloat(strength)})`;
  const imports = gravity ? [...[...types, "Gravity"].sort(), "glam::Quat"] : types.sort();
  const body = entries.map(([name, value]) => rustAssignment(name, value));
  return [
    ...(needsRigidBodies(settings) ? ["// This mover needs a feature: cargo add surefoot --features dynamics"] : []),
    `use surefoot::{${imports.join(", ")}};`,
    "",
    "fn settings() -> Settings {",
    ...(body.length > 0
      ? ["    let mut settings = Settings::default();", ...body, "    settings"]
      : ["    Settings::default()"]),
    "}",
    "",
    "fn main() -> Result<(), Error> {",
    `    let mut world = ${gravity ? `World::new(${gravity})?` : "World::default()"};`,
    "    world.add_character([0.0, 0.0, 0.0], settings())?;",
    "    world.step(1.0 / 60.0)",
    "}",
    "",
  ].join("\n");
}
