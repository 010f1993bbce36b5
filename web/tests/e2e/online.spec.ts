// The online example, as `npm run online` serves it.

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
