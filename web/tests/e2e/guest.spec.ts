// What a reader of someone else's page meets: it scrolls, it fits, it plays when asked and shows when it is paused.

import { frameSnippet } from "../../playground/share/snippets.ts";
import { expect, Playground, swipe, test } from "./harness.ts";

const FILLER = "<p>Text</p>".repeat(60);

test.use({ viewport: { width: 375, height: 560 }, deviceScaleFactor: 0.4, hasTouch: true });

/** Shows a post from our own origin, with no policy. */
async function post(page, html, path = "post.html") {
  const body = `<!doctype html><title>Post</title><link rel="icon" href="data:,">${html}${FILLER}`;
  await page.route("**/post.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(path);
}

const element = (attributes) =>
  `<script type="module" src="element.js"></script><surefoot-playground ${attributes}></surefoot-playground>`;

test("the frame snippet fits a phone, and the page scrolls over it by wheel and by touch", async ({
  page,
  baseURL,
}) => {
  await post(page, frameSnippet({ siteUrl: baseURL, fragment: "scenario=tilt-world", title: "Demo" }));
  const embed = new Playground(page, page.frameLocator("iframe").locator("surefoot-playground"));
  await embed.ready();
  await embed.element.evaluate((element) => element.pause());
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);

  const scrolled = () => page.evaluate(() => scrollY);
  await page.mouse.move(180, 300);
  await page.mouse.wheel(0, 30);
  await expect.poll(scrolled).toBe(30);
  await swipe(page, { x: 180, y: 330 }, { x: 180, y: 230 });
  await expect.poll(scrolled).toBeGreaterThan(80);
});

test("with every control shown, a paused moment says so and plays on a click", async ({ page, playground }) => {
  await playground.open("scenario=tilt-world&backend=webgl");
  await playground.hold(["KeyW"], 30);
  const link = await playground.element.evaluate((element) => element.shareUrl({ recording: true }));
  await playground.element.getByRole("button", { name: "Share" }).click();
  await playground.element.getByRole("button", { name: "Embed" }).click();
  const snippet = playground.element.getByRole("textbox", { name: "Frame snippet" });
  await expect(snippet, "the default snippet shows the run").toHaveValue(/#share=.*loop=1/);
  await page.addInitScript(() => {
    // The harness would pause it for the test's sake, and here the link must.
    customElements.whenDefined("surefoot-playground").then(() => document.querySelector("surefoot-playground").play());
  });
  await post(page, element(`controls="all" backend="webgl" style="color-scheme: dark" src="${link}"`));
  await playground.ready();
  const sign = playground.element.getByText("Paused", { exact: true });
  const invitation = playground.element.getByRole("button", { name: /(Click|Tap) to play/ });
  const playsOn = async () => {
    const { tick } = await playground.state();
    await expect.poll(async () => (await playground.state()).tick).toBeGreaterThan(tick);
    await expect(sign).toBeHidden();
  };
  await expect(sign).toBeVisible();
  await expect(sign, "the element's color-scheme wins").toHaveCSS("background-color", "rgb(25, 29, 38)");
  await page.mouse.click(187, 170);
  await playsOn();

  await page.keyboard.press("KeyP");
  await expect(sign).toBeVisible();
  await page.keyboard.press("Escape");
  await invitation.click();
  await playsOn();
});

test("bundled as webpack does it, links lead to the page and open there", async ({ page, playground, baseURL }) => {
  await page.route("**/element.js", async (route) => {
    const source = await (await route.fetch()).text();
    const body = source.replace(/scriptUrl: ?import\.meta\.url/, 'scriptUrl:"file:///game/dist/lib/element.js"');
    expect(body).not.toBe(source);
    await route.fulfill({ contentType: "text/javascript", body });
  });
  await post(page, element('scenario="tilt-world" backend="webgl"'), "post.html#comments");
  await playground.ready();
  await expect(playground.alert).toBeEmpty();
  await playground.element.evaluate((element) => element.pause());
  const sent = await playground.step(20);
  const link = await playground.element.evaluate((element) => element.shareUrl({ recording: true }));
  expect(link).toContain(`${baseURL}post.html#share=`);

  await playground.load("planets");
  await page.goto(link);
  await expect.poll(async () => (await playground.state()).hash).toBe(sent.hash);
});
