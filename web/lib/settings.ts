// A character's settings on their way in and out. The table of names, defaults and ranges is Rust's.

import { checkOptions } from "./arguments.ts";
import { shortest } from "./replies.ts";
import type { Settings } from "./settings.generated.ts";
import type { WorldHandle } from "./world-handle.ts";

let names: string[] | undefined;
let namesOnAdding: string[] | undefined;

export function settingNames({ engine }: WorldHandle): string[] {
  names ??= engine.glue.settingNames().split(",");
  return names;
}

/** Makes the world's draft a character's settings (or, for a new character, the defaults) with `changes` over them. */
export function draftSettings(world: WorldHandle, id: number | undefined, changes: Partial<Settings>): void {
  const { engine, raw } = world;
  const known = settingNames(world);
  namesOnAdding ??= ["position", "facing", "crouching", ...known];
  checkOptions(changes, id === undefined ? namesOnAdding : known, id === undefined ? "a character" : "configure");
  engine.check(raw.beginDraft(id));
  known.forEach((name, index) => {
    const value = changes[name as keyof Settings];
    if (value === undefined) return;
    // JavaScript's bit operators give negative numbers.
    const negativeBits = (name === "layers" || name === "mask") && typeof value === "number" && (value | 0) === value;
    engine.check(raw.setDraft(index, negativeBits ? value >>> 0 : value));
  });
}

export function readSettings(world: WorldHandle, id: number): Settings {
  const { engine, raw } = world;
  engine.check(raw.beginDraft(id));
  const entries = settingNames(world).map((name, index) => {
    const value: unknown = raw.getDraft(index);
    return [name, typeof value === "number" ? shortest(value) : value];
  });
  return Object.fromEntries(entries) as Settings;
}
