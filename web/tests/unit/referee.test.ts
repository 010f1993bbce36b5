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

  function judge(command) {
    const args = [
      join(copy, "referee.mjs"),
      command,
      "--only",
      "surefoot",
      "--surefoot",
      join(ROOT, "dist/lib/index.js"),
    ];
    const env = { ...process.env, SAMPLES: join(SHARED, "samples") };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  test("passes every case", () => {
    expect(judge("cases")).toMatch(/cases: surefoot (\d+)\/\1$/m);
  });

  test("finds no fault in a soak", () => {
    expect(judge("soak")).toContain("faults: surefoot 0");
  });
});
