// The package as a game gets it: packed, installed in an empty folder, and used with no configuration.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { installPacked } from "../../../scripts/lib/install.mjs";
import { ROOT, runPackage } from "../../../scripts/lib/shell.mjs";
import { expect, test } from "./harness.ts";

const ANY_PORT = { host: "127.0.0.1", port: 0 };
const CLIMBED = "page 2, worker 2";

let root: string;
let server: { close(): Promise<void>; resolvedUrls: { local: string[] } } | undefined;

const vite = (options) => ({ configFile: false, root, logLevel: "warn", ...options });
const address = (path: string) => server.resolvedUrls.local[0] + path;

const SERVE = {
  async "Vite's dev server"() {
    server = await (await createServer(vite({ server: ANY_PORT }))).listen();
  },
  async "a Vite build"(page: string) {
    await build(vite({ build: { rolldownOptions: { input: join(root, page) } } }));
    server = await preview(vite({ preview: ANY_PORT }));
  },
};

test.beforeAll(async () => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "surefoot-")));
  await installPacked(root);
  expect(readdirSync(join(root, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["surefoot"]);
  for (const peer of ["three", "@types"]) {
    symlinkSync(join(ROOT, "node_modules", peer), join(root, "node_modules", peer), "junction");
  }
  cpSync(join(ROOT, "web/examples/three"), join(root, "example"), { recursive: true });
});

test.afterEach(async () => {
  await server?.close();
  server = undefined;
});

test.afterAll(() => rmSync(root, { recursive: true, force: true }));

test("a Node program walks a character up stairs", () => {
  expect(execFileSync(process.execPath, ["node.js"], { cwd: root, encoding: "utf8" })).toContain("top of the stairs");
});

test("the core's wasm file stands alone in dist/lib", () => {
  const folder = join(root, "node_modules/surefoot/dist/lib");
  expect(readdirSync(folder).filter((name) => name.endsWith(".wasm"))).toEqual(["surefoot.wasm"]);
});

for (const resolution of [
  ["--module", "nodenext"],
  ["--module", "esnext", "--moduleResolution", "bundler"],
]) {
  test(`its types hold under strict TypeScript with ${resolution.at(-1)} resolution`, async () => {
    const options = ["--ignoreConfig", "--noEmit", "--strict", "--target", "es2022", ...resolution];
    await expect(runPackage("tsc", [...options, join(root, "typed.ts")])).resolves.toBeUndefined();
  });
}

test("a plain module script and a worker use the core, and download nothing else", async ({ page, playground }) => {
  server = await preview(vite({ preview: ANY_PORT, build: { outDir: "." }, logLevel: "error" }));
  const files = new Set<string>();
  page.on("request", (request) => files.add(new URL(request.url()).pathname));
  await page.goto(address("plain.html"));
  await expect(playground.page.locator("body")).toHaveText(CLIMBED);
  const ours = [...files].filter((path) => path.includes("/surefoot/"));
  expect(ours.filter((path) => path.endsWith(".wasm"))).toEqual(["/node_modules/surefoot/dist/lib/surefoot.wasm"]);
  const script = ours.filter((path) => path.endsWith(".js")).map((path) => readFileSync(join(root, path), "utf8"));
  expect(script.join()).not.toMatch(/draco|meshopt|customElements|webgl/i);
});

for (const [name, serve] of Object.entries(SERVE)) {
  test(`the core works in a page and a worker under ${name}`, async ({ playground: { page } }) => {
    await serve("index.html");
    await page.goto(address(""));
    await expect(page.locator("body")).toHaveText(CLIMBED);
  });

  test(`the element plays and opens a level under ${name}`, async ({ playground }) => {
    await serve("element.html");
    await playground.open(address("element.html#"));
    expect((await playground.step(30)).character.grounded).toBe(true);
    await playground.element.evaluate((element) =>
      element.loadFiles([new File(["v -9 7 -9\nv -9 7 9\nv 9 7 9\nv 9 7 -9\nf 1 2 3 4\n"], "floor.obj")]),
    );
    const { character } = await playground.step(60);
    expect(character.grounded).toBe(true);
    expect(character.position[1]).toBeCloseTo(7, 1);
  });
}

test("the three.js example climbs its stairs and lands on its roof", async ({ playground }) => {
  const { page } = playground;
  await SERVE["a Vite build"]("example/index.html");
  await page.setViewportSize({ width: 320, height: 200 });
  await page.goto(address("example/"));
  await page.waitForFunction(() => window.hero?.grounded);
  await playground.holding(["KeyW"], () => page.waitForFunction(() => hero.grounded && hero.position[1] > 1.3));
  await page.keyboard.press("KeyG");
  await page.waitForFunction(() => hero.grounded && hero.up[1] < -0.99);
  expect(await page.evaluate(() => hero.position[1])).toBeCloseTo(6, 1);
});
