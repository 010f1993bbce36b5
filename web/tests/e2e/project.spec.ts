// Work is kept: through reloads, other tabs and storage that fails, and in what is shared.

import { readFileSync } from "node:fs";
import { rampsObj } from "../unit/share/ramps.ts";
import { fromTypedJson } from "../unit/share/typed-json.ts";
import { distance, expect, FLOOR, Playground, test } from "./harness.ts";
import { add, dropRamps, expectScene, panelOf, press, projectRows, reload, sceneOf, tune } from "./project-helpers.ts";

test.use({ viewport: { width: 800, height: 500 }, deviceScaleFactor: 0.25 });

const fixture = (name) => readFileSync(new URL(`../unit/share/fixtures/${name}`, import.meta.url));
const box = (playground, name) => playground.element.getByRole("textbox", { name, exact: true });
const runOf = async (playground) => playground.state().then(({ tick, hash }) => ({ tick, hash }));

async function openFloor(playground) {
  await playground.open();
  await playground.load(FLOOR);
}

test("a far level opens at the origin, and keeps its start, its one piece and its meshes' names", async ({
  playground,
}) => {
  await openFloor(playground);
  await dropRamps(
    playground,
    "site.obj",
    rampsObj((point) => point.with(0, point[0] + 4_500_000)),
  );
  await expect(playground.element.getByText("brought to the origin").first()).toBeVisible();
  const { characters } = await sceneOf(playground);
  const walked = await playground.hold(["KeyW"], 30);
  expect(distance(walked.character.position, characters[0].position)).toBeGreaterThan(1);
  await (await panelOf(playground, "Open")).getByRole("switch", { name: "east" }).check();
  await expectScene(playground, { tags: ["east"], characters });

  const list = (await panelOf(playground, "Edit")).getByRole("combobox", { name: "Selected item" });
  await expect(list.getByRole("option", { name: "level" })).toHaveCount(1);
  await list.selectOption({ label: "level" });
  await playground.enter("Position y", -1);
  await reload(playground);
  await (await panelOf(playground, "Open")).getByRole("switch", { name: "west" }).check();
  const lowered = { position: [0, -1, 0] };
  await expectScene(playground, { tags: ["east", "west"], pieces: [lowered, lowered] });
});

test("what is built while the JSON has a typo stays, and a refusal goes with its cause", async ({
  playground,
  page,
}) => {
  await openFloor(playground);
  await tune(playground, "Max slope", 200);
  await expect(playground.alert).toHaveText(/^Max slope must be [^:]*\.$/);
  await tune(playground, "Jump speed", 7);
  await expect(playground.alert).toBeEmpty();
  await tune(playground, "Speed", 6);
  // One drag of a slider is one step to undo.
  const slider = await playground.element.getByRole("slider", { name: "Speed", exact: true }).boundingBox();
  await page.mouse.move(slider.x + 0.6 * slider.width, slider.y + slider.height / 2);
  await page.mouse.down();
  await page.mouse.move(slider.x + slider.width, slider.y + slider.height / 2, { steps: 3 });
  await page.mouse.up();
  await expect(box(playground, "Speed")).toHaveValue("15");
  await page.keyboard.press("Control+z");
  await expect(box(playground, "Speed")).toHaveValue("6");

  const panel = await panelOf(playground, "Edit");
  await press(panel, "JSON");
  const written = await box(playground, "Scenario JSON").inputValue();
  await box(playground, "Scenario JSON").fill(written.replace('"Floor"', "Mended"));
  await press(panel, "Build");
  await add(playground, "stairs");
  await press(panel, "JSON");
  await box(playground, "Scenario JSON").fill(written.replace('"Floor"', '"Mended", "settings": { "speed": 3 }'));
  await press(panel, "Apply");
  // What the text sets anew wins over the tuning, and the rest of that stays.
  await expectScene(playground, {
    title: "Mended",
    names: [undefined, "Stairs"],
    settings: { speed: 3, jumpSpeed: 7 },
  });
});

test("an opened file keeps its run, and neither a closed list, an anchor nor more projects cost any", async ({
  playground,
  page,
}) => {
  await playground.open("scenario=planets?utm_source=x");
  expect((await playground.state()).scenario).toBe("planets");
  await playground.dropFiles([{ name: "floor.json", bytes: fixture("floor-v1.scenario.json") }]);
  await expect(page).toHaveURL(/#project=/);
  await playground.step(70);
  const [run, address] = [await runOf(playground), page.url()];
  await reload(playground);
  await expect.poll(() => runOf(playground)).toEqual(run);
  await expect(playground.element.getByRole("slider", { name: "Timeline" })).toHaveAttribute("max", "120");

  await playground.element.getByRole("combobox", { name: "Scenario" }).click();
  for (const key of ["Escape", "KeyS"]) await page.keyboard.press(key);
  await page.evaluate(() => location.assign("#top"));
  await expect(page).toHaveURL(address);
  expect(await runOf(playground)).toEqual(run);
  await expect(playground.alert).toBeEmpty();

  for (let count = 0; count < 9; count++) await dropRamps(playground, `${count}.obj`);
  const rows = await projectRows(playground);
  await expect(rows).toHaveCount(10);
  await press(rows, "Delete 8.obj");
  await press(rows, "Delete");
  await expect(rows).toHaveCount(9);
  await rows.getByRole("button", { name: /^Café/ }).click();
  await expect.poll(() => runOf(playground)).toEqual(run);
});

test("two tabs keep both their changes, and a tab that closes at once keeps its last", async ({
  playground,
  context,
}) => {
  await openFloor(playground);
  await tune(playground, "Speed", 6);
  const other = new Playground(await context.newPage());
  await other.open(playground.page.url());
  await panelOf(other, "Tune");
  // The second of these is still being gathered when the tab closes.
  await box(other, "Speed").evaluate(async (input) => {
    for (const value of [7, 8]) {
      Object.assign(input, { value }).dispatchEvent(new Event("change", { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  });
  await other.page.close({ runBeforeUnload: true });

  await tune(playground, "Speed", 9);
  await expect(playground.element.getByText("kept as a copy")).toBeVisible();
  const rows = await projectRows(playground);
  await expect(rows).toHaveCount(2);
  await expectScene(playground, { speed: 9 });
  await rows.last().getByRole("button").first().click();
  await expectScene(playground, { speed: 8 });
});

test("storage that is full or refused says so, and saving goes on once it can", async ({ playground, page }) => {
  await openFloor(playground);
  const failWith = (name) =>
    page.evaluate((name) => {
      window.realPut ??= IDBObjectStore.prototype.put;
      const fail = () => {
        throw new DOMException("", name);
      };
      IDBObjectStore.prototype.put = name ? fail : window.realPut;
    }, name);
  await failWith("SecurityError");
  await tune(playground, "Speed", 6);
  await expect(playground.alert).toContainText("refuses to store");
  await expect(page).toHaveURL(/#share=/);
  await failWith("QuotaExceededError");
  await tune(playground, "Speed", 7);
  await expect(playground.alert).toContainText("storage is full");
  await expect(await projectRows(playground)).toContainText("Not saved");

  await failWith("");
  await tune(playground, "Speed", 8);
  await expect(playground.alert).toBeEmpty();
  await expect(page).toHaveURL(/#project=/);
  await reload(playground);
  await expectScene(playground, { speed: 8 });
});

test("a draft of version 1 is listed and opens, and a frame adds nothing to the list", async ({ playground, page }) => {
  await playground.open();
  const draft = await page.evaluateHandle(fromTypedJson, fixture("draft-v1.json").toString());
  const id = await draft.evaluate(async ({ name, version, stores }) => {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const [store, records] of Object.entries(stores)) {
        const [[key, record]] = Object.entries(records);
        opening.result.createObjectStore(store).put(record, key);
      }
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    opening.result.close();
    return Object.keys(stores.scenes)[0];
  });

  await page.evaluate(() => {
    const frame = Object.assign(document.createElement("iframe"), { src: "?framed#controls=tune" });
    Object.assign(frame.style, { position: "fixed", inset: 0, width: "100%", height: "100%" });
    document.body.append(frame);
  });
  const framed = new Playground(page, page.frameLocator("iframe").locator("surefoot-playground"));
  await framed.ready();
  await tune(framed, "Speed", 7);
  await expect(framed.element.getByRole("button", { name: "Undo" })).toBeEnabled();
  await page.locator("iframe").evaluate((frame) => frame.remove());

  const rows = await projectRows(playground);
  await expect(rows).toHaveText([/Old ramps.*draft/]);
  await page.evaluate((id) => location.assign(`#draft=${id}`), id);
  await expectScene(playground, {
    title: "Old ramps",
    speed: 6,
    tags: ["east"],
    characters: [{ position: [1, 0, 2] }],
  });
});

test("Share gives the tick that a seek is heading for, though the character has not moved, and copies in the click", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.load({ ...FLOOR, characters: [{}, { name: "Second", position: [3, 0, 0] }] });
  await playground.step(300);
  await (await panelOf(playground, "Camera")).getByLabel("Follow", { exact: true }).selectOption("1");
  const link = await playground.element.evaluate(async ({ shadowRoot }) => {
    let written: ClipboardItem;
    navigator.clipboard.write = async ([item]) => (written = item);
    // With a clock that leaps, each slice of the seek ends after its first few steps.
    const { now } = performance;
    let time = performance.now();
    performance.now = () => (time += 100);
    Object.assign(shadowRoot.querySelector("[aria-label=Timeline]"), { value: 179 }).dispatchEvent(new Event("input"));
    shadowRoot.querySelector("[aria-label=Share]").click();
    const text = await (await written.getType("text/plain")).text();
    performance.now = now;
    return text;
  });
  await page.keyboard.press("Escape");
  await playground.load(link);
  expect(await playground.state()).toMatchObject({ tick: 179, character: { position: { 0: expect.closeTo(3) } } });
  await expect(playground.element.getByLabel("Follow", { exact: true })).toHaveValue("1");
});
