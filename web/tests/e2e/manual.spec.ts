import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./harness.ts";

test("the manual's embeds play, also when the site is under a sub-path", async ({ page, playground, baseURL }) => {
  const strays = [];
  await page.route(`${baseURL}**`, async (route) => {
    const url = route.request().url();
    if (!url.includes("/some/path/")) strays.push(url);
    await route.fulfill({ response: await route.fetch({ url: url.replace("/some/path/", "/") }) });
  });
  await page.goto("some/path/docs/contributing.html");
  await page.getByRole("navigation").getByRole("link", { name: "Getting started" }).click();
  await playground.element.scrollIntoViewIfNeeded();
  await playground.ready();
  await playground.element.evaluate((element) => element.pause());
  expect(await playground.step(60)).toMatchObject({ scenario: "obstacle-course", character: { grounded: true } });
  expect(strays).toEqual([]);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`a page of the manual fits a phone and is accessible in ${colorScheme} colours`, async ({ page }) => {
    await page.setViewportSize({ width: 360, height: 700 });
    await page.emulateMedia({ colorScheme });
    await page.route("**/element.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
    await page.goto("docs/getting-started.html");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}
