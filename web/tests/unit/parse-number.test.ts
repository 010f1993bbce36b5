import fc from "fast-check";
import { expect, test } from "vitest";
import { readingsOf } from "../../playground/ui/parse-number.ts";

const ENGLISH = { locale: "en-GB" };

test.each([
  [" 6.5 ", 6.5],
  ["6,5", 6.5],
  ["0,125", 0.125],
  ["1234,567", 1234.567],
  ["1,50", 1.5],
  ["1.500", 1.5],
  [".5", 0.5],
  ["5.", 5],
  ["−3", -3],
  ["1e-3", 0.001],
  ["2 000", 2000],
  ["2\u202f000,5", 2000.5],
  ["2’000.5", 2000.5],
  ["2,000.5", 2000.5],
  ["2.000,5", 2000.5],
  ["1,000,000", 1e6],
  ["1.000.000", 1e6],
  ["1,00,000", 1e5],
  ["６．５", 6.5],
  ["0xFF", 255],
  ["inf", Infinity],
  ["∞", Infinity],
])("%s is clearly %d", (text, value) => {
  expect(readingsOf(text, ENGLISH)).toEqual([value]);
});

test("a comma before three digits has two readings, and so has a point where points group thousands", () => {
  expect(readingsOf("2,000", ENGLISH)).toEqual([2000, 2]);
  expect(readingsOf("-1,500", ENGLISH)).toEqual([-1500, -1.5]);
  expect(readingsOf("1.500", { locale: "de-DE" })).toEqual([1500, 1.5]);
  expect(readingsOf("0.125", { locale: "de-DE" })).toEqual([0.125]);
});

test("a field's own unit may follow, and no other", () => {
  expect(readingsOf("45°", { unit: "°" })).toEqual([45]);
  expect(readingsOf("9.8 m/s2", { unit: "m/s²" })).toEqual([9.8]);
  expect(readingsOf("30 cm", { unit: "m" })).toEqual([]);
  expect(readingsOf("30 mm", { unit: "m" })).toEqual([]);
});

test.each(["", "-", ".", "fast", "1,2,3", "1 5", "1.2.3", "1,000,5", "1,5.5", "3-4", "1e999", "10²", "½"])(
  "%j is no number",
  (text) => {
    expect(readingsOf(text, ENGLISH)).toEqual([]);
  },
);

test("a number written in any country's style is never read as another number alone", () => {
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE", "es-ES", "pt-BR");
  const values = fc.tuple(fc.integer({ min: -1e7, max: 1e7 }), fc.constantFrom(1, 10, 1000));
  const holds = (locale, [digits, divisor]) => {
    const value = digits / divisor;
    expect(readingsOf(value.toLocaleString(locale), { locale })).toContain(value);
  };
  fc.assert(fc.property(locales, values, holds), { seed: 1, numRuns: 1000 });
});
