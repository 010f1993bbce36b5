// Every built-in scenario, played with real keys.

import { distance, dot, expect, test } from "./harness.ts";

test.use({ viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.5 });

const degrees = (cosine) => (Math.acos(Math.min(1, cosine)) * 180) / Math.PI;
const readout = (playground, name) => playground.element.locator(".readouts > div", { hasText: name }).locator("dd");

/** Holds keys until the state meets a condition, and fails if it does not within `most` ticks. */
function holdUntil(playground, keys, reached, most = 600) {
  return playground.holding(keys, async () => {
    for (let ticks = 0; ticks < most; ticks += 6) {
      const state = await playground.step(6);
      if (reached(state.character)) return state.character;
    }
    throw new Error(`${keys} did not lead to ${reached}: ${JSON.stringify(await playground.state())}`);
  });
}

/** Unfolds one of a scenario's cards, which start folded on a small screen. */
async function openCard(playground, title) {
  await playground.element.locator(".extras").getByRole("heading", { name: title, exact: true }).click();
}

test("gravity-flip can be finished, by ceiling, wall and zones", async ({ playground }) => {
  await playground.open("scenario=gravity-flip");
  await playground.step(5);
  const ceiling = (await playground.tap("KeyG", 120)).character;
  expect(ceiling.grounded).toBe(true);
  expect(ceiling.up[1]).toBeCloseTo(-1, 4);
  expect(ceiling.position[1]).toBeCloseTo(6.5, 1);

  await holdUntil(playground, ["KeyW"], ({ position }) => position[2] < -20.5);
  await playground.step(20);
  expect((await playground.tap("KeyG", 120)).character.position[1]).toBeCloseTo(0, 1);
  await expect(playground.element.locator(".score")).toHaveText("2 of 4");

  await holdUntil(playground, ["KeyW"], ({ position }) => position[2] < -22.5);
  const wall = (await playground.tap("KeyE", 120)).character;
  expect(wall.grounded).toBe(true);
  expect(wall.up[0]).toBeCloseTo(-1, 4);

  await holdUntil(playground, ["KeyD"], ({ position }) => position[1] > 2.6);
  await holdUntil(playground, ["KeyW"], ({ position }) => position[2] < -32.2);
  await holdUntil(playground, ["KeyW", "Space"], ({ position }) => position[2] < -40);
  await expect(playground.element.getByText("To get back on the floor")).toBeVisible();
  await holdUntil(playground, ["KeyW", "Space"], ({ position }) => position[2] < -44);
  await playground.tap("KeyQ", 120);
  await holdUntil(playground, ["KeyA"], ({ position }) => position[0] < 0.4);
  await expect(playground.element.locator(".score")).toHaveText("3 of 4");

  await holdUntil(playground, ["KeyW"], ({ up, grounded }) => grounded && up[0] > 0.999);
  await holdUntil(playground, ["KeyA"], ({ position }) => position[1] > 2.6);
  await holdUntil(playground, ["KeyW"], ({ up, grounded }) => grounded && up[1] < -0.999);
  await holdUntil(playground, ["KeyA"], ({ position }) => position[0] > -0.4);
  await holdUntil(playground, ["KeyW"], ({ position }) => position[2] < -73);
  await expect(playground.element.locator(".score")).toHaveText(/^Done in 0:/);
});

test("half-pipe: a skater rounds the loop, and a walker stands on the wall", async ({ playground }) => {
  await playground.open("scenario=half-pipe");
  const top = await holdUntil(playground, ["KeyW"], ({ up }) => up[1] < -0.8);
  expect(top.position[1]).toBeGreaterThan(4);
  await holdUntil(playground, ["KeyW"], ({ up, position }) => up[1] > 0.99 && position[2] < -28);

  await playground.tap("KeyR");
  await playground.tap("KeyF");
  await expect(readout(playground, "Mode")).toHaveText("Walk");
  await holdUntil(playground, ["KeyW"], ({ position }) => position[2] < -5);
  await holdUntil(playground, ["KeyD"], ({ up }) => degrees(up[1]) > 60);
  const standing = (await playground.step(60)).character;
  expect(standing.grounded).toBe(true);
  expect(degrees(standing.up[1])).toBeGreaterThan(60);
  expect(distance((await playground.step(60)).character.position, standing.position)).toBeLessThan(0.002);
});

test("tilt-world: the character stands up to the limit, and slides past it", async ({ playground }) => {
  await playground.open("scenario=tilt-world");
  const start = (await playground.step(10)).character.position;
  // The board turns 25 degrees a second.
  await playground.hold(["ArrowRight"], 72);
  const tilted = (await playground.step(60)).character;
  await expect(readout(playground, "Ground")).toHaveText("30.0°");
  await expect(readout(playground, "Limit")).toHaveText("45.0°");
  expect(tilted).toMatchObject({ grounded: true });
  expect(tilted.up[1]).toBeCloseTo(1, 5);
  expect(distance(tilted.position, start)).toBeLessThan(0.25);

  await playground.hold(["ArrowRight"], 60);
  const sliding = (await playground.step(20)).character;
  expect(sliding.grounded).toBe(false);
  expect(sliding.velocity[0]).toBeGreaterThan(1);
  await expect(readout(playground, "Ground")).toHaveClass("error");
});

test("planets: forward leads all round the first, and a tap of jump reaches the next", async ({ playground }) => {
  await playground.open("scenario=planets");
  const start = (await playground.step(10)).character.position;
  const under = await holdUntil(playground, ["KeyW"], ({ position }) => position[1] < -6.95);
  expect(under.grounded).toBe(true);
  await holdUntil(playground, ["KeyW"], ({ position }) => distance(position, start) < 0.3);

  const pad = [0, 4.275, -5.378];
  await holdUntil(playground, ["KeyW"], ({ position }) => distance(position, pad) < 0.5);
  await playground.step(20);
  const { position, up, grounded } = (await playground.tap("Space", 240)).character;
  const outwards = position.map((value, axis) => value - [0, 9.583, -12.055][axis]);
  expect(grounded).toBe(true);
  expect(Math.hypot(...outwards)).toBeCloseTo(4, 1);
  expect(degrees(dot(up, outwards) / Math.hypot(...outwards))).toBeLessThan(2);
});

test("obstacle-course: the stairs lead to the deck, past labels that are on show", async ({ playground }) => {
  await playground.open("scenario=obstacle-course");
  const deck = await holdUntil(playground, ["KeyW"], ({ position }) => position[2] < -14);
  expect(deck.grounded).toBe(true);
  expect(deck.position[1]).toBeCloseTo(2.4, 1);
  await expect(playground.element.locator(".score")).toHaveText("1 of 5");
  await playground.tap("KeyR", 5);
  await expect(playground.element.locator(".labels > span:visible").first()).toBeVisible();
});

test("crowd: the slider sets its size, and the step time is shown", async ({ playground }) => {
  await playground.open("scenario=crowd");
  await openCard(playground, "Size");
  const slider = playground.element.getByRole("slider", { name: "Characters" });
  const size = playground.element.getByRole("textbox", { name: "Characters" });
  const before = await playground.hold(["KeyW"], 20);
  expect(before.character.velocity[2]).toBeLessThan(-3.9);
  await slider.fill("10000");
  await playground.step(2);
  await expect(size).toHaveValue("10000");
  await expect(readout(playground, "Step")).toHaveText(/^[\d.]+ [mµ]s$/);

  await playground.enter("Characters", -5);
  await expect(playground.alert).toContainText("crowd");
  await expect(size).toHaveValue("10000");
  await playground.element.getByRole("button", { name: "Step back" }).click();
  await playground.page.keyboard.press("Comma");
  await expect.poll(async () => (await playground.state()).hash).toBe(before.hash);
  await expect(size, "the latest value, wherever the timeline is").toHaveValue("10000");
});

test("stepping-stones: the stairs are climbed, and the stages switch", async ({ playground }) => {
  await playground.open("scenario=stepping-stones");
  const high = await holdUntil(playground, ["KeyW"], ({ position }) => position[1] > 0.8);
  expect(high.grounded).toBe(true);

  await openCard(playground, "Footing");
  const stage = (name) => playground.element.getByRole("switch", { name });
  await expect(stage("Prediction")).toBeChecked();
  await playground.element.getByRole("button", { name: "Reactive" }).click();
  await playground.step();
  await expect(stage("Prediction")).not.toBeChecked();
  await expect(stage("Reaction")).toBeChecked();
  await stage("Slow motion").check();
  await expect(playground.element.getByRole("combobox", { name: "Playback speed" })).toHaveValue("0.25");
});

test("crates: gravity flips onto the ceiling among the props", async ({ playground }) => {
  await playground.open("scenario=crates");
  const start = (await playground.step(30)).character.position;
  expect((await playground.hold(["KeyW"], 180)).character.position[2]).toBeLessThan(start[2] - 8);
  const { up, position, grounded } = (await playground.tap("KeyG", 240)).character;
  expect(up[1]).toBeCloseTo(-1, 3);
  expect(position[1]).toBeGreaterThan(5);
  expect(grounded).toBe(true);
});

test("compare: a trial steers all three, and the table fills", async ({ playground }) => {
  await playground.open("scenario=compare");
  expect((await playground.hold(["KeyD"], 30)).character.velocity[0]).toBeGreaterThan(3.9);
  await playground.tap("KeyT");
  await openCard(playground, "Side by side");
  await expect(playground.element.getByRole("button", { name: "Steep slope" })).toHaveAttribute("aria-pressed", "true");
  const start = (await playground.state()).character.position;
  const [end] = (await playground.trace(240, 40)).slice(-1);
  expect(distance(end.character.position, start)).toBeGreaterThan(1);

  const cells = (name) => playground.element.getByRole("row", { name }).getByRole("cell");
  await expect(cells("Time a step")).toHaveText([/\d [µm]s/, /\d [µm]s/, /\d [µm]s/]);
  expect(Number(await cells("Overlap").first().textContent()), "sweep's overlap in mm").toBeLessThan(5);
  expect(Number(await cells("Queries").nth(1).textContent()), "separation's budget").toBeLessThanOrEqual(3);
});
