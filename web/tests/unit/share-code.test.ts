import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../scripts/lib/shell.mjs";
import { startOf } from "../../playground/project/tuning.ts";
import { asRust, asTypeScript } from "../../playground/share/code.ts";
import { engine } from "./share/fake-host.ts";

const { settings: defaults } = startOf(engine, { version: 1 }).tuning;
const changes = { speed: 6, braking: 12.5, acceleration: "Infinity", airJumps: 2, alignTime: 1e-7, ledge: "step-off" };
const CASES = {
  untouched: { settings: {} },
  "every-setting": { settings: { ...defaults, ...changes, locomotion: "skate" }, strength: 20 },
};

test.each(Object.entries(CASES))("the Rust for %s is what the crate's tests compile and run", async (name, tuned) => {
  await expect(asRust(tuned)).toMatchFileSnapshot(join(ROOT, `crate/tests/copied/${name}.rs`));
});

const RIGID = { settings: { mover: "rigid-body" } };

test("the Rust for the rigid-body mover names the feature that it needs", () => {
  expect(asRust(RIGID)).toContain("--features dynamics");
});

test.each(Object.entries({ ...CASES, "rigid-body": RIGID }))(
  "the TypeScript for %s passes the strict checker and runs",
  async (name, tuned) => {
    const folder = join(ROOT, "test-results/copied", name);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "main.ts"), asTypeScript(tuned));
    writeFileSync(
      join(folder, "tsconfig.json"),
      JSON.stringify({ extends: join(ROOT, "tsconfig.json"), include: ["main.ts"] }),
    );
    execFileSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", folder], { stdio: "inherit" });

    const library = (_, entry = "index") => JSON.stringify(join(ROOT, `web/lib/${entry}.ts`));
    writeFileSync(join(folder, "run.ts"), asTypeScript(tuned).replace(/"surefoot(?:\/(\w+))?"/, library));
    const { world, hero } = await import(join(folder, "run.ts"));
    expect(world.gravity.strength).toBeCloseTo(tuned.strength ?? 9.81);
    expect(hero.settings.mover).toBe(tuned.settings.mover ?? defaults.mover);
    expect(hero.settings.wallSlideSpeed).toBe(Number.POSITIVE_INFINITY);
    expect(hero.settings.speed).toBe(tuned.settings.speed ?? defaults.speed);
    expect(hero.settings.acceleration).toBe(Number(tuned.settings.acceleration ?? defaults.acceleration));
  },
);
