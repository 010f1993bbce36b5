// The pacer on a simulated WebGPU queue that reports finished work as late as Firefox's does.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { watchDevice } from "../../playground/graphics/context.ts";
import { Pacer } from "../../playground/graphics/pacer.ts";

const FRAME = 1000 / 60;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("devicePixelRatio", 1);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** It looks for finished work every 100 ms and at a submission, which may have to hold some work to count. */
function lateDevice({ heedsEmpty }) {
  let busyUntil = 0;
  let waiting = [];
  const report = () => {
    for (const { at, resolve } of waiting) if (at <= performance.now()) resolve();
    waiting = waiting.filter(({ at }) => at > performance.now());
  };
  setInterval(report, 100);
  const queue = {
    submit(times) {
      for (const time of times) busyUntil = Math.max(busyUntil, performance.now()) + time;
      if (heedsEmpty || times.length > 0) report();
    },
    onSubmittedWorkDone: () => new Promise((resolve) => waiting.push({ at: busyUntil, resolve })),
  };
  return { queue, lost: new Promise(() => {}), addEventListener() {} };
}

/** Plays for three seconds on a GPU that takes `fullTime` at a ratio of 1. Gives the ratios drawn in the last one. */
async function play(fullTime, device = lateDevice({ heedsEmpty: true })) {
  const context = watchDevice(device);
  const pacer = new Pacer(() => {});
  const ratios = [];
  for (let frame = 0; frame < 180; frame++) {
    const ratio = pacer.admit();
    if (ratio !== undefined) {
      device.queue.submit([fullTime * ratio ** 2]);
      pacer.follow(ratio, context.finished());
      if (frame >= 120) ratios.push(ratio);
    }
    await vi.advanceTimersByTimeAsync(FRAME);
  }
  return ratios;
}

test("a quick GPU draws every frame in full", async () => {
  expect(await play(5)).toEqual(Array(60).fill(1));
});

test("a GPU that takes 20 ms draws 50 frames a second, and not the timer's 20", async () => {
  const ratios = await play(20);
  expect(ratios.length).toBeGreaterThanOrEqual(48);
  expect(new Set(ratios)).toEqual(new Set([1]));
});

test.each([true, false])("a slow GPU's resolution steps down (empty submissions heeded: %s)", async (heedsEmpty) => {
  const ratios = await play(48, lateDevice({ heedsEmpty }));
  expect(Math.max(...ratios)).toBeLessThan(1);
  expect(ratios.length).toBeGreaterThan(25);
});
