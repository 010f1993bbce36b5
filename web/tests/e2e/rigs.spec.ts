import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { NodeIO } from "@gltf-transform/core";
import { listSamples } from "../unit/files/samples.ts";
import { expect, FLOOR, test } from "./harness.ts";
import { projectRows } from "./project-helpers.ts";

const ROBOT = fileURLToPath(new URL("../../examples/three/robot.glb", import.meta.url));

const io = new NodeIO();

async function paintedRobot() {
  const document = await io.readBinary(readFileSync(ROBOT));
  for (const material of document.getRoot().listMaterials()) material.setBaseColorFactor([0, 1, 0, 1]);
  return document;
}

/** The robot, painted pure green, as a .gltf with its buffer beside it. */
async function greenRobot(change = () => {}) {
  const document = await paintedRobot();
  change(document.getRoot());
  const { json, resources } = await io.writeJSON(document, { basename: "robot" });
  const companions = Object.entries(resources).map(([name, bytes]) => ({ name, bytes }));
  return [{ name: "robot.gltf", bytes: Buffer.from(JSON.stringify(json)) }, ...companions];
}

async function greenPixels(playground) {
  await playground.step(1);
  const picture = await playground.element.screenshot();
  return playground.page.evaluate(async (data) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const { data: texels } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    return texels.filter((green, at) => at % 4 === 1 && green > 2 * Math.max(texels[at - 1], texels[at + 1], 30))
      .length;
  }, picture.toString("base64"));
}

const selected = (field) => field.locator("option:checked");

/** Picks a built-in scenario, and gives the address that the page then takes. */
async function pick({ page, element }, name) {
  const before = page.url();
  await element.getByRole("combobox", { name: "Scenario" }).selectOption(name);
  await expect(page).not.toHaveURL(before);
  return page.url();
}

test.use({ viewport: { width: 800, height: 480 }, deviceScaleFactor: 0.5, drawn: true });

test.beforeEach(async ({ playground }) => {
  await playground.open("scenario=tilt-world");
  await playground.load(FLOOR);
});

test("a skinned glTF becomes the character, can be corrected, and gives way to the mannequin", async ({
  playground,
}) => {
  expect(await greenPixels(playground)).toBe(0);
  await playground.dropFiles(await greenRobot());
  await expect.poll(() => greenPixels(playground)).toBeGreaterThan(75);

  const panel = await playground.openPanel("Open");
  const leg = panel.getByRole("group", { name: "Leg 1" });
  await expect(selected(leg.getByLabel("Knee"))).toHaveText("shinL");
  await expect(selected(panel.getByLabel("Walk", { exact: true }))).toHaveText("walk");
  await leg.getByLabel("Knee").selectOption({ label: "head" });
  await expect(panel.getByRole("status")).toContainText("robot.gltf cannot be the character");
  await leg.getByLabel("Ankle").selectOption({ label: "footL" });
  await expect(selected(leg.getByLabel("Knee"))).toHaveText("shinL");
  await expect(panel.getByRole("status")).toHaveCount(0);
  await panel.getByLabel("Walk", { exact: true }).selectOption({ label: "run" });
  await expect(selected(panel.getByLabel("Walk", { exact: true }))).toHaveText("run");

  await panel.getByRole("button", { name: "Use the mannequin" }).click();
  await expect.poll(() => greenPixels(playground)).toBe(0);
});

test("a dropped rig and its facing change the picture, and leave the run and the tuning alone", async ({
  playground,
}) => {
  await playground.openPanel("Tune");
  await playground.enter("Speed", 7);
  const { hash } = await playground.hold(["KeyW"], 30);
  const panel = await playground.openPanel("Open");
  await playground.dropFiles(await greenRobot());
  await panel.getByLabel("Facing").selectOption("+X");
  await expect(panel.getByRole("button", { name: "Undo corrections" })).toBeEnabled();
  expect(await playground.state()).toMatchObject({ tick: 30, hash });
  expect((await playground.hold(["KeyW"], 30)).character.velocity[2]).toBeCloseTo(-7);
  expect(await greenPixels(playground)).toBeGreaterThan(75);

  await playground.openPanel("Tune");
  await playground.element.getByLabel("Mover").selectOption("rigid-body");
  await expect(playground.element.getByRole("button", { name: "Undo", exact: true })).toHaveAttribute("title", /Mover/);
  await expect.poll(() => greenPixels(playground)).toBeGreaterThan(75);
});

test("correcting a rig in a later scene leaves the scene that it was dropped on in the history", async ({
  playground,
  page,
}) => {
  const panel = await playground.openPanel("Open");
  await playground.dropFiles([ROBOT]);
  await expect(page).toHaveURL(/#project=/);
  await pick(playground, "planets");
  await playground.element.getByRole("button", { name: "Pause" }).click();
  await panel.getByLabel("Facing").selectOption("+X");
  await expect(panel.getByRole("button", { name: "Undo corrections" })).toBeEnabled();
  await page.goBack();
  await expect.poll(async () => (await playground.state()).scenario).toBe("custom");
  await expect(selected(panel.getByLabel("Facing"))).toHaveText("As found");
});

test("a rig that is worn into built-in scenarios survives a reload, and those picked in a row share one project", async ({
  playground,
  page,
}) => {
  const panel = await playground.openPanel("Open");
  await playground.dropFiles([ROBOT]);
  await expect(page).toHaveURL(/#project=/);
  await pick(playground, "planets");
  await playground.element.getByRole("combobox", { name: "Scenario" }).selectOption("half-pipe");
  await expect(await projectRows(playground)).toHaveText([/^Half-pipe/, /^Floor/]);

  await page.reload();
  await playground.ready();
  expect((await playground.state()).scenario).toBe("half-pipe");
  await playground.openPanel("Open");
  await expect(panel).toContainText("robot.glb: ");
  await page.goBack();
  await expect.poll(async () => (await playground.state()).scenario).toBe("custom");
});

test("a scenario carries its rig", async ({ playground }) => {
  const data = Buffer.from(await io.writeBinary(await paintedRobot())).toString("base64");
  await playground.load({ ...FLOOR, rig: { name: "robot.glb", data, options: { roles: { walk: null } } } });
  await expect.poll(() => greenPixels(playground)).toBeGreaterThan(75);

  await playground.load({ ...FLOOR, rig: { name: "robot.glb", data: data.slice(0, 400) } });
  await expect(playground.alert).toContainText("Cannot read robot.glb: it is cut short");
  expect(await greenPixels(playground)).toBe(0);
});

test("a rig with no legs says so, and the scene goes on", async ({ playground }) => {
  const { hash } = await playground.hold(["KeyW"], 10);
  const pole = await greenRobot((root) => {
    for (const animation of root.listAnimations()) animation.dispose();
    const [first, ...rest] = root.listSkins()[0].listJoints();
    rest.reduce((parent, joint) => parent.addChild(joint.setName("").setTranslation([0, 0.1, 0])) && joint, first);
  });
  await playground.dropFiles(pole);
  await expect(playground.alert).toContainText(/robot.gltf cannot be the character: .*leg/);
  expect(await playground.state()).toMatchObject({ tick: 10, hash });
  await expect(await playground.openPanel("Open")).toContainText("Leg 2");
});

test("the sample rigs need no set-up", async ({ playground }) => {
  const rigs = listSamples("rigs");
  test.skip(rigs.length === 0, "The sample rigs are absent.");
  const panel = await playground.openPanel("Open");
  for (const { name, path } of rigs) {
    await playground.dropFiles([path]);
    await expect(panel).toContainText(`${name}: `, { timeout: 30_000 });
    await expect(panel.getByRole("status")).toHaveCount(0);
    await expect(selected(panel.getByLabel("Number of legs"))).toHaveText(name.includes("Fox") ? "4" : "2");
  }
});
