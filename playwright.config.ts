import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/lib/browser.mjs";

const port = Number(process.env.PORT ?? 4173);

export default defineConfig({
  testDir: "web/tests/e2e",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 800, height: 500 },
    launchOptions: launchOptions(),
  },
  // The tests play the bundled site. With PORT set, a server that is already there is used instead.
  webServer: {
    command: `npx vite build --logLevel warn && npx vite preview --port ${port} --strictPort`,
    url: `http://127.0.0.1:${port}/`,
    reuseExistingServer: process.env.PORT !== undefined,
    timeout: 120_000,
  },
});
