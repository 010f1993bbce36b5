// Numbers as people type them, sliders under a scrolling finger, and what differs in browsers that are not run here.

import { expect, swipe, test } from "./harness.ts";

test.use({ viewport: { width: 375, height: 667 }, deviceScaleFactor: 0.4, hasTouch: true, isMobile: true });

test("on a phone, numbers and sliders change only as they were meant to", async ({ playground, page }) => {
  await playground.open("scenario=tilt-world");
  await expect(playground.element.getByRole("link", { name: "Manual" })).toBeInViewport({ ratio: 1 });
  const panel = await playground.openPanel("Tune");
  const box = (name) => panel.getByRole("textbox", { name, exact: true });
  const changed = panel.locator(".changed label");

  await test.step("a scroll that starts on a slider leaves it alone, and a drag moves it", async () => {
    const slider = panel.getByRole("slider", { name: "Speed", exact: true });
    const at = async (share) => {
      await slider.evaluate((slider) => slider.scrollIntoView({ block: "center" }));
      const { x, y, width, height } = await slider.boundingBox();
      return { x: x + share * width, y: y + height / 2 };
    };
    const start = await at(0.9);
    await swipe(page, start, { x: start.x - 5, y: start.y - 80 });
    expect((await slider.boundingBox()).y).toBeLessThan(start.y - 40);
    await expect(slider).toHaveValue("4");
    await expect(changed).toHaveCount(0);
    await swipe(page, await at(0.3), await at(1));
    await expect(box("Speed")).toHaveValue("15");
  });

  await test.step("an ambiguous number is asked about, and a clear one is taken", async () => {
    await playground.enter("Push force", "2,000");
    await expect(changed).toHaveText(["Speed"]);
    await panel.getByRole("button", { name: "2000", exact: true }).tap();
    await expect(changed).toHaveText(["Speed", "Push force"]);
    await expect(box("Push force")).toHaveValue("2000");
    await playground.enter("Push force", "lots");
    await expect(panel).toContainText("“lots” is not a number.");
    await playground.enter("Push force", "1 500 N");
    await expect(box("Push force")).toHaveValue("1500");
    await expect(panel).not.toContainText("not a number");
  });

  await test.step("no box has text so small that iOS would zoom in on it", async () => {
    const sizes = () =>
      playground.element
        .locator("input[type=text], input[type=search], select, textarea")
        .evaluateAll((all) => all.map((each) => Number.parseFloat(getComputedStyle(each).fontSize)));
    expect(Math.min(...(await sizes()))).toBe(16);
    await playground.openPanel("Edit");
    expect(Math.min(...(await sizes()))).toBe(16);
  });
});

test.describe(() => {
  test.use({ hasTouch: false, isMobile: false });

  test("a refusal to lock the pointer is reported where it comes as an event", async ({ playground, page }) => {
    await page.addInitScript(() => {
      Element.prototype.requestPointerLock = () => {
        setTimeout(() => document.dispatchEvent(new Event("pointerlockerror")));
      };
    });
    await playground.open("scenario=tilt-world");
    await page.mouse.dblclick(187, 400);
    await expect(playground.element.getByText("would not hand over the mouse")).toBeVisible();
  });
});
