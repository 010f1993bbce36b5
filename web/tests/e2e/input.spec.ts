// Each device moves the character, and no screen or interruption changes how the game plays.

import { distance, expect, FLOOR, test } from "./harness.ts";

/** Gives the test the page's frames: `runFrames(count, seconds)` shows `count` of them, each that long. */
function takeOverFrames() {
  let callbacks = new Map();
  let handles = 0;
  let time = 0;
  window.requestAnimationFrame = (callback) => callbacks.set(++handles, callback) && handles;
  window.cancelAnimationFrame = (handle) => callbacks.delete(handle);
  // The page gives up steps that overrun a frame's budget, which a busy test machine must not cause.
  performance.now = () => time;
  window.awaitsFrame = () => callbacks.size > 0;
  window.runFrames = (count, seconds) =>
    Array.from({ length: count }, () => {
      time += seconds * 1000;
      const due = callbacks;
      callbacks = new Map();
      for (const callback of due.values()) callback(time);
      return document.querySelector("surefoot-playground").state;
    });
}

const speedOf = ({ character }) => Math.hypot(...character.velocity);

test.use({ viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.5 });

test("the keyboard moves, runs, crouches, jumps and resets, and lets go on a blur", async ({ playground, page }) => {
  await playground.open();
  await playground.load({ ...FLOOR, settings: { speed: 4, jumpSpeed: 5 } });
  const start = (await playground.step(10)).character.position;

  const directions = { KeyW: [0, 0, -4], KeyS: [0, 0, 4], KeyA: [-4, 0, 0], KeyD: [4, 0, 0] };
  for (const [key, velocity] of Object.entries(directions)) {
    expect(distance((await playground.hold([key], 30)).character.velocity, velocity), key).toBeLessThan(0.01);
  }
  expect(speedOf(await playground.hold(["KeyW", "KeyD"], 30))).toBeCloseTo(4, 1);
  expect(speedOf(await playground.hold(["ShiftRight", "KeyW"], 30))).toBeGreaterThan(5.5);
  expect(speedOf(await playground.hold(["KeyC", "KeyW"], 30))).toBeLessThan(3);

  const apex = (states) => Math.max(...states.map(({ character }) => character.position[1])) - start[1];
  const held = apex(await playground.holding(["Space"], () => playground.trace(80)));
  expect(held).toBeCloseTo(5 ** 2 / (2 * 9.81), 1);
  await page.keyboard.press("Space");
  const tapped = apex(await playground.trace(80));
  expect(tapped).toBeGreaterThan(0.1);
  expect(tapped).toBeLessThan(held * 0.7);

  await page.keyboard.down("KeyW");
  await playground.step(30);
  await page.evaluate(() => window.dispatchEvent(new Event("blur")));
  expect(speedOf(await playground.step(30))).toBe(0);
  await page.keyboard.up("KeyW");

  expect(speedOf(await playground.hold(["Control", "KeyD"], 10))).toBe(0);

  const reset = await playground.tap("KeyR", 10);
  expect(reset.tick).toBe(10);
  expect(reset.character.position).toEqual(start);
});

test("keys go by position, so a French keyboard's Z walks forwards", async ({ playground, page }) => {
  await playground.open();
  await playground.load(FLOOR);
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z" });
  expect((await playground.step(30)).character.velocity[2]).toBeLessThan(-3.9);
});

test("dragging and a locked pointer turn the view, and the wheel zooms", async ({ playground, page }) => {
  await playground.open("controls=none");
  await playground.load(FLOOR);
  await page.mouse.move(100, 160);
  await page.mouse.down();
  await page.mouse.move(414, 160, { steps: 4 });
  await page.mouse.up();
  // 314 pixels to the right is a quarter turn, so forward is now +x.
  expect(distance((await playground.hold(["KeyW"], 30)).character.velocity, [4, 0, 0])).toBeLessThan(0.05);

  const reach = ({ camera, character }) => distance(camera.position, character.position);
  const before = reach(await playground.step(60));
  await page.mouse.wheel(0, 500);
  await expect.poll(async () => reach(await playground.step(60))).toBeGreaterThan(before * 1.4);

  await page.mouse.dblclick(240, 160);
  await page.waitForFunction(() => document.pointerLockElement !== null);
  const { camera } = await playground.step();
  await playground.element.getByRole("application").evaluate((stage) => {
    stage.dispatchEvent(new PointerEvent("pointermove", { movementX: 400 }));
  });
  expect(distance((await playground.step()).camera.position, camera.position)).toBeGreaterThan(3);
});

test("a gamepad steers, looks, jumps and flips, and stops when unplugged", async ({ playground, page }) => {
  await playground.open();
  await playground.load(FLOOR);
  const pad = (axes, pressed = []) =>
    page.evaluate(
      ([axes, pressed]) => {
        const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: pressed.includes(index) }));
        navigator.getGamepads = () => [null, axes && { connected: true, mapping: "standard", axes, buttons }];
      },
      [axes, pressed],
    );

  await pad([0.1, -0.08, 0, 0]);
  expect(speedOf(await playground.step(30)), "a stick at rest is ignored").toBe(0);
  await pad([0, -0.575, 0, 0]);
  expect((await playground.step(30)).character.velocity[2], "half way past the dead zone").toBeCloseTo(-2, 1);
  await expect(playground.element.getByText("Left stick")).toBeVisible();
  await pad(null);
  expect(speedOf(await playground.step(30))).toBe(0);

  const { camera } = await playground.state();
  await pad([0, 0, 1, 0]);
  await expect
    .poll(async () => distance((await playground.state()).camera.position, camera.position))
    .toBeGreaterThan(1);

  await pad([0, 0, 0, 0], [0]);
  expect((await playground.step(10)).character.position[1]).toBeGreaterThan(0.5);
  await pad([0, 0, 0, 0], [3]);
  expect((await playground.step(90)).character.up[1]).toBeLessThan(-0.99);
});

test("screens of 30, 60 and 144 Hz play alike, and a hidden tab loses no ground", async ({ playground, page }) => {
  await page.addInitScript(takeOverFrames);
  await playground.open();
  await expect.poll(() => page.evaluate(() => awaitsFrame())).toBe(true);
  const run = (count, seconds) => page.evaluate(([count, seconds]) => runFrames(count, seconds), [count, seconds]);
  await run(1, 0);

  const hashes = [];
  for (const rate of [30, 60, 144]) {
    await playground.load(FLOOR);
    await playground.play();
    const states = await playground.holding(["KeyW"], () => run(rate * 2, 1 / rate));
    const last = states.at(-1);
    expect(Math.abs(last.tick - 120.5), `ticks in two seconds at ${rate} Hz`).toBeLessThan(1);
    // At full speed the camera covers the same ground in every frame, whether or not a step falls in it.
    for (let frame = rate; frame < states.length; frame++) {
      expect(distance(states[frame].camera.position, states[frame - 1].camera.position)).toBeCloseTo(4 / rate, 3);
    }
    await playground.element.evaluate((element) => element.pause());
    hashes.push((await playground.hold(["KeyW"], 130 - last.tick)).hash);
  }
  expect(new Set(hashes).size).toBe(1);

  const setHidden = (hidden) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await playground.play();
  await page.keyboard.down("KeyW");
  const [before] = await run(1, 1 / 60);
  await setHidden(true);
  await run(3, 20);
  await setHidden(false);
  const after = await run(30, 1 / 60);
  expect(after[0].tick).toBe(before.tick);
  expect(speedOf(after.at(-1)), "the key was let go while hidden").toBe(0);

  const [stalled] = await run(1, 10);
  expect(stalled.tick - after.at(-1).tick, "a stall of ten seconds").toBeLessThanOrEqual(15);
});
