import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { crc32, deflateSync } from "node:zlib";
import { NodeIO } from "@gltf-transform/core";
import { rigFiles } from "../unit/files/samples.ts";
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

/** The robot without its clips, and a file for each of them that has no mesh. */
async function robotInParts() {
  const part = async (name, change) => {
    const document = await paintedRobot();
    change(document.getRoot());
    return { name, bytes: await io.writeBinary(document) };
  };
  const clipFile = (clip) =>
    part(`${clip} cycle.glb`, (root) => {
      for (const node of root.listNodes()) node.setMesh(null).setSkin(null);
      for (const animation of root.listAnimations())
        animation.getName() === clip ? animation.setName("mixamo.com") : animation.dispose();
    });
  const model = await part("robot.glb", (root) => root.listAnimations().map((animation) => animation.dispose()));
  return { model, walk: await clipFile("walk"), run: await clipFile("run") };
}

test("a level, a character and its clips open together, and more clips are added and kept", async ({
  playground,
  page,
}) => {
  const { model, walk, run } = await robotInParts();
  await playground.dropFiles([run]);
  await expect(playground.alert).toContainText("run cycle.glb has clips but no model");
  const yard = { name: "yard.obj", bytes: Buffer.from("v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4") };
  const panel = await playground.openPanel("Open");
  await playground.dropFiles([walk, yard, model]);
  await expect(selected(panel.getByLabel("Walk", { exact: true }))).toHaveText("walk cycle");
  await expect(selected(panel.getByLabel("Run", { exact: true }))).toHaveText("The mannequin's");
  await expect(panel.getByLabel("Up axis")).toBeVisible();
  await expect.poll(() => greenPixels(playground)).toBeGreaterThan(75);

  await playground.dropFiles([run]);
  await expect(selected(panel.getByLabel("Run", { exact: true }))).toHaveText("run cycle");
  await expect(await projectRows(playground)).toContainText([/yard/]);
  await page.reload();
  await playground.ready();
  await playground.openPanel("Open");
  await expect(panel.getByLabel("Run", { exact: true }).locator("option")).toHaveText([
    "None",
    "walk cycle",
    "run cycle",
  ]);
});

/** A PNG of one row of RGBA texels. It names a gamma of 0.1, which would turn them almost black. */
function png(texels) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([word(texels.length), word(1), Buffer.of(8, 6, 0, 0, 0)])),
    chunk("gAMA", word(10_000)),
    chunk("IDAT", deflateSync(Uint8Array.of(0, ...texels.flat()))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** The robot with every vertex at `u` in a texture. */
async function texturedRobot(name, texels, { u = 0.5, alphaMode = "OPAQUE", wrap = 10497 }) {
  const document = await io.readBinary(readFileSync(ROBOT));
  const texture = document.createTexture().setImage(png(texels)).setMimeType("image/png");
  for (const material of document.getRoot().listMaterials()) {
    material.setBaseColorFactor([1, 1, 1, 1]).setBaseColorTexture(texture).setAlphaMode(alphaMode);
    material.getBaseColorTextureInfo().setWrapS(wrap);
  }
  for (const primitive of document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives())) {
    const uvs = new Float32Array(2 * primitive.getAttribute("POSITION").getCount()).fill(u);
    primitive
      .setAttribute("COLOR_0", null)
      .setAttribute("TEXCOORD_0", document.createAccessor().setType("VEC2").setArray(uvs));
  }
  return { name, bytes: await io.writeBinary(document) };
}

for (const backend of ["webgpu", "webgl"]) {
  test(`a skin is drawn with glTF's alpha modes and wraps, and no gamma, on ${backend}`, async ({
    playground,
    page,
  }) => {
    await page.goto("about:blank");
    await playground.open(`scenario=tilt-world&backend=${backend}`);
    await playground.load(FLOOR);
    const panel = await playground.openPanel("Open");
    const green = (alpha) => [0, 180, 0, alpha];
    const cases = [
      [true, [green(0)], {}],
      [false, [green(100)], { alphaMode: "MASK" }],
      [true, [green(150)], { alphaMode: "MASK" }],
      [false, [green(30)], { alphaMode: "BLEND" }],
      [true, [green(230)], { alphaMode: "BLEND" }],
      [false, [[180, 0, 0, 255], green(255)], { u: 1.25 }],
      [true, [[180, 0, 0, 255], green(255)], { u: 1.25, wrap: 33071 }],
    ];
    for (const [at, [isGreen, texels, options]] of cases.entries()) {
      await playground.dropFiles([await texturedRobot(`case-${at}.glb`, texels, options)]);
      await expect(panel).toContainText(`case-${at}.glb: `);
      await expect.poll(async () => (await greenPixels(playground)) > 40, { message: `case ${at}` }).toBe(isGreen);
    }
  });
}

test.describe("undrawn", () => {
  test.use({ drawn: false });

  test("the sample rigs need no set-up", async ({ playground }) => {
    const rigs = Object.entries(rigFiles()).filter(([name]) => name !== "viverse-walk.glb");
    test.skip(rigs.length === 0, "The sample rigs are absent.");
    test.slow();
    const panel = await playground.openPanel("Open");
    for (const [name, path] of rigs) {
      await playground.dropFiles([path]);
      await expect(panel).toContainText(`${name}: `, { timeout: 30_000 });
      await expect(panel.locator(".error")).toHaveCount(0);
      const legs = name.includes("Fox") ? "4" : name.includes("spider") ? "8" : "2";
      await expect(selected(panel.getByLabel("Number of legs"))).toHaveText(legs);
    }
  });
});
