// What the canvas shows on both back ends, and how it comes through odd sizes and lost graphics.

import { COLUMNS, colourCount, expect, FLOOR, shrunk, test } from "./harness.ts";

const BACKENDS = ["webgpu", "webgl"];
const ONLY_CANVAS = "* { visibility: hidden !important } canvas { visibility: visible !important }";

/** A floor, a wall that casts a shadow, and one of each kind of surface. */
const YARD = {
  ...FLOOR,
  camera: { distance: 6, pitchDegrees: 10 },
  goals: [{ name: "Goal", position: [1.5, 1, -1] }],
  pieces: [
    ...FLOOR.pieces,
    { shape: { box: { size: [2, 3, 2] } }, position: [-3, 1.5, -1], color: "#ff8000" },
    { shape: { ramp: { width: 2, length: 3, degrees: 60 } }, position: [4, 0, -2] },
    { shape: { sphere: { radius: 1.5 } }, position: [1, 1.5, -7], align: true },
    { shape: { box: { size: [2, 2, 0.1] } }, position: [-1, 1, -4], glass: true },
  ],
};

test.use({ viewport: { width: 480, height: 300 }, drawn: true });

/** The canvas as it is on screen. */
const picture = async ({ page }) => shrunk(page, await page.screenshot({ style: ONLY_CANVAS, scale: "css" }));

/** The largest difference in any channel of any cell, out of 255. */
const difference = (a, b) =>
  Math.max(...a.flatMap((cell, at) => cell.map((value, part) => Math.abs(value - b[at][part]))));

const canvasSize = (playground) =>
  playground.element.locator("canvas").evaluate(({ width, height }) => [width, height]);

async function openYard(playground, backend) {
  await playground.page.goto("about:blank");
  await playground.open(`embed=1${backend === "webgl" ? "&backend=webgl" : ""}`);
  await playground.load(YARD);
  expect((await playground.step(30)).backend).toBe(backend);
  await expect
    .poll(async () => {
      // Only the yard has this much of the orange block's colour.
      const cells = await picture(playground);
      return cells.filter(([red, green, blue]) => red > 150 && green < 0.62 * red && blue < 30).length;
    })
    .toBeGreaterThan(40);
  return picture(playground);
}

const expectToShow = (playground, expected) =>
  expect.poll(async () => difference(await picture(playground), expected)).toBeLessThanOrEqual(8);

/** Loses the graphics as a GPU reset would. */
const lose = (playground) =>
  playground.element.locator("canvas").evaluate((canvas) => {
    const replaced = new Promise((resolve) => {
      new MutationObserver(resolve).observe(canvas.parentNode, { childList: true });
    });
    canvas.getContext("webgpu")?.getConfiguration().device.destroy();
    canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context").loseContext();
    return replaced.then(() => {});
  });

test("both back ends draw the same picture, in the same colours", async ({ playground }) => {
  const onWebGpu = await openYard(playground, "webgpu");
  expect(colourCount(onWebGpu)).toBeGreaterThan(30);
  const [red, , blue] = onWebGpu[COLUMNS - 1];
  expect(blue, "the sky is at the top").toBeGreaterThan(red + 10);
  await openYard(playground, "webgl");
  await expectToShow(playground, onWebGpu);
});

test("every built-in scenario is drawn, with the solver's lines over it", async ({ playground }) => {
  await playground.open("controls=picker,solver");
  await playground.openPanel("Solver");
  const names = await playground.element
    .getByRole("combobox", { name: "Scenario" })
    .evaluate(({ options }) => [...options].map(({ value }) => value));
  let last = await picture(playground);
  for (const name of names.reverse()) {
    await playground.load(name);
    await playground.step(5);
    await expect.poll(async () => difference(await picture(playground), last), name).toBeGreaterThan(30);
    last = await picture(playground);
    expect(colourCount(last), name).toBeGreaterThan(15);
    expect((await playground.state()).backend, "WebGPU rejected none of it").toBe("webgpu");
  }
});

for (const backend of BACKENDS) {
  test(`${backend} comes through no size, a vast size, a new pixel ratio and a loss`, async ({ playground, page }) => {
    const before = await openYard(playground, backend);
    const canvas = playground.element.locator("canvas");
    const resize = (width, height) =>
      canvas.evaluate((canvas, size) => void Object.assign(canvas.parentNode.style, size), { width, height });

    await test.step("no size", async () => {
      await resize("0", "0");
      await playground.step(0);
      await playground.frames();
    });

    await test.step("past the texture limit", async () => {
      await resize("40000px", "10px");
      await expect.poll(async () => (await canvasSize(playground))[0]).toBeGreaterThanOrEqual(2048);
      const [width, height] = await canvasSize(playground);
      expect(width).toBeLessThan(40000);
      expect(Math.abs(height - width / 4000)).toBeLessThan(1);
      await resize("", "");
      await expectToShow(playground, before);
    });

    await test.step("a lost context or device", async () => {
      await lose(playground);
      await expectToShow(playground, before);
      expect((await playground.state()).backend).toBe(backend);
      await expect(canvas).toHaveCount(1);
    });

    await test.step("a new pixel ratio", async () => {
      const [width, height] = await canvasSize(playground);
      const devTools = await page.context().newCDPSession(page);
      const metrics = { ...page.viewportSize(), deviceScaleFactor: 2, mobile: false };
      await devTools.send("Emulation.setDeviceMetricsOverride", metrics);
      // Emulation does not tell media queries of the change until their media is set.
      await devTools.send("Emulation.setEmulatedMedia", { media: "screen" });
      await expect.poll(() => canvasSize(playground)).toEqual([2 * width, 2 * height]);
    });
  });
}

test("a WebGPU device that keeps being lost gives way to WebGL2", async ({ playground }) => {
  const before = await openYard(playground, "webgpu");
  await playground.page.evaluate(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (options) {
      const device = await requestDevice.call(this, options);
      device.destroy();
      return device;
    };
  });
  await lose(playground);
  await expect.poll(async () => (await playground.state()).backend).toBe("webgl");
  await expectToShow(playground, before);
});

test("a shader that WebGPU rejects gives way to WebGL2", async ({ playground, page }) => {
  await page.addInitScript(() => {
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function ({ code }) {
      window.rejectedOn = (window.rejectedOn ?? new Set()).add(this);
      return createShaderModule.call(this, { code: `${code} what this browser does not know` });
    };
  });
  await playground.open("embed=1");
  await expect.poll(async () => (await playground.state()).backend).toBe("webgl");
  await expect.poll(async () => colourCount(await picture(playground))).toBeGreaterThan(30);
  expect(await page.evaluate(() => rejectedOn.size), "one device is enough to know").toBe(1);
});

/** The software adapters pass for hardware, and the height of each texture is noted. */
function poseAsHardware() {
  if (!navigator.gpu) return;
  window.heights = [];
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
  const { createTexture } = GPUDevice.prototype;
  GPUDevice.prototype.createTexture = function (descriptor) {
    const texture = createTexture.call(this, descriptor);
    heights.push(texture.height);
    return texture;
  };
  const { getParameter, texStorage2D } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getParameter = function (name) {
    const value = getParameter.call(this, name);
    return typeof value === "string" ? value.replaceAll(/swiftshader/gi, "Card") : value;
  };
  WebGL2RenderingContext.prototype.texStorage2D = function (...args) {
    heights.push(args[4]);
    return texStorage2D.apply(this, args);
  };
}

test("a hardware adapter gets finer shadows, and the same picture on both back ends", async ({ playground, page }) => {
  await page.addInitScript(poseAsHardware);
  const onWebGpu = await openYard(playground, "webgpu");
  expect(await page.evaluate(() => Math.max(...heights)), "the shadow map's").toBe(2048);
  await openYard(playground, "webgl");
  expect(await page.evaluate(() => Math.max(...heights)), "the shadow map's").toBe(2048);
  await expectToShow(playground, onWebGpu);
});

test("without WebGPU it falls back, and downloads only that renderer", async ({ playground, page }) => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  const downloads = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && downloads.push(request.url()));
  await playground.open("embed=1");
  expect((await playground.step()).backend).toBe("webgl");
  await expect.poll(async () => colourCount(await picture(playground))).toBeGreaterThan(30);
  expect(new Set(downloads).size, "the simulation and one renderer").toBe(2);
});

test("with no graphics at all the page says so", async ({ playground, page }) => {
  await page.addInitScript(() => {
    delete Navigator.prototype.gpu;
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto("./");
  await expect(playground.element.getByText(/No graphics.*WebGPU or WebGL2/)).toBeVisible();
});
