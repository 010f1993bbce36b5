// The element on someone else's page: another origin, with a policy that allows only ours.

import { createServer } from "node:http";
import { test as base, expect, FLOOR, Playground } from "./harness.ts";

/** Counts graphics contexts that are alive, and keeps every wasm memory in sight. */
function watchResources() {
  window.contexts = [];
  window.memories = [];
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    const context = getContext.call(this, kind, ...rest);
    const held = kind === "webgl2" && context && new WeakRef(context);
    if (held) contexts.push(() => held.deref()?.isContextLost() === false);
    return context;
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...rest) {
    const device = await requestDevice.apply(this, rest);
    const state = { alive: true };
    device.lost.then(Reflect.set.bind(null, state, "alive", false, state));
    contexts.push(Reflect.get.bind(null, state, "alive"));
    return device;
  };
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...rest) => {
    const made = await instantiateStreaming(...rest);
    memories.push(made.instance.exports.memory);
    return made;
  };
}

const test = base.extend({
  /** `visit(html)` shows a blog post that holds that markup and our script. */
  visit: async ({ page, baseURL, playground: _errorsFailTheTest }, use) => {
    const ours = new URL(baseURL).origin;
    let body = "";
    const server = createServer((request, response) => {
      const policy = `default-src ${ours}; script-src ${ours} 'wasm-unsafe-eval'`;
      response.writeHead(request.url === "/" ? 200 : 204, {
        "content-type": "text/html",
        "content-security-policy": policy,
      });
      response.end(`<!doctype html><title>Post</title><script type="module" src="${ours}/element.js"></script>${body}`);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    await page.addInitScript(watchResources);
    await use(async (html) => {
      body = html;
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
    });
    server.closeAllConnections();
    server.close();
  },
});

/** Enough lines of text to push what follows them far below the window. */
const FILLER = "<p>Text</p>".repeat(60);

test.use({ viewport: { width: 420, height: 360 }, deviceScaleFactor: 0.5 });

test("five embeds run at once, each by itself", async ({ page, visit }) => {
  const names = ["gravity-flip", "half-pipe", "tilt-world", "planets", "crates"];
  await page.setViewportSize({ width: 260, height: 1560 });
  await visit(names.map((name) => `<surefoot-playground scenario="${name}"></surefoot-playground>`).join(""));
  const embeds = names.map((_, index) => new Playground(page, page.locator("surefoot-playground").nth(index)));
  await Promise.all(embeds.map((embed) => embed.ready()));

  const before = await Promise.all(embeds.map((embed) => embed.state()));
  expect(before.map(({ scenario }) => scenario)).toEqual(names);
  for (const [index, embed] of embeds.entries()) {
    await expect.poll(async () => (await embed.state()).tick).toBeGreaterThan(before[index].tick + 5);
  }
  await page.locator("surefoot-playground").evaluateAll((all) => all.map((element) => element.pause()));

  await embeds[0].element.getByRole("button", { name: "Click to play" }).click();
  await page.keyboard.down("KeyW");
  expect((await embeds[0].step(30)).character.velocity[2]).toBeLessThan(-4);
  expect((await embeds[2].step(30)).character.velocity).toEqual([0, 0, 0]);
  expect(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length)).toBe(0);
});

test("an embed loads when near, rests off screen, and leaves keys and wheel alone until clicked", async ({
  page,
  visit,
  playground,
}) => {
  const downloads = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && downloads.push(request.url()));
  await visit(`${FILLER}<surefoot-playground controls="hints"></surefoot-playground>${FILLER}`);
  await playground.frames(10);
  expect(downloads).toEqual([]);
  const centre = () => playground.element.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await centre();
  await playground.ready();
  await playground.element.evaluate((element) => element.pause());
  await playground.load(FLOOR);
  const scrolled = () => page.evaluate(() => scrollY);
  const speed = async () => Math.hypot(...(await playground.hold(["KeyW"], 30)).character.velocity);

  const top = await scrolled();
  await page.mouse.move(210, 160);
  await page.mouse.wheel(0, 20);
  await expect.poll(scrolled).toBe(top + 20);
  expect(await speed()).toBe(0);

  await page.mouse.click(210, 160);
  await playground.frames();
  await page.mouse.wheel(0, 20);
  await page.keyboard.press("ArrowDown");
  await playground.frames(10);
  expect(await speed()).toBeCloseTo(4, 2);
  expect(await scrolled()).toBe(top + 20);

  await page.keyboard.press("Escape");
  expect(await speed()).toBe(0);
  await page.keyboard.press("Enter");
  expect(await speed(), "Enter takes the controls without a mouse").toBeCloseTo(4, 2);

  await playground.play();
  await page.evaluate(() => scrollTo(0, 0));
  await expect(playground.element.getByRole("button", { name: "Click to play" })).toBeVisible();
  const { tick } = await playground.state();
  await playground.frames(10);
  expect((await playground.state()).tick).toBe(tick);
  await centre();
  await expect.poll(async () => (await playground.state()).tick).toBeGreaterThan(tick);
});

test("a recording loops until clicked, and waits for those who prefer less motion", async ({
  page,
  visit,
  playground,
  baseURL,
}) => {
  const author = new Playground(await page.context().newPage());
  await author.open("scenario=gravity-flip");
  const end = await author.hold(["KeyW"], 40);
  const link = await author.element.evaluate((element) => element.shareUrl({ recording: true }));
  await author.page.close();
  expect(link.startsWith(`${baseURL}#`)).toBe(true);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await visit(`<surefoot-playground src="${link}" controls="timeline" loop></surefoot-playground>`);
  await playground.ready();
  await playground.frames(10);
  expect((await playground.state()).tick).toBe(0);
  await expect(playground.element.getByRole("slider", { name: "Timeline" })).toBeVisible();
  await expect(playground.element.getByRole("heading", { name: "Gravity flip" })).toBeHidden();

  for (let round = 0; round < 3; round++) expect((await playground.step(40)).hash).toBe(end.hash);
  await page.mouse.click(210, 80);
  await expect.poll(async () => (await playground.state()).tick).toBeGreaterThan(40);
});

test("the panels and a dropped level work under the policy", async ({ page, visit, playground }) => {
  await page.setViewportSize({ width: 760, height: 500 });
  await visit('<surefoot-playground controls="all"></surefoot-playground>');
  await playground.element.evaluate(() => customElements.whenDefined("surefoot-playground"));
  await playground.element.evaluate((element) => element.pause());
  await playground.ready();
  for (const name of ["Tune", "Edit", "Solver"]) await playground.openPanel(name);
  await expect(playground.element.locator(".u-wrap").first()).toHaveCSS("position", "relative");

  const floor = "v -9 3 -9\nv 9 3 -9\nv 9 3 9\nv -9 3 9\nf 4 3 2 1\n";
  await playground.dropFiles([{ name: "floor.obj", bytes: new TextEncoder().encode(floor) }]);
  await expect.poll(async () => (await playground.state()).scenario).toContain("floor");
  const { position, grounded } = (await playground.step(60)).character;
  expect(grounded).toBe(true);
  expect(position[1]).toBeCloseTo(3, 1);
});

test("a frame of the site takes the keys only once it is clicked", async ({ page, visit, baseURL }) => {
  await visit(`<iframe title="Demo" src="${baseURL}#scenario=tilt-world&embed=1" width="400" height="300"></iframe>`);
  const embed = new Playground(page, page.frameLocator("iframe").locator("surefoot-playground"));
  await embed.ready();
  await embed.element.evaluate((element) => element.pause());
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe("BODY");
  await embed.element.getByRole("button", { name: "Click to play" }).click();
  expect((await embed.hold(["KeyD"], 30)).character.velocity[0]).toBeGreaterThan(3.9);
  await page.keyboard.press("Escape");
  expect((await embed.hold(["KeyD"], 30)).character.velocity[0]).toBe(0);
});

test("adding and removing an embed fifty times leaves no context, and memory level", async ({ page, visit }) => {
  test.slow();
  await visit("");
  const session = await page.context().newCDPSession(page);
  async function cycle(times) {
    await page.evaluate(async (times) => {
      for (let round = 0; round < times; round++) {
        const element = document.createElement("surefoot-playground");
        document.body.append(element);
        // Every fifth goes while it is still loading.
        if (round % 5 === 4) await new Promise((resolve) => setTimeout(resolve, round));
        else await element.ready;
        element.remove();
      }
    }, times);
    await expect.poll(() => page.evaluate(() => contexts.filter((alive) => alive()).length)).toBe(0);
    await session.send("HeapProfiler.collectGarbage");
    const wasm = await page.evaluate(() => memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0));
    const { usedSize: heap } = await session.send("Runtime.getHeapUsage");
    return { wasm, heap, ...(await session.send("Memory.getDOMCounters")) };
  }
  const warm = await cycle(10);
  let after = await cycle(40);
  // The last one went while it was loading, and lives until that load has ended.
  await expect
    .poll(async () => {
      after = await cycle(0);
      return after.nodes - warm.nodes;
    })
    .toBeLessThan(50);
  expect(await page.evaluate(() => contexts.length)).toBeGreaterThanOrEqual(40);
  expect(warm.wasm).toBeGreaterThan(0);
  expect(after.wasm - warm.wasm).toBeLessThanOrEqual(128 * 1024);
  // One embed is some 300 nodes and 100 listeners, and the heap also grows by the code that gets compiled.
  expect(after.jsEventListeners - warm.jsEventListeners).toBeLessThan(20);
  expect(after.heap - warm.heap).toBeLessThan(1024 * 1024);
});
