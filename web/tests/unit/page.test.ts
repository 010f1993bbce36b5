import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { destinationOf, fragmentOf, PARTS, viewOptions, withViewParameters } from "../../playground/app/options.ts";
import { shapeStick } from "../../playground/input/controls.ts";
import { FixedTimestep } from "../../playground/simulation/fixed-timestep.ts";
import { fixed, formatTime, wordsOf } from "../../playground/ui/format.ts";

describe("the step clock", () => {
  test("shows the time that has passed, however the frames cut it up", () => {
    const frames = fc.array(fc.double({ min: 0, max: 0.25, noNaN: true }), { minLength: 1, maxLength: 200 });
    const property = fc.property(frames, fc.constantFrom(30, 60, 240), (lengths, rate) => {
      const clock = new FixedTimestep();
      let steps = 0;
      for (const elapsed of lengths) clock.advance(elapsed, rate, () => ++steps > 0);
      const passed = lengths.reduce((sum, elapsed) => sum + elapsed, 0);
      expect(steps - 1 + clock.alpha).toBeCloseTo(passed * rate, 6);
    });
    fc.assert(property, { seed: 1 });
  });

  test("does not owe the steps that a slow frame gave up", () => {
    const clock = new FixedTimestep();
    clock.advance(0.2, 60, () => false);
    let steps = 0;
    clock.advance(1 / 60, 60, () => ++steps > 0);
    expect(steps).toBe(1);
  });
});

test("a stick rises from nothing at the dead zone to 1 at the rim, and no further in a corner", () => {
  expect(shapeStick(0.2, 0, 0.2)).toEqual([0, 0]);
  expect(shapeStick(0.6, 0, 0.2)[0]).toBeCloseTo(0.5);
  expect(Math.hypot(...shapeStick(1, 1, 0.2))).toBeCloseTo(1);
  expect(shapeStick(Number.NaN, 0, 0.2)).toEqual([0, 0]);
});

describe("addresses", () => {
  test.each([
    "https://example.org/#scenario=half-pipe&embed=1",
    "https://example.org/#scenario=half-pipe&embed=1).",
    "https://example.org/#scenario=half-pipe&amp;embed=1%29",
    "https://example.org/#scenario%3Dhalf-pipe%26embed%3D1",
    "https://example.org/#scenario%253Dhalf-pipe%2526embed%253D1 ",
  ])("%s is read as it was written", (address) => {
    expect(fragmentOf(address)).toBe("scenario=half-pipe&embed=1");
  });

  test("a fragment names a scenario, a link or a project, and a tracker's words or an anchor are none of them", () => {
    expect(destinationOf("")).toEqual({ scenario: "gravity-flip" });
    expect(destinationOf("scenario=half-pipe%401&backend=webgl")).toEqual({ scenario: "half-pipe@1" });
    expect(destinationOf(fragmentOf("#scenario=planets?utm_source=x"))).toEqual({ scenario: "planets" });
    expect(destinationOf("share=1/abc&x=1")).toEqual({ link: "share=1/abc&x=1" });
    expect(destinationOf("project=abc&backend=webgl")).toEqual({ place: { kind: "project", id: "abc" } });
    expect(["top", "utm_source=x"].map(destinationOf)).toEqual([{ anchor: "top" }, { anchor: "utm_source=x" }]);
  });

  test("a new scene keeps the view's parameters, and drops the old scene's", () => {
    expect(withViewParameters("scenario=crowd", "x=1&backend=webgl&scenario=planets")).toBe(
      "scenario=crowd&backend=webgl",
    );
  });

  test.each([
    [{}, false, [...PARTS]],
    [{ embed: "0" }, false, [...PARTS]],
    [{ embed: "1" }, false, ["caption", "hints", "readouts", "fullscreen"]],
    [{ controls: "" }, true, [...PARTS]],
    [{ controls: "none" }, false, []],
    [{ controls: "Tune, timeline unknown" }, true, ["timeline", "tune"]],
  ])("%j chooses the controls", (given, embedded, parts) => {
    expect([...viewOptions((name) => given[name] ?? null, embedded).parts]).toEqual(parts);
  });
});

test("figures and names read well", () => {
  expect([59.999, 65.25].map(formatTime)).toEqual(["1:00.00", "1:05.25"]);
  expect([fixed(-0.04, 1), fixed(-1.5, 1)]).toEqual(["0.0", "−1.5"]);
  expect(["maxSlopeDegrees", "rigid-body"].map(wordsOf)).toEqual(["Max slope", "Rigid body"]);
});
