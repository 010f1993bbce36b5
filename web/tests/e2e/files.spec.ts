import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { encode } from "../unit/files/geometry.ts";
import { dracoGlb, GltfFile } from "../unit/files/gltf.ts";
import { listSamples } from "../unit/files/samples.ts";
import { roughGround } from "../unit/share/scenes.ts";
import { distance, expect, test } from "./harness.ts";

/** A floor 20 m square at a height of 3 m with a bank of 34° at each side, written through `move`. */
function yard(move = (point) => point) {
  const corners = [
    [-10, -10],
    [-10, 10],
    [10, 10],
    [10, -10],
  ];
  const vertices = [3, 7].flatMap((y) =>
    corners.map(
      ([x, z]) => `v ${move([x, y, z].map((value, axis) => (axis !== 1 && y > 3 ? 1.6 * value : value))).join(" ")}`,
    ),
  );
  const banks = [1, 2, 3, 4].map((at) => `f ${at} ${at + 4} ${(at % 4) + 5} ${(at % 4) + 1}`);
  return encode([...vertices, "o floor", "f 1 2 3 4", "o <b>banks</b>", ...banks].join("\n"));
}

/** A glTF floor at height `y` whose buffer is a file of its own. */
function deck(y, uri) {
  const file = new GltfFile();
  file.json.nodes.push({ mesh: file.mesh([-9, y, -9, -9, y, 9, 9, y, -9, 9, y, 9], { mode: 5 }) });
  return { gltf: file.gltf(uri), bin: file.data };
}

function loadFiles(playground, files) {
  const contents = Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes).toString("base64")]);
  return playground.element.evaluate((element, contents) => {
    const list = contents.map(([path, data]) => {
      const file = new File([Uint8Array.fromBase64(data)], path.split("/").at(-1));
      return Object.defineProperty(file, "webkitRelativePath", { value: path });
    });
    return element.loadFiles(list);
  }, contents);
}

/** Waits until no file is being read or built. */
async function settled(playground) {
  await playground.frames();
  await expect(playground.element.getByRole("progressbar")).toHaveCount(0, { timeout: 60_000 });
}

async function standingHeight(playground) {
  await settled(playground);
  const { character } = await playground.step(40);
  expect(character.grounded).toBe(true);
  return character.position[1];
}

test.use({ viewport: { width: 640, height: 560 }, deviceScaleFactor: 0.25 });

test.beforeEach(({ playground }) => playground.open("scenario=tilt-world"));

test("every sample level loads and can be walked", async ({ playground }) => {
  const levels = listSamples("levels");
  test.skip(levels.length === 0, "The sample levels are absent.");
  test.slow();
  for (const { name, path } of levels) {
    await test.step(name, async () => {
      await playground.dropFiles([path]);
      await expect.poll(async () => (await playground.state()).scenario, { timeout: 60_000 }).toBe(name);
      await standingHeight(playground);
      const start = (await playground.state()).character.position;
      const { character } = await playground.hold(["KeyW"], 40);
      expect(distance(character.position, start)).toBeGreaterThan(1.5);
      expect(character.grounded).toBe(true);
    });
  }
});

test("a folder, a zip and loose companions each open, and another model can be chosen", async ({ playground }) => {
  const requests = [];
  playground.page.on("request", (request) => requests.push(request.url()));
  const [low, high] = [deck(1, "data/%E7%94%BA.bin"), deck(2, "../deck.bin")];
  await loadFiles(playground, {
    "town/low.gltf": low.gltf,
    "town/data/町.bin": low.bin,
    "town/notes.txt": encode("hi"),
  });
  expect(await standingHeight(playground)).toBeCloseTo(1, 1);
  await loadFiles(playground, { "HIGH.GLTF": high.gltf, "Deck.bin": high.bin });
  expect(await standingHeight(playground)).toBeCloseTo(2, 1);

  await loadFiles(playground, {
    "all.zip": zipSync({ "a/low.gltf": low.gltf, "a/data/町.bin": low.bin, "yard.obj": yard() }),
  });
  expect(await standingHeight(playground)).toBeCloseTo(1, 1);
  const panel = await playground.openPanel("Open");
  await panel.getByLabel("Model").selectOption("all.zip/yard.obj");
  await expect(panel).toContainText("10 triangles");
  expect(await standingHeight(playground)).toBeCloseTo(3, 1);
  expect(requests.filter((url) => url.includes(".bin"))).toEqual([]);
});

test("a file that cannot be read is named, and the scene goes on", async ({ playground }) => {
  const { hash } = await playground.hold(["KeyW"], 10);
  const failures = [
    ["a.fbx", encode("Kaydara FBX Binary"), "Cannot read a.fbx: it is an FBX file"],
    ["a.zip", encode("<!doctype html>"), "Cannot read a.zip: it is an HTML page"],
    ["a.gltf", deck(0, "gone.bin").gltf, 'its companion file "gone.bin" is missing'],
    ["a.obj", encode("v 0 0 <i>"), 'line 1: "<i>" is not a number'],
    ["far.obj", yard((point) => point.map((value) => value * 1e30)), "Cannot open far.obj"],
  ];
  for (const [name, bytes, message] of failures) {
    await playground.dropFiles([{ name, bytes }]);
    await expect(playground.alert).toContainText(message);
    expect(await playground.state()).toMatchObject({ scenario: "tilt-world", tick: 10, hash });
  }
});

test("a level in centimetres with Z up is fixed by one click", async ({ playground }) => {
  await loadFiles(playground, { "yard.obj": yard(([x, y, z]) => [100 * x, -100 * z, 100 * y]) });
  await expect(playground.element.getByText("This level seems to be in centimetres and to have Z up.")).toBeVisible();
  await playground.element.getByRole("button", { name: "Scale by 0.01 and turn upright" }).click();
  expect(await standingHeight(playground)).toBeCloseTo(3, 1);

  const panel = await playground.openPanel("Open");
  await expect(panel).toContainText("32 × 32 m and 4 m tall");
  await playground.enter("Scale", 0.02);
  expect(await standingHeight(playground)).toBeCloseTo(6, 1);
  await playground.enter("Scale", -1);
  await expect(playground.alert).toContainText("Scale must be from");
  await expect(panel.getByLabel("Scale")).toHaveValue("0.02");
});

test("tuning and edits outlast a change of a level's scale and of its tags", async ({ playground }) => {
  await loadFiles(playground, { "yard.obj": yard() });
  const editor = await playground.openPanel("Edit");
  await editor.getByRole("combobox", { name: "Selected item" }).selectOption({ label: "level" });
  await playground.enter("Position y", 10);
  await playground.openPanel("Tune");
  await playground.enter("Speed", 2);
  const panel = await playground.openPanel("Open");
  await playground.enter("Scale", 2);
  await panel.getByRole("switch", { name: "floor" }).check();
  expect(await standingHeight(playground)).toBeCloseTo(16, 1);
  expect(Math.hypot(...(await playground.hold(["KeyW"], 30)).character.velocity)).toBeCloseTo(2);
});

test("a level that was scaled, tagged, edited and tuned plays the same after a reload", async ({
  playground,
  page,
}) => {
  const kept = (change) => change().then(() => settled(playground));
  await kept(() => loadFiles(playground, { "yard.obj": yard() }));
  const panel = await playground.openPanel("Open");
  await kept(() => playground.enter("Scale", 0.7));
  await kept(() => panel.getByRole("switch", { name: "<b>banks</b>" }).check());
  await playground.openPanel("Tune");
  await playground.enter("Speed", 3);
  const editor = await playground.openPanel("Edit");
  await editor.getByRole("combobox", { name: "Selected item" }).selectOption({ label: "level" });
  await kept(() => playground.enter("Position y", -0.1));
  await playground.openPanel("Open");
  const walk = () => playground.holding(["KeyW"], () => playground.trace(300, 20));
  const before = await walk();
  expect(Math.min(...before.map(({ character }) => character.up[1]))).toBeLessThan(0.9);

  await page.reload();
  await playground.ready();
  await expect.poll(async () => (await playground.state()).hash).toBe(before.at(-1).hash);
  await page.keyboard.press("KeyR");
  expect((await walk()).map(({ hash }) => hash)).toEqual(before.map(({ hash }) => hash));
});

test("a large level says that it is being built, also when the history leads to it", async ({ playground, page }) => {
  const { positions, indices } = roughGround(160, 1);
  const file = new GltfFile();
  file.json.nodes.push({
    mesh: file.mesh([...indices].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)])),
  });
  await loadFiles(playground, { "moor.gltf": file.gltf("moor.bin"), "moor.bin": file.data });
  await expect(page).toHaveURL(/#project=/);
  await page.goBack();
  await expect.poll(async () => (await playground.state()).scenario).toBe("tilt-world");

  const shown = await playground.element.evaluateHandle(({ shadowRoot }) => {
    const [notices, texts] = [shadowRoot.querySelector(".notices"), []];
    new MutationObserver(() => texts.push(notices.textContent)).observe(notices, { childList: true });
    return texts;
  });
  await page.goForward();
  await expect.poll(async () => (await playground.state()).scenario).toBe("moor.gltf");
  expect(await shown.jsonValue()).toEqual(["Building 51,200 triangles", ""]);
});

test("a folder that is dragged in from the disk opens", async ({ playground, page }, { outputDir }) => {
  const { gltf, bin } = deck(2, "data/deck.bin");
  const folder = join(outputDir, "town");
  mkdirSync(join(folder, "data"), { recursive: true });
  writeFileSync(join(folder, "deck.gltf"), gltf);
  writeFileSync(join(folder, "data", "deck.bin"), bin);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 320, y: 300, data });
  }
  await expect.poll(async () => (await playground.state()).scenario).toBe("deck.gltf");
  expect(await standingHeight(playground)).toBeCloseTo(2, 1);
});

test("a click places the character, and its up follows a tagged bank", async ({ playground }) => {
  await loadFiles(playground, { "yard.obj": yard() });
  await standingHeight(playground);
  const start = (await playground.state()).character.position;
  const panel = await playground.openPanel("Open");
  await panel.getByRole("button", { name: "Click to place" }).click();
  // Beside the panel, the character stands at x = 170.
  await playground.page.mouse.click(30, 340);
  expect(await standingHeight(playground)).toBeCloseTo(3, 1);
  expect(distance((await playground.state()).character.position, start)).toBeGreaterThan(1);

  const upsWhileWalking = async () =>
    (await playground.holding(["KeyW"], () => playground.trace(300, 20))).map(({ character }) => character.up[1]);
  await panel.getByRole("button", { name: "Click to tag" }).click();
  await playground.page.mouse.click(120, 420);
  await expect(panel.getByRole("switch", { name: "floor" })).toBeChecked();
  await panel.getByRole("switch", { name: "<b>banks</b>" }).check();
  await settled(playground);
  expect(Math.min(...(await upsWhileWalking()))).toBeCloseTo(6 / Math.hypot(6, 4), 1);
});

test("a closed mesh that is tagged as water is swum in, also after a reload", async ({ playground, page }) => {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => `v ${at & 1 ? 9 : -9} ${at & 2 ? 6 : 2} ${at & 4 ? -2 : -9}`);
  const sides = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"];
  const faces = sides.map((side) => `f ${side.replace(/\d/g, (vertex) => String(Number(vertex) - 9))}`);
  const tank = encode(["", "o tank", ...corners, ...faces].join("\n"));
  await loadFiles(playground, { "yard.obj": Buffer.concat([yard(), tank]) });
  await standingHeight(playground);
  const editor = await playground.openPanel("Edit");
  await editor.getByRole("combobox", { name: "Selected item" }).selectOption({ label: "Spawn" });
  for (const [axis, value] of Object.entries({ x: 0, y: 3.1, z: -5 }))
    await playground.enter(`Position ${axis}`, value);

  const panel = await playground.openPanel("Open");
  await panel.getByRole("combobox", { name: "Tag" }).selectOption("water");
  await panel.getByRole("switch", { name: "tank" }).check();
  await expect.poll(async () => (await playground.step(5)).character.mode).toBe("swim");
  await panel.getByRole("combobox", { name: "Tag" }).selectOption("aligning");
  await expect(panel.getByRole("switch", { name: "tank" })).not.toBeChecked();

  await playground.element.evaluate((element) => element.focus());
  const { hash } = await playground.hold(["Space"], 60);
  await page.reload();
  await playground.ready();
  await expect.poll(async () => (await playground.state()).hash).toBe(hash);
  expect((await playground.step(300)).character.position[1]).toBeCloseTo(6 - 0.76 * 1.8, 1);
});

test("a click tags the mesh that is seen after the editor has moved the level", async ({ playground }) => {
  await loadFiles(playground, { "yard.obj": yard() });
  const editor = await playground.openPanel("Edit");
  await editor.getByRole("combobox", { name: "Selected item" }).selectOption({ label: "level" });
  await playground.enter("Position x", 100);
  const panel = await playground.openPanel("Open");
  // A change of scale finds the start again, on the level where it now is.
  await playground.enter("Scale", 2);
  await standingHeight(playground);
  await panel.getByRole("button", { name: "Click to tag" }).click();
  await playground.page.mouse.click(120, 420);
  await expect(panel.getByRole("switch", { name: "floor" })).toBeChecked();
});

test("Draco is decoded in a worker, or without one where the page's policy allows none", async ({ playground }) => {
  const { page, errors } = playground;
  const floorAt = (y) => dracoGlb([-9, y, -9, -9, y, 20, 20, y, -9]);
  const workers = [];
  page.on("worker", (worker) => workers.push(worker));
  await loadFiles(playground, { "low.glb": await floorAt(2) });
  expect(await standingHeight(playground)).toBeCloseTo(2, 1);
  expect(workers).toHaveLength(1);

  await page.evaluate(() => {
    const content = "script-src 'self' 'wasm-unsafe-eval'; connect-src 'none'; worker-src 'none'";
    document.head.append(
      Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }),
    );
  });
  await loadFiles(playground, { "high.glb": await floorAt(5) });
  expect(await standingHeight(playground)).toBeCloseTo(5, 1);
  expect(errors.splice(0)).toEqual([expect.stringContaining("worker-src")]);
});
