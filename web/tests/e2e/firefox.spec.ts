// A short visit in the Firefox that is installed, with a link that was made in Chromium.

import { findFirefox, withFirefox } from "../../../scripts/lib/firefox.mjs";
import { colourCount, distance, expect, shrunk, test } from "./harness.ts";

test.skip(!findFirefox(), "Firefox is not installed. Set FIREFOX_BIN to one.");
test.use({ viewport: { width: 400, height: 300 }, deviceScaleFactor: 0.5 });

test("Firefox opens Chromium's link at the same hash, shows a picture and plays on", async ({ playground, page }) => {
  await playground.open("scenario=gravity-flip&backend=webgl");
  await playground.hold(["KeyW", "KeyD", "Space"], 40);
  const sent = await playground.tap("KeyG", 150);
  const link = await playground.element.evaluate((element) => element.shareUrl({ recording: true }));

  await withFirefox(async (firefox) => {
    const [tab] = await firefox.pages();
    const errors = [];
    tab.on("pageerror", (error) => errors.push(String(error)));
    tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const state = () =>
      tab.$eval("surefoot-playground", async (element) => {
        await customElements.whenDefined("surefoot-playground");
        await element.ready;
        return element.state;
      });
    await tab.setViewport({ width: 400, height: 300 });
    await tab.goto(`${link}&controls=none`);
    await expect.poll(state).toMatchObject({ tick: sent.tick, hash: sent.hash });

    // The middle of the window holds nothing but the canvas.
    const clip = { x: 0, y: 130, width: 400, height: 170 };
    await expect.poll(async () => colourCount(await shrunk(page, await tab.screenshot({ clip })))).toBeGreaterThan(20);

    await tab.keyboard.press("KeyP");
    await tab.keyboard.down("KeyS");
    await expect
      .poll(async () => distance((await state()).character.position, sent.character.position))
      .toBeGreaterThan(1);
    expect(errors).toEqual([]);
  });
});
