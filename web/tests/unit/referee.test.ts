import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";

const ROOT = resolve(import.meta.dirname, "../../..");
const SHARED = resolve(ROOT, "../shared");
const present = existsSync(join(SHARED, "referee/referee.mjs"));
if (!present) console.warn("../shared/referee is absent, so the referee's cases and soak are skipped");

describe.skipIf(!present)("the referee", { timeout: 300_000 }, () => {
  // Its folder may be read-only, and its judge's packages resolve from a copy inside this checkout.
  const copy = join(ROOT, "node_modules/.cache/referee");
  beforeAll(() => {
    rmSync(copy, { recursive: true, force: true });
    for (const entry of readdirSync(join(SHARED, "referee"), { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue;
      const source = join(entry.parentPath, entry.name);
      const target = join(copy, relative(join(SHARED, "referee"), source));
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, readFileSync(source));
    }
  });

  function referee(entry, ...command) {
    const args = [join(copy, "referee.mjs"), ...command, "--only", "surefoot", "--surefoot", entry];
    const env = { ...process.env, SAMPLES: join(SHARED, "samples") };
    return spawnSync(process.execPath, args, { env, encoding: "utf8" });
  }

  function judge(command) {
    const { status, stdout, stderr } = referee(join(ROOT, "dist/lib/index.js"), command);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  test("passes every case", () => {
    expect(judge("cases")).toMatch(/cases: surefoot (\d+)\/\1$/m);
  });

  test("passes a game's own controller on moveAndSlide in every case where nothing moves", () => {
    const folder = join(copy, "static-cases");
    mkdirSync(folder);
    for (const file of readdirSync(join(copy, "cases")).filter((name) => name.endsWith(".json"))) {
      const cases = JSON.parse(readFileSync(join(copy, "cases", file), "utf8"));
      const still = cases.filter(({ geometry }) => geometry.every((piece) => !piece.motion));
      writeFileSync(join(folder, file), JSON.stringify(still));
    }
    const { status, stdout, stderr } = referee(
      join(import.meta.dirname, "referee/own-controller.mjs"),
      "cases",
      "--cases",
      folder,
    );
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/cases: surefoot (\d{3})\/\1$/m);
  });

  test("finds no fault in a soak", () => {
    expect(judge("soak")).toContain("faults: surefoot 0");
  });
});
