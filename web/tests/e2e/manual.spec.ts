import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { addressOf, findPages } from "../../manual/pages.ts";
import { expect, test } from "./harness.ts";

const PHONE = { width: 360, height: 667 };

/** Moves the site to /some/path/, and gives the list of requests that go anywhere else, or find nothing. */
async function serveUnderSubPath(page, baseURL) {
  const strays = [];
  await page.route("**", async (route) => {
    const url = route.request().url();
    if (!url.startsWith(`${baseURL}some/path/`)) {
      strays.push(url);
      return route.abort();
    }
    const response = await route.fetch({ url: url.replace("/some/path/", "/") });
    if (!response.ok()) strays.push(url);
    await route.fulfill({ response });
  });
  return strays;
}

const withoutEmbeds = (page) =>
  page.route("**/element.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));

test.afterEach(({ page }) => page.unrouteAll({ behavior: "ignoreErrors" }));

test("the manual's embeds play, also when the site is under a sub-path", async ({ page, playground, baseURL }) => {
  const strays = await serveUnderSubPath(page, baseURL);
  await page.goto("some/path/docs/recipes/trigger.html");
  await page.getByText("Menu", { exact: true }).click();
  await page.getByRole("complementary").getByRole("link", { name: "Getting started" }).click();
  await playground.element.scrollIntoViewIfNeeded();
  await playground.ready();
  await playground.element.evaluate((element) => element.pause());
  expect(await playground.step(60)).toMatchObject({ scenario: "obstacle-course", character: { grounded: true } });
  const open = page.getByRole("link", { name: "Open it in the playground" });
  expect(await open.evaluate(({ href }) => href)).toBe(`${baseURL}some/path/#scenario=obstacle-course`);
  // A link that was rendered in another folder still leads to its page.
  const overview = page.locator(".VPSidebar a", { hasText: "Overview" });
  expect(await overview.evaluate(({ href }) => href)).toBe(`${baseURL}some/path/docs/index.html`);
  expect(strays).toEqual([]);
});

test("searching the manual finds a recipe, with no other server", async ({ page, playground, baseURL }) => {
  const strays = await serveUnderSubPath(page, baseURL);
  await withoutEmbeds(page);
  await page.goto("some/path/docs/", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Search" }).click();
  const search = page.locator(".VPLocalSearchBox");
  for (const [query, title] of [
    ["raycast", /Raycasts/],
    ["jump pad", /A launch pad/],
    ["moving platform", /moving platform/i],
  ]) {
    await search.locator("input").fill(query);
    await expect(search.getByRole("option").first().locator(".titles")).toContainText(title);
  }
  await search.getByLabel("A moving platform", { exact: true }).click();
  await expect(page).toHaveURL(/some\/path\/docs\/recipes\/moving-platform\.html/);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("A moving platform");
  const home = page.getByRole("banner").getByRole("link", { name: "Playground", exact: true });
  expect(await home.evaluate(({ href }) => href)).toBe(`${baseURL}some/path/index.html`);
  expect([...strays, ...playground.errors]).toEqual([]);
});

test("the built manual serves every released address", async ({ request }) => {
  const list = new URL("../unit/manual/fixtures/released-addresses.txt", import.meta.url);
  const served = new Map();
  for (const address of readFileSync(list, "utf8").match(/\S+/g)) {
    const [file, anchor] = address.split("#");
    if (!served.has(file))
      served.set(file, await (await request.get(`docs/${file}`, { failOnStatusCode: true })).text());
    if (anchor) expect(served.get(file).includes(` id="${anchor}"`), address).toBe(true);
  }
});

test.describe("on a phone, before any script has run", () => {
  test.use({ viewport: PHONE, javaScriptEnabled: false });

  test("no page or table of the manual scrolls sideways", async ({ page }) => {
    for (const address of findPages().map(addressOf)) {
      await page.goto(`docs/${address}`);
      const tooWide = await page.evaluate(() =>
        [...document.querySelectorAll("html, table")]
          .filter((each) => each.scrollWidth > each.clientWidth)
          .map((each) => each.textContent.slice(0, 80)),
      );
      expect(tooWide, address).toEqual([]);
    }
  });
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`a page of the manual is accessible on a phone in ${colorScheme} colours`, async ({ page }) => {
    await page.setViewportSize(PHONE);
    await page.emulateMedia({ colorScheme });
    await withoutEmbeds(page);
    await page.goto("docs/gravity.html");
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  });
}
