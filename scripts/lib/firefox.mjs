// Where Firefox is and how to start it. Playwright drives only its own patched build, so Puppeteer drives this one.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { isProgram, which } from "./shell.mjs";

const INSTALLED = [
  "/Applications/Firefox.app/Contents/MacOS/firefox",
  "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
];

/** `FIREFOX_BIN`, or a Firefox that is installed. */
export function findFirefox() {
  return process.env.FIREFOX_BIN || which("firefox-esr", "firefox") || INSTALLED.find(isProgram);
}

/** On Linux Firefox has WebGL only on a display. Xvfb picks a free one, and writes its number once it is up. */
async function virtualDisplay() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  if (!Buffer.isBuffer(number)) throw new Error("Xvfb, the display for Firefox, would not start");
  return { name: `:${String(number).trim()}`, close: () => server.kill() };
}

/** Runs `use` with Puppeteer's browser, and closes it afterwards. */
export async function withFirefox(use) {
  const { launch } = await import("puppeteer-core");
  const display = process.platform === "linux" && which("Xvfb") ? await virtualDisplay() : undefined;
  let browser;
  try {
    browser = await launch({
      browser: "firefox",
      executablePath: findFirefox(),
      headless: !display,
      env: { ...process.env, ...(display && { DISPLAY: display.name, MOZ_ENABLE_WAYLAND: "0" }) },
      extraPrefsFirefox: { "webgl.force-enabled": true },
    });
    return await use(browser);
  } finally {
    await browser?.close();
    display?.close();
  }
}
