// The online example, as `npm run online` serves it, and the playground's online scenario.

import { serveOnline } from "../../../scripts/lib/online.mjs";
import { expect, test } from "./harness.ts";

test.use({ viewport: { width: 320, height: 200 } });

test("two pages join the example, and each sees the other move, and leave", async ({ context }) => {
  const { server, url } = await serveOnline({});
  const errors = [];
  async function join() {
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(url);
    await expect(page.getByRole("status")).toContainText("Player");
    return page;
  }
  const own = (page) => page.evaluate(() => client.hero.position[2]);
  const seen = (page) => page.evaluate(() => [...client.others.values()][0]?.pose().position[2]);
  try {
    const pages = [await join(), await join()];
    for (const [walker, watcher] of [pages, pages.toReversed()]) {
      await expect.poll(() => seen(watcher)).toBeCloseTo(-2, 2);
      await walker.keyboard.down("KeyS");
      await expect.poll(() => seen(watcher)).toBeGreaterThan(0);
      await walker.keyboard.up("KeyS");
      await expect.poll(async () => Math.abs((await seen(watcher)) - (await own(walker)))).toBeLessThan(0.01);
    }
    await expect(pages[0].getByRole("status")).toContainText("others near: 1");
    await pages[1].close();
    await expect(pages[0].getByRole("status")).toContainText("others near: 0");
    await server.close();
    await expect(pages[0].getByRole("status")).toContainText("Disconnected: the server has stopped");
    expect(errors).toEqual([]);
  } finally {
    await server.close();
  }
});

test.describe("the online scenario", () => {
  test.use({ viewport: { width: 900, height: 600 }, deviceScaleFactor: 0.5 });

  test("counts a shove as one correction, and its sliders spoil the link", async ({ playground }) => {
    await playground.open("scenario=online");
    const card = playground.element.locator(".card", { hasText: "Corrections" });
    await playground.hold(["KeyW"], 60);
    await expect(card).toContainText("Corrections: 0");
    await playground.tap("KeyE", 90);
    await expect(card).toContainText(/Corrections: 1\. Last \d{2,3} cm/);

    for (const [name, value] of Object.entries({ Delay: "500", Jitter: "300", Loss: "50" })) {
      await card.getByRole("slider", { name }).fill(value);
    }
    for (let leg = 0; leg < 12; leg++) await playground.hold([leg % 2 ? "KeyA" : "KeyD"], 15);
    // Half the round trip and the server's buffer are 300 ms.
    await expect(card).toContainText("18 ticks ahead");
    await expect(card).not.toContainText("Corrections: 1.");
  });
});
