// Properties that are seeded and short by default. FUZZ_SECONDS=600 runs a file's properties for that long in all,
// and FUZZ_SEED picks other cases.

import fc from "fast-check";
import { test } from "vitest";

/** Gives the function that declares each of a file's properties, of which there are `count`. */
export function fuzzer(count: number) {
  const share = (Number(process.env.FUZZ_SECONDS ?? 0) * 1000) / count;
  const seed = Number(process.env.FUZZ_SEED ?? 1);
  const budget = share > 0 ? { numRuns: Number.POSITIVE_INFINITY, interruptAfterTimeLimit: share } : { numRuns: 500 };
  return (name, arbitrary, check) =>
    test(name, { timeout: share + 60_000 }, async () => {
      const property = fc.asyncProperty(arbitrary, async (value) => void (await check(value)));
      const result = await fc.check(property, { seed, ...budget });
      if (result.failed) throw new Error(fc.defaultReportMessage(result), { cause: result.errorInstance });
      if (share > 0) console.log(`${name}: ${result.numRuns} cases`);
    });
}
