// The parkour course, and the modes' keys and panels.

import { expect, FLOOR, test } from "./harness.ts";

test.use({ viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.5 });

/** Holds keys until the character meets a condition. That runs in the page, so it can name only its arguments. */
function holdUntil(playground, keys: string[], reached, given?) {
  const stepUntil = (element, [source, given]) => {
    const reached = new Function(`return ${source}`)();
    for (let ticks = 0; ticks < 900; ticks++) {
      element.step(1);
      if (reached(element.state.character, given)) return element.state.character;
    }
    throw new Error(`${source} never held: ${JSON.stringify(element.state.character)}`);
  };
  return playground.holding(keys, () => playground.element.evaluate(stepUntil, [String(reached), given]));
}

const holdInto = (playground, keys, mode) => holdUntil(playground, keys, (now, mode) => now.mode === mode, mode);
const goOnTo = (playground, z, keys = []) =>
  holdUntil(playground, ["KeyW", ...keys], ({ position }, z) => position[2] < z, z);

/** Steers against its own velocity, as ice demands. */
async function skidTo(playground, x, z) {
  const key = (error, plus, minus) => (Math.abs(error) > 0.25 ? [error > 0 ? plus : minus] : []);
  for (let tries = 0; tries < 60; tries++) {
    const { position, velocity } = (await playground.state()).character;
    if (Math.hypot(position[0] - x, position[2] - z) < 0.7) return;
    const ahead = position.map((value, axis) => value + 0.6 * velocity[axis]);
    await playground.hold([...key(x - ahead[0], "KeyD", "KeyA"), ...key(z - ahead[2], "KeyS", "KeyW")], 10);
  }
  throw new Error(`${x}, ${z} was not reached`);
}

test("parkour is finished with real keys, and its link replays to the same bits", async ({ playground }) => {
  const score = playground.element.locator(".score");
  await playground.open("scenario=parkour");
  await holdInto(playground, ["KeyW"], "swim");
  await goOnTo(playground, -10.5, ["KeyC"]);
  await holdInto(playground, ["KeyW"], "mantle");
  await goOnTo(playground, -19);
  await holdInto(playground, ["KeyW", "Space"], "mantle");
  await holdInto(playground, ["KeyW"], "climb");
  await goOnTo(playground, -29);
  await expect(score).toHaveText("2 of 7");

  await holdInto(playground, ["KeyW", "Space"], "hang");
  expect((await holdUntil(playground, ["KeyD"], ({ position }) => position[0] > 9)).mode).toBe("hang");
  await goOnTo(playground, -39.5);
  await playground.step(20);

  let side = "KeyD";
  for (let jumps = 0; jumps < 10; jumps++) {
    const { mode } = await holdUntil(playground, [side, "Space"], ({ mode }) => mode !== "air");
    if (mode !== "wall") break;
    side = side === "KeyD" ? "KeyA" : "KeyD";
  }
  expect((await holdInto(playground, [side], "walk")).position[1]).toBeCloseTo(19, 1);
  await goOnTo(playground, -43.3);
  await holdUntil(playground, [side === "KeyD" ? "KeyA" : "KeyD"], ({ position }) => Math.abs(position[0] - 9) < 0.3);
  await expect(score).toHaveText("4 of 7");

  await goOnTo(playground, -46.7);
  await playground.hold(["KeyW", "Space"], 24);
  await holdInto(playground, ["KeyW", "KeyE"], "dash");
  await goOnTo(playground, -60);
  await skidTo(playground, 12, -64.5);
  await skidTo(playground, 12, -71);
  await skidTo(playground, 9, -75.5);
  await playground.step(20);

  await holdUntil(playground, ["KeyW"], ({ up, mode }) => up[1] < -0.99 && mode === "swim");
  await holdInto(playground, ["KeyW"], "climb");
  await goOnTo(playground, -98.5);
  await expect(score).toHaveText(/^Done in 0:/);

  const { tick, hash } = await playground.state();
  const link = await playground.element.evaluate((element) => element.shareUrl({ recording: true }));
  await playground.load(FLOOR);
  await playground.load(link);
  expect(await playground.state()).toMatchObject({ tick, hash });
});

test("the solver view names the mode, why it began and what was refused", async ({ playground }) => {
  await playground.open("scenario=parkour");
  await playground.hold(["Space"], 10);
  await playground.tap("KeyE", 20);
  await playground.tap("KeyE");
  await holdInto(playground, ["KeyW"], "swim");
  // The panel opens after both have happened.
  await playground.step(90);
  const mode = (await playground.openPanel("Solver")).getByRole("list", { name: "Mode" }).getByRole("listitem");
  await expect(mode).toHaveText(["Swim for 1.5 s", /^After air\. .*water/, /^Refused [\d.]+ s ago: No dash/]);
  await expect(playground.element.locator(".readouts")).toContainText("Swim");
});

test("a character is made to fly in the Tune panel, and rises and sinks by jump and crouch", async ({ playground }) => {
  await playground.open();
  await playground.load(FLOOR);
  const panel = await playground.openPanel("Tune");
  await panel.getByRole("combobox", { name: "Locomotion" }).selectOption("fly");
  await expect(panel.getByText("to rise and")).toBeVisible();
  await playground.element.evaluate((element) => element.focus());
  await playground.hold(["Space"], 60);
  const { position, mode } = (await playground.step(60)).character;
  expect(mode).toBe("fly");
  expect(position[1]).toBeCloseTo(4, 0);
  expect((await playground.hold(["KeyC"], 30)).character.velocity[1]).toBeCloseTo(-4, 1);
});

test("a gamepad dashes by X and dives by B", async ({ playground, page }) => {
  await page.addInitScript(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false }));
    window.pad = { connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [window.pad];
  });
  const press = async (button) => {
    await page.evaluate((button) => Object.assign(window.pad.buttons[button], { pressed: true }), button);
    await playground.frames();
  };
  await playground.open("scenario=parkour");
  await press(2);
  expect((await playground.step()).character.mode).toBe("dash");
  await playground.step(180);
  await press(1);
  expect((await playground.step(120)).character.position[1]).toBeCloseTo(-3.9, 1);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

  test("Dash lies over Jump, and Crouch dives", async ({ playground, page }) => {
    await playground.open("scenario=parkour");
    const button = (name) => playground.element.getByRole("button", { name, exact: true });
    const [dash, jump, crouch] = await Promise.all(
      ["Dash", "Jump", "Crouch"].map((name) => button(name).boundingBox()),
    );
    expect(jump.y - (dash.y + dash.height)).toBeGreaterThan(0);
    expect(Math.hypot(dash.x - jump.x, dash.y - jump.y)).toBeLessThan(100);
    await button("Dash").tap();
    expect((await playground.step()).character.mode).toBe("dash");
    await playground.step(180);

    const session = await page.context().newCDPSession(page);
    const touchPoints = [{ x: crouch.x + crouch.width / 2, y: crouch.y + crouch.height / 2 }];
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    expect((await playground.step(120)).character.position[1]).toBeCloseTo(-3.9, 1);
  });
});
