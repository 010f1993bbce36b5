// Drives a <surefoot-playground> as a player does, and fails any test in which the page logs an error.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { skipDrawCalls } from "../../../scripts/lib/browser.mjs";

export { expect };

export class Playground {
  readonly page: Page;
  readonly element: Locator;
  /** Console errors and uncaught exceptions. A test that expects one takes it out. */
  readonly errors: string[] = [];

  constructor(page: Page, element = page.locator("surefoot-playground")) {
    this.page = page;
    this.element = element;
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(String(error)));
  }

  /** Opens the site at a fragment, or a whole link, and waits until it is ready. It stays paused where it opens. */
  async open(fragment = "") {
    await this.page.addInitScript(() => {
      customElements
        .whenDefined("surefoot-playground")
        .then(() => document.querySelector("surefoot-playground")?.pause());
    });
    await this.page.goto(fragment.includes("#") ? fragment : `./#${fragment}`);
    await this.ready();
  }

  ready() {
    return this.element.evaluate(async (element) => {
      await customElements.whenDefined("surefoot-playground");
      await element.ready;
    });
  }

  state() {
    return this.element.evaluate((element) => element.state);
  }

  play() {
    return this.element.evaluate((element) => element.play());
  }

  /** Takes steps with the keys that are held, and gives the state after them. */
  step(ticks = 1) {
    return this.element.evaluate((element, ticks) => {
      element.step(ticks);
      return element.state;
    }, ticks);
  }

  /** The state after every `stride` ticks. */
  trace(ticks: number, stride = 1) {
    return this.element.evaluate(
      (element, [ticks, stride]) =>
        Array.from({ length: Math.ceil(ticks / stride) }, () => {
          element.step(stride);
          return element.state;
        }),
      [ticks, stride],
    );
  }

  /** Holds real keys down while `during` runs. */
  async holding<Result>(keys: string[], during: () => Promise<Result>) {
    for (const key of keys) await this.page.keyboard.down(key);
    const result = await during();
    for (const key of keys) await this.page.keyboard.up(key);
    return result;
  }

  hold(keys: string[], ticks: number) {
    return this.holding(keys, () => this.step(ticks));
  }

  async tap(key: string, ticks = 1) {
    await this.page.keyboard.press(key);
    return this.step(ticks);
  }

  load(source) {
    return this.element.evaluate((element, source) => element.load(source), source);
  }

  /** Drops files, given as paths or as `{ name, bytes }`. It does not wait for them to open. */
  async dropFiles(files: (string | { name: string; bytes: Uint8Array })[]) {
    const contents = files
      .map((file) => (typeof file === "string" ? { name: basename(file), bytes: readFileSync(file) } : file))
      .map(({ name, bytes }) => ({ name, data: Buffer.from(bytes).toString("base64") }));
    await this.element.evaluate((element, contents) => {
      const dataTransfer = new DataTransfer();
      for (const { name, data } of contents) dataTransfer.items.add(new File([Uint8Array.fromBase64(data)], name));
      element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  /** Opens a panel by the name on its button, and gives it. */
  async openPanel(name: string) {
    await this.element.getByRole("group", { name: "Tools" }).getByRole("button", { name }).click();
    const panel = this.element.getByRole("region", { name: `${name} panel` });
    await expect(panel).toBeVisible();
    await expect(panel).not.toContainText("Loading…");
    return panel;
  }

  /** Types a value into a panel's box, as a user does, and gives the keys back to the game. */
  async enter(label: string, value: string | number) {
    const box = this.element.getByRole("textbox", { name: label, exact: true });
    await box.fill(String(value));
    await box.blur();
  }

  /** The error message on show. */
  get alert() {
    return this.element.getByRole("alert");
  }

  /** Waits for frames, in which a paused page acts on the pointer and redraws. */
  frames(count = 2) {
    return this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }
}

export const test = base.extend<{ playground: Playground; drawn: boolean }>({
  /** Drawing in software takes most of a test's time, so only those that look at the picture ask for it. */
  drawn: [false, { option: true }],
  context: async ({ context, drawn }, use) => {
    if (!drawn) await context.addInitScript(skipDrawCalls);
    await use(context);
  },
  playground: async ({ page }, use) => {
    const playground = new Playground(page);
    await use(playground);
    expect(playground.errors).toEqual([]);
  },
});

export const dot = (a: number[], b: number[]) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

export const distance = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** A scenario with nothing but a wide floor, whose top is at height 0. */
export const FLOOR = {
  version: 1,
  title: "Floor",
  pieces: [{ shape: { box: { size: [400, 1, 400] } }, position: [0, -0.5, 0] }],
};

/** Draws a finger from one point to another, and lets it come to rest before lifting it. */
export async function swipe(page: Page, from: { x: number; y: number }, to: { x: number; y: number }) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", from);
  for (const share of [0.25, 0.5, 0.75, 1]) {
    await touch("touchMove", { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
  }
  // Lifted at speed, it would fling the page on.
  await page.waitForTimeout(150);
  await touch("touchEnd");
}

export const [COLUMNS, ROWS] = [48, 30];

/** A screenshot as a small grid of [red, green, blue]. `page` does the decoding. */
export function shrunk(page: Page, png: Uint8Array) {
  return page.evaluate(
    async ([data, resizeWidth, resizeHeight]) => {
      const options = { resizeWidth, resizeHeight, resizeQuality: "high" };
      const context = new OffscreenCanvas(resizeWidth, resizeHeight).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]), options), 0, 0);
      const bytes = context.getImageData(0, 0, resizeWidth, resizeHeight).data;
      return Array.from({ length: bytes.length / 4 }, (_, index) => [...bytes.subarray(4 * index, 4 * index + 3)]);
    },
    [Buffer.from(png).toString("base64"), COLUMNS, ROWS],
  );
}

export const colourCount = (cells) => new Set(cells.map((cell) => cell.map((value) => value >> 4).join())).size;
