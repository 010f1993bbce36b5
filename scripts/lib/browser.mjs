// Where Chromium is and how to start it, for every test and benchmark that needs a browser.

import { isProgram, which } from "./shell.mjs";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

/** WebGL2 in software, with no WebGPU adapter: a browser that must fall back. */
export const WEBGL_FLAGS = [...QUIET, "--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/** Both back ends in software. Without the Vulkan flags WebGPU reports success and draws nothing. */
export const WEBGPU_FLAGS = [
  ...WEBGL_FLAGS,
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

const INSTALLED = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** `CHROME_BIN`, or a Chromium or Chrome that is installed. `undefined` leaves Playwright to use its own. */
export function findBrowser() {
  const names = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"];
  return process.env.CHROME_BIN || which(...names) || INSTALLED.find(isProgram);
}

/** Options for Playwright's `chromium.launch`. */
export function launchOptions(args = WEBGPU_FLAGS) {
  return { executablePath: findBrowser(), args };
}

/** An init script for a page. The renderer does all that it usually does, but its triangles never reach the software rasteriser. */
export function skipDrawCalls() {
  for (const prototype of [window.GPURenderPassEncoder?.prototype, WebGL2RenderingContext.prototype]) {
    for (const name of Object.keys(prototype ?? {})) {
      if (/^draw(?!Buffers|ing)/.test(name)) prototype[name] = () => {};
    }
  }
}
