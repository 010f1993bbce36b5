import AxeBuilder from "@axe-core/playwright";
import { expect, FLOOR, test } from "./harness.ts";

// Wide enough for the gizmo to clear the panel.
test.use({ viewport: { width: 1000, height: 500 }, deviceScaleFactor: 0.5 });

const BOX = { name: "Crate", shape: { box: { size: [2, 2, 2] } }, position: [0, 1, -5] };
const SCENE = { ...FLOOR, pieces: [...FLOOR.pieces, BOX], camera: { pitchDegrees: 10 } };

/** The editor on a floor with a crate straight ahead, and ways to work it. */
async function edit(playground) {
  await playground.open();
  await playground.load(SCENE);
  const panel = await playground.openPanel("Edit");
  const { mouse } = playground.page;
  const centreOf = async (selector) => {
    await playground.frames();
    const { x, y, width, height } = await playground.element.locator(selector).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  return {
    panel,
    centreOf,
    press: (name) => panel.getByRole("button", { name, exact: true }).click(),
    box: (name) => panel.getByRole("textbox", { name, exact: true }),
    list: panel.getByRole("combobox", { name: "Selected item" }),
    async drag([x, y], right, down, button = "left") {
      await mouse.move(x, y);
      await mouse.down({ button });
      await mouse.move(x + right, y + down, { steps: 3 });
      await mouse.up({ button });
    },
  };
}

test("the gizmo moves, turns and resizes what was clicked, and each drag is one step to undo", async ({
  playground,
  page,
}) => {
  const { press, box, drag, centreOf } = await edit(playground);
  await page.mouse.click(500, 240);
  await expect(box("Name")).toHaveValue("Crate");

  const [x] = await centreOf(".grip.middle .tip");
  await drag(await centreOf(".grip.x .tip"), -150, 0);
  // The crate stays under the pointer, to within half a step of the grid.
  expect(Math.abs((await centreOf(".grip.middle .tip"))[0] - (x - 150))).toBeLessThan(8);
  await expect(box("Position x")).toHaveValue(/^-\d(\.(25|5|75))?$/);
  await expect(box("Position y")).toHaveValue("1");

  await press("Resize");
  await drag(await centreOf(".grip.y .tip"), 0, -45);
  await expect(box("Size y")).toHaveValue(/^(2\.9|3|3\.1)$/);
  await press("Turn");
  // From the ring's upper right to its upper left, clear of where the other two cross it.
  const [ringX, ringY] = await centreOf(".grip.z .line");
  const { width } = await playground.element.locator(".grip.z .line").boundingBox();
  await drag([ringX + width / Math.sqrt(8), ringY - width / Math.sqrt(8)], -width / Math.SQRT2, 0);
  await expect(box("Rotation z")).toHaveValue("90");

  for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
  await expect(box("Position x")).toHaveValue("0");
  await expect(box("Size y")).toHaveValue("2");
  await page.keyboard.press("Control+Shift+z");
  await expect(box("Position x")).not.toHaveValue("0");
  expect((await playground.hold(["KeyW"], 120)).character.position[2]).toBeLessThan(-6);
});

test("a piece is made climbable, water and unwalkable, and water is still selected by a click", async ({
  playground,
  page,
}) => {
  const { panel, box, list } = await edit(playground);
  const flip = (name) => panel.getByRole("switch", { name, exact: true }).click();
  const modesAhead = async () => {
    await playground.frames();
    await playground.element.evaluate((element) => element.focus());
    const states = await playground.holding(["KeyW"], () => playground.trace(120, 10));
    return states.map(({ character }) => character.mode);
  };
  await list.selectOption({ label: "Crate" });
  await flip("Water");
  await playground.frames();
  await list.selectOption({ label: "The whole scene" });
  // The edited scene takes a moment to be built.
  await expect(async () => {
    await page.mouse.click(500, 240);
    await expect(box("Name")).toHaveValue("Crate", { timeout: 1000 });
  }).toPass();
  expect(await modesAhead()).toContain("swim");
  await flip("Water");
  await flip("Climbable");
  await playground.frames();
  await playground.element.evaluate((element) => element.focus());
  await playground.tap("KeyR");
  expect(await modesAhead()).toContain("climb");

  await list.selectOption({ label: "Box" });
  await playground.enter("Friction", 0.05);
  await playground.frames();
  await playground.element.evaluate((element) => element.focus());
  await playground.tap("KeyR", 5);
  // A quarter of a second at a twentieth of 40 m/s².
  expect((await playground.hold(["KeyW"], 15)).character.velocity[2]).toBeCloseTo(-0.5, 1);
  await flip("Walkable");
  await expect.poll(async () => (await playground.step(5)).character.grounded).toBe(false);
});

test("the view stays where it was flown through an edit, and follows the character again in play", async ({
  playground,
}) => {
  const { drag } = await edit(playground);
  const cameraX = async () => (await playground.frames().then(() => playground.state())).camera.position[0];
  await drag([200, 300], 200, 0, "right");
  const panned = await cameraX();
  expect(panned).toBeLessThan(-1);
  await playground.holding(["KeyA"], () => expect.poll(cameraX).toBeLessThan(panned - 0.5));
  const flown = await cameraX();
  await playground.enter("Title", "Moved");
  expect(await cameraX()).toBeCloseTo(flown);
  await playground.step(1);
  await expect.poll(cameraX).toBeCloseTo(0);
});

test("tags, the spawn and a gravity zone act on the character, and tuning outlasts them", async ({
  playground,
  page,
}) => {
  const { panel, press, box, list } = await edit(playground);
  await playground.openPanel("Tune");
  await playground.enter("Speed", 8);
  await playground.openPanel("Edit");

  await press("Place the spawn");
  await page.mouse.click(200, 380);
  await expect(box("Position x")).toHaveValue(/^-/);
  const [spawnX, , spawnZ] = (await playground.state()).character.position;
  await list.selectOption({ label: "Box" });
  await playground.enter("Conveyor x", 2);
  expect((await playground.step(60)).character.position[0] - spawnX).toBeCloseTo(2, 0);
  await press("Undo");

  await press("Add");
  await press("Add gravity zone");
  await playground.enter("Position x", spawnX);
  await playground.enter("Position y", 1);
  await playground.enter("Position z", spawnZ);
  await playground.enter("Size y", 400);
  expect((await playground.step(90)).character.up).toEqual([0, 0, 1].map((value) => expect.closeTo(value, 1)));
  await playground.enter("Size x", -1);
  await expect(panel).toContainText(/Size x must be [^:]*\./);
  await expect(box("Size x")).toHaveValue("3");

  await press("Delete");
  await expect(list).not.toContainText("Gravity zone");
  expect((await playground.hold(["KeyS"], 60)).character.velocity[2]).toBeCloseTo(8);
});

test("a piece that is made a rigid body can be pushed, in the same view", async ({ playground }) => {
  const { panel, list, box, drag } = await edit(playground);
  await list.selectOption({ label: "Crate" });
  await drag([200, 400], 100, 0);
  const camera = () => playground.frames().then(async () => (await playground.state()).camera.position);
  const before = await camera();
  await panel.getByRole("switch", { name: "Rigid body" }).check();
  await expect(box("Mass")).toHaveValue("20");
  expect(await camera()).toEqual(before.map((value) => expect.closeTo(value, 2)));
  await drag([300, 400], -100, 0);
  await playground.frames();
  expect((await playground.hold(["KeyW"], 180)).character.position[2]).toBeLessThan(-4.5);
});

test("undo brings back the run that an edit ended, and so does a cancelled drag", async ({ playground, page }) => {
  const { press, list, centreOf } = await edit(playground);
  const run = async () => playground.state().then(({ tick, hash }) => ({ tick, hash }));
  await playground.hold(["KeyS"], 30);
  const played = await run();
  await list.selectOption({ label: "Crate" });
  await playground.enter("Position x", 1);
  await expect(playground.element.getByText("Undo brings the old one back")).toBeVisible();
  expect((await run()).tick).toBe(0);
  await playground.hold(["KeyA"], 40);
  const tried = await run();

  await press("Undo");
  await expect.poll(run).toEqual(played);
  await press("Redo");
  await expect.poll(run).toEqual(tried);

  await press("Look at");
  const [x, y] = await centreOf(".grip.x .tip");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 100, y, { steps: 3 });
  await expect.poll(async () => (await run()).tick).toBe(0);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect.poll(run).toEqual(tried);
});

test("the JSON view marks a fault on its line, and keeps the text until it is mended", async ({ playground }) => {
  const { panel, press, box } = await edit(playground);
  await press("JSON");
  const text = box("Scenario JSON");
  const written = await text.inputValue();
  const line = written.split("\n").findIndex((each) => each.includes("[2, 2, 2]")) + 1;
  await text.fill(written.replace("[2, 2, 2]", "[2, true, 2]"));
  await expect(panel).toContainText(`Line ${line}: pieces[1].shape.box.size[1]`);
  await expect(panel.locator("mark")).toHaveText("true");

  // Only building the scene finds this one.
  await text.fill(written.replace('"name": "Crate"', '"hinge": { "axis": [0, 1, 0] }'));
  await press("Apply");
  await expect(panel.locator("mark")).toHaveText('"hinge"');
  await expect(text).toHaveValue(/hinge/);

  await text.fill(written.replace("[0, 1, -5]", "[0, 1, -3]"));
  await text.press("Control+Enter");
  await text.blur();
  expect((await playground.hold(["KeyW"], 90)).character.position[2]).toBeCloseTo(-1.7, 1);
});

test("work by keyboard survives a reload, and Back and Forward", async ({ playground, page }) => {
  await playground.open("scenario=half-pipe");
  const panel = await playground.openPanel("Edit");
  const spheres = panel.getByRole("option", { name: "Sphere" });
  await panel.getByRole("combobox", { name: "Selected item" }).focus();
  for (const key of [
    "Tab",
    "Enter",
    "Tab",
    "Tab",
    "Tab",
    "Tab",
    "Enter",
    "Control+d",
    "Control+d",
    "Delete",
    "PageUp",
  ]) {
    await page.keyboard.press(key);
  }
  await expect(spheres).toHaveCount(2);
  await panel.getByRole("combobox", { name: "Selected item" }).selectOption({ label: "Loop" });
  const { violations } = await new AxeBuilder({ page })
    .include({ fromShadowDom: ["surefoot-playground", ".drawer"] })
    .analyze();
  expect(violations).toEqual([]);

  await page.reload();
  await playground.ready();
  await playground.openPanel("Edit");
  await expect(spheres).toHaveCount(2);
  await page.goBack();
  await expect(spheres).toHaveCount(0);
  await page.goForward();
  await expect(spheres).toHaveCount(2);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

  test("a finger selects a piece and drags its arrow", async ({ playground, page }) => {
    const { box, centreOf } = await edit(playground);
    await playground.frames();
    await page.touchscreen.tap(187, 170);
    await expect(box("Name")).toHaveValue("Crate");
    const [x, y] = await centreOf(".grip.x .tip");
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x, y });
    for (const moved of [20, 40, 60]) await touch("touchMove", { x: x - moved, y });
    await touch("touchEnd");
    await expect(box("Position x")).toHaveValue(/^-[12]/);
  });
});
