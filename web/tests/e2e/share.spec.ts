import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { roughGround } from "../unit/share/scenes.ts";
import { distance, expect, FLOOR, Playground, test } from "./harness.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"], deviceScaleFactor: 0.5 });

const press = (within, name: string) => within.getByRole("button", { name, exact: true }).click();
const shareUrl = (playground, options = {}) =>
  playground.element.evaluate((el, options) => el.shareUrl(options), options);
const pathOf = ({ tick, hash, character }) => ({ tick, hash, position: character.position });

async function openDialog(playground) {
  await press(playground.element, "Share");
  return playground.element.getByRole("dialog", { name: "Share" });
}

async function clipboardOf(playground, dialog) {
  await expect(dialog.getByText("Copied").filter({ visible: true })).toBeVisible();
  return playground.page.evaluate(() => navigator.clipboard.readText());
}

test("an edited, tuned and played scene opens from its link on the other back end, hash for hash", async ({
  playground,
  browser,
}) => {
  await playground.open("scenario=half-pipe");
  const untouched = await playground.hold(["KeyW"], 90);
  const editor = await playground.openPanel("Edit");
  await press(editor, "Add");
  await press(editor, "Add ramp");
  await playground.enter("Position x", 0);
  await playground.enter("Position y", 0);
  await playground.enter("Position z", 5);
  await playground.enter("Length", 12);
  expect((await playground.hold(["KeyW"], 90)).character.position[1]).toBeGreaterThan(
    untouched.character.position[1] + 0.5,
  );
  await playground.openPanel("Tune");
  await playground.enter("Jump speed", 8);
  await press(playground.element, "Close panel");
  const played = [await playground.tap("Space", 40), await playground.tap("KeyF", 20)];
  played.push(...(await playground.holding(["KeyA", "KeyS"], () => playground.trace(120, 40))));
  const last = played.at(-1);
  const link = await clipboardOf(playground, await openDialog(playground));

  const context = await browser.newContext({ deviceScaleFactor: 0.5 });
  const visitor = new Playground(await context.newPage());
  await visitor.open(`${link}&backend=webgl`);
  const opened = await visitor.state();
  expect([last.backend, opened.backend]).toEqual(["webgpu", "webgl"]);
  expect(pathOf(opened)).toEqual(pathOf(last));
  for (const state of [played[2], played[0], played[3], played[1]]) {
    await visitor.element.getByRole("slider", { name: "Timeline" }).fill(String(state.tick));
    await expect.poll(async () => pathOf(await visitor.state())).toEqual(pathOf(state));
  }
  expect(visitor.errors).toEqual([]);
  await context.close();
});

test("a link opens on the view that was framed, of the character that was followed", async ({ playground, page }) => {
  await playground.open();
  await playground.load({ ...FLOOR, characters: [{}, { name: "Second", position: [3, 0, 0] }] });
  await playground.hold(["KeyW"], 60);
  await playground.element.getByRole("slider", { name: "Timeline" }).fill("40");
  await (await playground.openPanel("Camera")).getByLabel("Follow", { exact: true }).selectOption("1");
  await playground.enter("Distance", 3);
  await playground.enter("Offset right", 0.5);
  await playground.enter("Return time", 0);
  const before = await playground.state();
  await page.mouse.move(200, 300);
  await page.mouse.down();
  await page.mouse.move(320, 340);
  await page.mouse.up();
  await playground.frames();
  const link = await clipboardOf(playground, await openDialog(playground));
  const sent = await playground.state();
  expect(distance(sent.camera.position, before.camera.position)).toBeGreaterThan(1);

  await page.goto("about:blank");
  await playground.open(link);
  await playground.frames();
  const opened = await playground.state();
  expect(pathOf(opened)).toEqual({ ...pathOf(sent), tick: 40 });
  expect(opened.character.position[0]).toBeCloseTo(3);
  expect(distance(opened.camera.position, sent.camera.position)).toBeLessThan(0.02);
});

test("a bad link or file says why, and the page plays on", async ({ playground, page }) => {
  await playground.open("share=1/00zz0000000/half-pipe@1/AbC");
  await expect(playground.alert).toContainText("cut short");
  expect(await playground.step(5)).toMatchObject({ scenario: "gravity-flip", tick: 5 });

  await playground.load({ ...FLOOR, caption: "<img src=x onerror=alert(1)>" });
  const link = await shareUrl(playground);
  const follow = (address) => page.evaluate((address) => location.assign(address), address);
  await follow(link.replace("/own/", "/owl/"));
  await expect(playground.alert).toContainText("altered");
  await follow(link.replace("share=1", "share=7"));
  await expect(playground.alert).toContainText("newer version");
  await follow(`${link}).`);
  await expect(playground.alert).toBeEmpty();
  await expect(playground.element).toContainText("<img src=x");

  const bytes = Buffer.from(
    '\ufeff{"version": 1,\r\n"pieces": [{"shape": {"box": {"size": [1, "2", 3]}}}]}',
    "utf16le",
  );
  await playground.dropFiles([{ name: "mine.json", bytes }]);
  await expect(playground.alert).toContainText("Cannot open mine.json: pieces[0].shape.box.size[1]");
  expect((await playground.step(30)).character.grounded).toBe(true);
});

test("a level too large for a link is offered as a file or cut down, and its edits survive a reload", async ({
  playground,
  page,
}) => {
  const { positions, indices } = roughGround(130, 1);
  const rows = (numbers, word, offset) =>
    Array.from({ length: numbers.length / 3 }, (_, at) =>
      [word, ...[0, 1, 2].map((k) => numbers[3 * at + k] + offset)].join(" "),
    );
  const obj = [...rows(positions, "v", 0), ...rows(indices, "f", 1)].join("\n");
  await playground.open();
  await playground.element.evaluate((element, obj) => element.loadFiles([new File([obj], "hills.obj")]), obj);
  const played = pathOf(await playground.hold(["KeyW"], 120));
  await expect(shareUrl(playground)).rejects.toThrow(/too large for a link/);

  const dialog = await openDialog(playground);
  await expect(dialog).toContainText("too large for a link");
  const [download] = await Promise.all([page.waitForEvent("download"), press(dialog, "Save file")]);
  await press(dialog, "Cut down to the path");
  const link = await clipboardOf(playground, dialog);
  await press(dialog, "Close");
  await playground.load(link);
  expect((await playground.state()).character.position).toEqual(
    played.position.map((value) => expect.closeTo(value, 2)),
  );

  await playground.dropFiles([{ name: download.suggestedFilename(), bytes: readFileSync(await download.path()) }]);
  await expect.poll(async () => (await playground.state()).scenario).toBe("hills");
  expect(pathOf(await playground.step(120))).toEqual(played);

  await playground.openPanel("Edit");
  await playground.enter("Title", "My hills");
  await page.reload();
  await playground.ready();
  await expect(page).toHaveTitle(/My hills/);
  expect((await playground.hold(["KeyW"], 120)).character.position).toEqual(played.position);
});

test("the dialog's snippets and code hold the tuning, and axe finds no fault in it", async ({ playground, page }) => {
  await playground.open("scenario=planets");
  await playground.openPanel("Tune");
  await playground.enter("Step height", 0.55);
  const dialog = await openDialog(playground);
  const link = await clipboardOf(playground, dialog);
  expect(link.length).toBeLessThan(300);

  await press(dialog, "Embed");
  await press(dialog, "Copy frame");
  expect(await clipboardOf(playground, dialog)).toContain(`src="${link}&amp;embed=1"`);
  await expect(dialog.getByRole("textbox", { name: "Element snippet" })).toHaveValue(
    /element\.js.*\n<surefoot-playground src=/,
  );
  expect(
    (await new AxeBuilder({ page }).include({ fromShadowDom: ["surefoot-playground", "dialog"] }).analyze()).violations,
  ).toEqual([]);

  await press(dialog, "Code");
  await press(dialog, "Rust");
  await press(dialog, "Copy as code");
  expect(await clipboardOf(playground, dialog)).toContain("settings.step_height = 0.55;");
});
