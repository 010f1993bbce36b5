/** VitePress's settings for the manual. scripts/site/manual.mjs runs it. */

import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createMarkdownRenderer, defineConfig, type SiteConfig } from "vitepress";
import { markdown, parsePage } from "../markdown.ts";
import { addressOf, findPages, GROUPS, isPage, ROOT, titleOf } from "../pages.ts";

const ICON = join(ROOT, "web/playground/styles/icon.svg");

/** Copies the icon, and the examples, licences and pictures that pages link to. */
async function copyFiles({ outDir }: SiteConfig): Promise<void> {
  cpSync(ICON, join(outDir, "icon.svg"));
  const md = await createMarkdownRenderer(ROOT, markdown);
  for (const { target } of findPages().flatMap((page) => parsePage(md, page).links)) {
    if (!isPage(target) && existsSync(join(ROOT, target))) cpSync(join(ROOT, target), join(outDir, addressOf(target)));
  }
}

export default defineConfig({
  title: "surefoot",
  description: "The manual of surefoot, a 3D character controller for any direction of gravity",
  // Relative addresses let the site work under any sub-path.
  base: "./",
  srcDir: ROOT,
  srcExclude: readdirSync(ROOT)
    .filter((name) => name !== "docs" && name !== "README.md")
    .flatMap((name) => [name, `${name}/**`]),
  rewrites: (page) => addressOf(page).replace(/\.html$/, ".md"),
  cacheDir: join(ROOT, "node_modules/.cache/vitepress"),
  // The unit tests check every link, and its anchor too.
  ignoreDeadLinks: true,
  markdown,
  // Inline, because a relative address would break when the router goes to a page in another folder.
  head: [["link", { rel: "icon", href: `data:image/svg+xml;base64,${readFileSync(ICON, "base64")}` }]],
  // A recipe is mostly code, which needs the width more than it needs an outline.
  transformPageData({ relativePath, frontmatter }) {
    if (relativePath.startsWith("recipes/")) frontmatter.aside = false;
  },
  buildEnd: copyFiles,
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "surefoot-playground" } } },
  vite: { configFile: false, logLevel: "warn", build: { license: { fileName: "third-party.md" } } },
  themeConfig: {
    logo: { src: "/icon.svg", alt: "" },
    // A target makes the browser follow these links, which leave the manual.
    nav: [
      { text: "Playground", link: "/../index.html", target: "_self", noIcon: true },
      { text: "three.js example", link: "/../examples/three/index.html", target: "_self", noIcon: true },
    ],
    sidebar: GROUPS.map(({ title, pages }) => ({
      text: title,
      items: pages.map((page) => ({ text: titleOf(page), link: `/${addressOf(page)}` })),
    })),
    outline: [2, 3],
    search: {
      provider: "local",
      options: {
        detailedView: true,
        // A plural finds its singular, and the other way round.
        miniSearch: { options: { processTerm: (term) => term.toLowerCase().replace(/(\w\w[^s])s$/, "$1") } },
      },
    },
  },
});
