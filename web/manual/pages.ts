/** The manual's pages: which there are, how they are grouped, and where each is on the site. */

import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The navigation, in order. Each name is a page under docs/, but for the README. */
const NAMES = {
  Start: ["README", "getting-started", "installing", "three", "rapier", "react-three-fiber", "bevy"],
  Recipes: [
    "recipes/moving-platform",
    "recipes/trigger",
    "recipes/launch-pad",
    "recipes/planet",
    "recipes/first-person",
    "recipes/crowd",
    "recipes/aiming",
    "recipes/root-motion",
    "recipes/air-strafing",
    "recipes/ground-pound",
    "recipes/grappling-hook",
    "recipes/hitscan",
    "recipes/surface-sounds",
  ],
  Concepts: [
    "modes",
    "own-moves",
    "platforms",
    "gravity",
    "aligning",
    "camera",
    "queries",
    "movers",
    "footing",
    "gait",
    "rigs",
    "online",
    "saved-games",
  ],
  Reference: ["javascript", "rust", "settings", "files", "scenarios", "performance"],
  Playground: ["playground", "editor", "projects", "sharing", "embedding"],
  Contributing: ["contributing", "manual", "architecture", "renderer", "releases"],
};

/** Here and below, a page is its path from the repository's root. */
export const GROUPS = Object.entries(NAMES).map(([title, names]) => ({
  title,
  pages: names.map((name) => (name === "README" ? "README.md" : `docs/${name}.md`)),
}));

export const isPage = (path: string): boolean => /^(README|docs\/.+)\.md$/.test(path);

/** Every page that exists, whether or not a group lists it. */
export function findPages(): string[] {
  const files = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" });
  return ["README.md", ...files.map((file) => `docs/${file.replaceAll(sep, "/")}`)].filter(isPage);
}

export const readPage = (page: string): string => readFileSync(join(ROOT, page), "utf8");

export function titleOf(page: string): string {
  return page === "README.md" ? "Overview" : (readPage(page).match(/^# (.+)/m)?.[1] ?? page);
}

/** Where a file of the project is under the site's docs/. One that is not a page is copied there, as text or a picture. */
export function addressOf(path: string): string {
  if (path === "README.md") return "index.html";
  if (isPage(path)) return path.replace(/^docs\/(.+)\.md$/, "$1.html");
  return /\.(png|jpg|gif|webp|svg)$/.test(path) ? `files/${path}` : `files/${path}.txt`;
}
