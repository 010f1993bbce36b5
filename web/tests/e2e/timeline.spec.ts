// Going back and forth through a recorded run.

import { readFileSync } from "node:fs";
import { distance, expect, FLOOR, test } from "./harness.ts";

test.use({ deviceScaleFactor: 0.5 });

async function scrubTo(playground, tick) {
  await playground.element.getByRole("slider", { name: "Timeline" }).fill(String(tick));
  await expect.poll(async () => (await playground.state()).tick).toBe(tick);
  return playground.state();
}

test("scrubbing to any tick gives the hash that playing gave", async ({ playground, page }) => {
  await playground.open("scenario=gravity-flip");
  const played = [await playground.state()];
  const play = async (keys, ticks) => played.push(...(await playground.holding(keys, () => playground.trace(ticks))));
  await play(["KeyW"], 40);
  await play(["KeyD", "Space"], 50);
  await page.mouse.move(500, 250);
  await page.mouse.down();
  await page.mouse.move(560, 240);
  await page.mouse.up();
  await play(["KeyG", "KeyW"], 150);
  await playground.openPanel("Tune");
  await playground.enter("Speed", 7);
  await play(["KeyA", "ShiftLeft"], 200);
  await play(["KeyQ"], 260);

  for (const tick of [0, 699, 1, 240, 241, 90, 91, 440, 65, 600, 700]) {
    const { hash, character } = await scrubTo(playground, tick);
    expect({ hash, character }, `tick ${tick}`).toEqual({ hash: played[tick].hash, character: played[tick].character });
  }

  await scrubTo(playground, 100);
  await expect(playground.element.getByRole("textbox", { name: "Speed", exact: true })).toHaveValue("7");
  await playground.element.getByRole("button", { name: "Step back" }).click();
  await expect.poll(async () => (await playground.state()).hash).toBe(played[99].hash);
  await page.keyboard.press("Period");
  await page.keyboard.press("Period");
  expect((await playground.state()).hash).toBe(played[101].hash);
  expect((await playground.step(599)).hash, "left alone, the recording plays on").toBe(played[700].hash);
});

test("a key takes over from the past, and a setting replays the same input", async ({ playground }) => {
  await playground.open();
  await playground.load(FLOOR);
  const timeline = playground.element.getByRole("slider", { name: "Timeline" });
  const first = await playground.hold(["KeyW"], 180);

  await scrubTo(playground, 60);
  await playground.openPanel("Tune");
  await playground.enter("Speed", 2);
  const slower = await playground.step(120);
  // Two seconds at 2 m/s less, but for the moment that it takes to slow down.
  expect(distance(first.character.position, slower.character.position)).toBeCloseTo(4, 0);
  await expect(timeline).toHaveAttribute("max", "180");

  await scrubTo(playground, 30);
  await timeline.blur();
  // At the latest speed, though that was set later in the run.
  expect((await playground.hold(["KeyD"], 30)).character.velocity[0]).toBeCloseTo(2, 1);
  await expect(timeline).toHaveAttribute("max", "60");
});

test("the panel, the copied code and the run keep the latest values through a scrub", async ({ playground }) => {
  await playground.open();
  await playground.load(FLOOR);
  const panel = await playground.openPanel("Tune");
  const box = (name) => panel.getByRole("textbox", { name, exact: true });
  await playground.hold(["KeyW"], 60);
  await playground.enter("Speed", 6);
  await playground.hold(["KeyW"], 60);
  await playground.enter("Jump speed", 7);
  await playground.hold(["KeyW"], 60);

  await scrubTo(playground, 30);
  await expect(box("Speed")).toHaveValue("6");
  await playground.enter("Speed", 9);
  expect((await playground.step(150)).character.velocity[2]).toBeCloseTo(-9, 2);
  await expect(box("Speed")).toHaveValue("9");

  await scrubTo(playground, 10);
  await expect(box("Jump speed")).toHaveValue("7");
  await panel.getByRole("button", { name: "Copy as code" }).click();
  const code = playground.element.getByRole("textbox", { name: "TypeScript code" });
  await expect(code).toHaveValue(/ speed: 9,/);
  await expect(code).toHaveValue(/ jumpSpeed: 7,/);
});

test("a key that was tapped in a pause does not act when play goes on", async ({ playground, page }) => {
  await playground.open();
  await playground.load(FLOOR);
  const { hash } = await playground.hold(["KeyW"], 120);
  await scrubTo(playground, 30);
  await page.keyboard.press("KeyG");
  await playground.element.evaluate((element) => {
    element.play();
    element.pause();
  });
  expect((await playground.step(90)).hash).toBe(hash);
});

test("a slow seek draws none of the ticks on its way", async ({ playground, page }) => {
  await playground.open();
  await playground.load({ ...FLOOR, crowd: { count: 8000, position: [0, 0, 120] } });
  await playground.step(59);
  const drawn = await playground.element.evaluateHandle((element) => {
    const [ticks, { submit }] = [new Set(), GPUQueue.prototype];
    GPUQueue.prototype.submit = function (buffers) {
      ticks.add(element.state.tick);
      return submit.call(this, buffers);
    };
    return ticks;
  });
  await page.keyboard.press("Comma");
  await expect.poll(() => drawn.evaluate((ticks) => [...ticks].filter((tick) => tick !== 59))).toEqual([58]);
});

test("a recording that now plays differently says where it parts, until another scene opens", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.load(FLOOR);
  await playground.step(60);
  await playground.hold(["KeyW"], 60);
  await playground.element.getByRole("button", { name: "Share" }).click();
  const saving = page.waitForEvent("download");
  await playground.element.getByRole("button", { name: "Save file" }).click();
  const saved = JSON.parse(readFileSync(await (await saving).path(), "utf8"));
  await page.keyboard.press("Escape");

  await playground.load({ ...saved, settings: { speed: 2 } });
  const [mark, notice] = [playground.element.locator(".parting"), playground.element.getByRole("status")];
  await playground.step(89);
  await expect(mark).toBeHidden();
  // The walk begins at tick 60, and the next checkpoint is at 90: three quarters along.
  await playground.step(1);
  await expect(notice).toContainText("parts from its recording at 0:01.50 (tick 90)");
  const [at, bar] = [await mark.boundingBox(), await playground.element.getByLabel("Timeline").boundingBox()];
  expect((at.x - bar.x) / bar.width).toBeCloseTo(0.75, 1);

  await playground.load(FLOOR);
  expect(await playground.element.getByText("parts from").count()).toBe(0);
  await expect(mark).toBeHidden();
});

test("the solver panel shows the step's moves and plots the run", async ({ playground }) => {
  await playground.open();
  const wall = { shape: { box: { size: [20, 4, 1] } }, position: [0, 2, -5] };
  await playground.load({ ...FLOOR, pieces: [...FLOOR.pieces, wall] });
  const panel = await playground.openPanel("Solver");
  const row = (name) => panel.getByRole("row", { name }).getByRole("cell");

  await playground.hold(["KeyW"], 30);
  // 4 m/s for a sixtieth of a second.
  await expect(row("Resolved")).toHaveText(["0.0", "0.0", "−66.7"]);
  await expect(row("Ground normal")).toHaveText(["0.000", "1.000", "0.000"]);
  await expect(panel).toContainText("4.00 m/s");

  await playground.hold(["KeyW"], 120);
  await expect(row("Resolved").last()).toHaveText("0.0");
  await expect(row("Wanted").last()).toHaveText(/^−/);

  await panel
    .getByRole("img", { name: "Speed against time" })
    .locator(".u-over")
    .click({ position: { x: 14, y: 20 } });
  // Fourteen pixels are about half a second.
  await expect.poll(async () => Math.abs((await playground.state()).tick - 30)).toBeLessThan(15);
});
