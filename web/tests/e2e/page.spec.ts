// The site's page: its address, its panels, its messages, and who can use it.

import AxeBuilder from "@axe-core/playwright";
import schema from "../../scenarios/scenario.schema.json" with { type: "json" };
import { distance, expect, FLOOR, test } from "./harness.ts";

test.use({ deviceScaleFactor: 0.5 });

test("the picker, the address and the history agree", async ({ playground, page }) => {
  await playground.open();
  const picker = playground.element.getByRole("combobox", { name: "Scenario" });
  const scenario = async () => (await playground.state()).scenario;
  expect(await scenario()).toBe("gravity-flip");

  await picker.selectOption("planets");
  await expect(page).toHaveURL(/#scenario=planets$/);
  await expect(page).toHaveTitle(/Planets/);
  await page.goBack();
  await expect.poll(scenario).toBe("gravity-flip");
  await page.goForward();
  await expect.poll(scenario).toBe("planets");

  await page.goto("./#scenario=half-pipe&embed=1&backend=webgl");
  await playground.ready();
  expect(await playground.state()).toMatchObject({ scenario: "half-pipe", backend: "webgl" });
  await expect(picker).toBeHidden();
  await expect(playground.element.getByRole("button", { name: "Tune" })).toBeHidden();
});

test("bad input gets a message that names the cause, and the run goes on", async ({ playground }) => {
  await playground.open("scenario=no-such-place");
  await expect(playground.alert).toContainText('no scenario named "no-such-place"');
  const before = await playground.hold(["KeyW"], 20);

  const broken = { version: 1, pieces: [{ shape: { box: { size: "big" } } }] };
  await expect(playground.load(broken)).rejects.toThrow("pieces[0].shape.box.size");
  await expect(playground.alert).toContainText("pieces[0].shape.box.size");
  await expect(playground.load(7)).rejects.toThrow("load takes");
  await expect(playground.step(-1)).rejects.toThrow("count must be");
  expect(await playground.state()).toMatchObject({ scenario: "gravity-flip", hash: before.hash });

  const markup = '<img src="x" alt="">';
  await playground.load({ ...FLOOR, title: markup, caption: markup, labels: [{ text: markup, position: [0, 1, -3] }] });
  await expect(playground.element.getByRole("heading", { name: markup })).toBeVisible();
  await expect(playground.element.locator("img")).toHaveCount(0);
  await expect(playground.alert).toBeEmpty();
});

test("a simulation that cannot be downloaded is reported", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("alert").filter({ hasText: "could not be loaded" })).toBeVisible();
  await expect(page.evaluate(() => document.querySelector("surefoot-playground").ready)).rejects.toThrow();
});

test("every setting can be tuned live, and a refused value is taken back", async ({ playground }) => {
  await playground.open();
  await playground.load(FLOOR);
  const panel = await playground.openPanel("Tune");
  // Besides the settings there are gravity's strength and the switch for the paths.
  await expect(panel.locator(".field")).toHaveCount(Object.keys(schema.$defs.Settings.properties).length + 2);

  await expect(panel.locator(".changed")).toHaveCount(0);
  await expect(panel.getByRole("textbox", { name: "Mask" })).toHaveValue("4294967295");
  await playground.step(5);
  await playground.enter("Speed", "6,5");
  await playground.enter("Acceleration", "inf");
  expect((await playground.hold(["KeyW"], 1)).character.velocity[2]).toBeCloseTo(-6.5, 3);
  await playground.enter("Strength", 3);
  expect((await playground.step()).gravity.strength).toBe(3);
  await expect(panel.locator(".changed label")).toHaveText(["Speed", "Acceleration", "Strength"]);

  await playground.enter("Radius", -1);
  await expect(playground.alert).toHaveText("Radius must be a number from 0.02 to 100.");
  await expect(panel.getByRole("textbox", { name: "Radius" })).toHaveValue("0.3");

  await panel.getByRole("button", { name: "Restore all" }).click();
  await expect(panel.locator(".changed")).toHaveCount(0);
  const restored = await playground.hold(["KeyW", "Space"], 30);
  expect(restored.character.grounded, "Space jumps, and does not press the button again").toBe(false);
  expect(restored.gravity.strength).toBeCloseTo(9.81, 4);
});

test("the panels work by keyboard alone", async ({ playground, page }) => {
  await playground.open();
  await playground.load(FLOOR);
  const tabTo = async (control) => {
    for (let presses = 0; !(await control.evaluate((element) => element.matches(":focus"))); presses++) {
      expect(presses).toBeLessThan(30);
      await page.keyboard.press("Tab");
    }
  };
  const opener = playground.element.getByRole("button", { name: "Camera" });
  await tabTo(opener);
  await page.keyboard.press("Enter");
  await tabTo(playground.element.getByRole("switch", { name: "First person" }));
  await page.keyboard.press("Space");
  const { camera, character } = await playground.step(60);
  expect(character.position[1], "Space worked the switch, and did not jump").toBeLessThan(0.05);
  expect(distance(camera.position, [0, 1.62, 0])).toBeLessThan(0.1);

  await tabTo(playground.element.getByRole("slider", { name: "Field of view" }));
  await page.keyboard.press("ArrowRight");
  await expect(playground.element.getByRole("textbox", { name: "Field of view" })).toHaveValue("56");
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();
  await expect(opener).toHaveAttribute("aria-expanded", "false");
});

test("axe finds no serious fault in any panel, light or dark", async ({ playground, page }) => {
  await page.setViewportSize({ width: 1000, height: 600 });
  await playground.open("scenario=stepping-stones");
  const check = async (view) => {
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await axe.analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      view,
    ).toEqual([]);
  };
  for (const name of ["Tune", "Camera", "Solver", "Open", "Edit"]) {
    await playground.openPanel(name);
    await check(name);
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.load("compare");
  await playground.openPanel("Solver");
  await check("dark");
  await playground.element.getByRole("button", { name: "Share" }).click();
  await expect(playground.element.getByRole("dialog")).toBeVisible();
  await check("Share");
});

test("rigid bodies are downloaded only when needed, and the run survives the change", async ({ playground, page }) => {
  const downloads = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && downloads.push(request.url()));
  await playground.open();
  await playground.load(FLOOR);
  const before = await playground.hold(["KeyW"], 60);
  const panel = await playground.openPanel("Tune");
  const mover = panel.getByRole("combobox", { name: "Mover" });
  await mover.selectOption("separation");
  await playground.step(10);
  expect(downloads, "the simulation and one renderer").toHaveLength(2);

  await mover.selectOption("rigid-body");
  await expect.poll(() => downloads.length).toBe(3);
  await expect(playground.element.getByRole("progressbar")).toHaveCount(0);
  await expect(mover).toHaveValue("rigid-body");
  await mover.blur();
  const after = await playground.hold(["KeyW"], 60);
  expect(after.tick).toBe(130);
  expect(after.character.position[2]).toBeLessThan(before.character.position[2] - 2);
  await expect(mover).toHaveValue("rigid-body");
});
