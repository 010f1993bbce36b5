// What scenarios tell their player: the control to use, why a run ended as it did, and what is in the way.

import { dot, expect, FLOOR, test } from "./harness.ts";

test.use({ viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.5 });

function pressOnPad(page, pressed: number[]) {
  return page.evaluate((pressed) => {
    const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: pressed.includes(index) }));
    navigator.getGamepads = () => [{ connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons }];
  }, pressed);
}

/** The way that the camera looks, on the level. */
function headingOf({
  camera: {
    rotation: [x, y, z, w],
  },
}) {
  const way = [-2 * (x * z + w * y), 0, 2 * (x * x + y * y) - 1];
  return way.map((part) => part / Math.hypot(...way));
}

test("a label names the control on the device in use, and that control works", async ({ playground, page }) => {
  await playground.open("scenario=gravity-flip");
  await playground.step(5);
  const label = playground.element.locator(".labels > span", { hasText: "Too far to jump" });
  const reads = (text) => expect(label).toHaveText(`Too far to jump. Press ${text}`, { useInnerText: true });
  await reads("G");
  for (const type of ["pointerdown", "pointerup"]) {
    await playground.element.locator(".frame").dispatchEvent(type, { pointerType: "touch" });
  }
  await reads("Flip gravity");
  await pressOnPad(page, [7]);
  await playground.step();
  await reads("Y");

  const hint = playground.element.getByRole("button", { name: "Fall right" });
  await expect(hint.locator("kbd:visible")).toHaveText("D-pad →");
  await pressOnPad(page, [15]);
  expect((await playground.step(90)).character.up[0]).toBeCloseTo(-1, 3);
});

test("a flip while looking aside keeps the view's direction, and a fall is explained", async ({ playground }) => {
  await playground.open("scenario=gravity-flip");
  await playground.load({ ...FLOOR, camera: { yawDegrees: 40 } });
  const before = headingOf(await playground.step(5));
  const flipped = await playground.tap("KeyG", 100);
  expect(flipped.character.up[1]).toBeCloseTo(-1, 3);
  expect(dot(headingOf(flipped), before)).toBeGreaterThan(0.9999);
  await playground.step(100);
  await expect(playground.element.getByText("Fell out of the level. Back to the start.")).toBeVisible();
});

test("the solver panel keeps saying why a step is too high", async ({ playground }) => {
  await playground.open("scenario=gravity-flip");
  const step = { shape: { box: { size: [4, 0.4, 4] } }, position: [0, 0.2, -3] };
  await playground.load({ ...FLOOR, pieces: [...FLOOR.pieces, step] });
  await playground.hold(["KeyW"], 120);
  const panel = await playground.openPanel("Solver");
  await expect(panel).toContainText("In the way: A step of 40 cm, over the step height of 35 cm");
});

test("vehicles: the train takes its rider along, and a jump lands where it began", async ({ playground }) => {
  await playground.open("scenario=vehicles");
  await playground.hold(["KeyD", "KeyW"], 10);
  await playground.hold(["KeyD"], 45);
  // The train is at its fastest, and so does not accelerate, at 15 s.
  const before = (await playground.step(15 * 60 - 55 - 35)).character;
  const after = (await playground.hold(["Space"], 70)).character;
  const trainAt = (tick) => {
    const share = (tick / 60 - 8) / 14;
    return -90 * share * share * (3 - 2 * share);
  };
  expect(before.position[2]).toBeLessThan(-35);
  expect(after.grounded).toBe(true);
  expect(after.position[2] - before.position[2]).toBeCloseTo(trainAt(935) - trainAt(865), 0);
});

test("compare: each trial ends in an outcome, under the name of the real mover", async ({ playground }) => {
  await playground.open("scenario=compare");
  const card = playground.element.locator(".extras");
  await card.getByRole("heading", { name: "Side by side" }).click();
  await card.getByRole("button", { name: "Thin wall at speed" }).click();
  await playground.element.evaluate((element) => element.pause());
  await playground.step(160);
  const outcomes = card.getByRole("row", { name: "Outcome" }).getByRole("cell");
  await expect(outcomes.first()).toHaveText("Stopped by it");
  await expect(outcomes.nth(1)).toHaveText("Went through");
  await expect(outcomes.nth(1)).toHaveClass("error");
  const figures = await card.getByRole("table").textContent();
  await playground.trace(60, 20);
  expect(await card.getByRole("table").textContent()).toBe(figures);

  await playground.load({
    ...FLOOR,
    show: ["lanes"],
    characters: [{ name: "Sweep" }, { name: "Slow", position: [2, 0, 0] }],
    settings: { mover: "separation" },
  });
  await expect(card.getByRole("columnheader")).toHaveText(["Separation", "Slow: separation"]);
});
