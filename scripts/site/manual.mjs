// A Vite plugin that puts the manual under the site's docs/. VitePress builds it, from web/manual/.

import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sirv from "sirv";
import { ROOT, runPackage, say } from "../lib/shell.mjs";

const BUILT = join(ROOT, "node_modules/.cache/manual");
/** Holds the time at which the build in BUILT began. */
const STAMP = `${BUILT}.stamp`;
const SOURCES = ["README.md", "docs", "web/manual", "web/playground/styles/icon.svg", "package-lock.json"];

const within = (folder) => (existsSync(folder) ? readdirSync(folder, { recursive: true }) : []);

/** The sources, and the project's files that the last build copied because a page links to them. */
function inputs() {
  const copied = within(join(BUILT, "files")).filter((copy) => copy.endsWith(".txt"));
  return [...SOURCES, ...copied.map((copy) => copy.replace(/\.txt$/, ""))]
    .map((path) => join(ROOT, path))
    .filter(existsSync)
    .flatMap((path) => (statSync(path).isDirectory() ? within(path).map((name) => join(path, name)) : [path]));
}

function isUpToDate() {
  if (!existsSync(STAMP) || !existsSync(join(BUILT, "index.html"))) return false;
  const began = Number(readFileSync(STAMP, "utf8"));
  const stats = inputs().map((path) => statSync(path, { throwIfNoEntry: false }));
  return stats.every((entry) => !entry?.isFile() || entry.ctimeMs < began);
}

/** In a process of its own, because VitePress sets NODE_ENV and other globals that would reach the playground's Vite. */
async function buildManual() {
  if (isUpToDate()) return;
  say("building the manual");
  const began = Date.now();
  await runPackage("vitepress", ["build", "web/manual", "--outDir", BUILT], {
    env: { ...process.env, NODE_ENV: "production" },
    stdio: ["ignore", "ignore", "inherit"],
  });
  writeFileSync(STAMP, String(began));
}

/** The manual is built when one of its pages is asked for, so the playground never waits for it. */
function serveManual({ middlewares }) {
  const serve = sirv(BUILT, { dev: true });
  let queue = Promise.resolve();
  middlewares.use("/docs", (request, response, next) => {
    // Relative addresses need the slash.
    if (request.originalUrl === "/docs") return response.writeHead(302, { Location: "/docs/" }).end();
    if (/(\/|\.html)(\?|$)/.test(request.url)) queue = queue.then(buildManual, buildManual);
    queue.then(() => serve(request, response, next), next);
  });
  // Its live scenarios ask for the element by the name that it has in the built site.
  middlewares.use("/element.js", (_, response) => response.writeHead(302, { Location: "/lib/element.ts" }).end());
}

export function manual() {
  return {
    name: "surefoot:manual",
    configureServer: serveManual,
    async writeBundle({ dir }) {
      await buildManual();
      cpSync(BUILT, join(dir, "docs"), { recursive: true });
    },
  };
}
