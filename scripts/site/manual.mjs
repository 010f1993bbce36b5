// The manual: README.md and docs/*.md as pages of the site, under docs/.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import highlighter from "highlight.js/lib/common";
import { Marked } from "marked";
import { ROOT } from "../lib/shell.mjs";

const IMAGES = { png: "image/png", jpg: "image/jpeg", gif: "image/gif", webp: "image/webp", svg: "image/svg+xml" };
const TYPES = { ...IMAGES, html: "text/html", css: "text/css", txt: "text/plain; charset=utf-8" };

const extension = (path) => posix.extname(path).slice(1);
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const isFile = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.isFile() ?? false;

/** The same anchors as GitHub gives, so that a link works in both places. */
const anchorOf = (text) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** Every page's path, in the order in which the README's table links to them. */
export function manualPages() {
  const readme = isFile("README.md") ? read("README.md") : "";
  const place = (path) => readme.lastIndexOf(`(${path})`) >>> 0;
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  return ["README.md", ...pages.map((name) => `docs/${name}`).sort((a, b) => place(a) - place(b))].filter(isFile);
}

const pageName = (path) => (path === "README.md" ? "index.html" : `${posix.basename(path, ".md")}.html`);
const titleOf = (path) => (path === "README.md" ? "Overview" : (read(path).match(/^# (.+)/m)?.[1] ?? path));

/** Turns a page into HTML, and lists its headings, its links within the project and its live scenarios. */
export function renderPage(path, pages = manualPages()) {
  const page = { headings: [], links: [], scenarios: [] };

  function relink(token) {
    if (/^([a-z]+:|\/\/)/i.test(token.href)) return;
    const [file, anchor] = token.href.split("#");
    const target = file ? posix.join(posix.dirname(path), decodeURI(file)) : path;
    // Any other file of the project is copied beside the pages, as text unless it is a picture.
    const copy = pages.includes(target) ? undefined : `files/${target}${extension(target) in IMAGES ? "" : ".txt"}`;
    page.links.push({ target, anchor, copy });
    token.href = (copy ?? pageName(target)) + (anchor ? `#${anchor}` : "");
  }

  const renderer = {
    heading({ tokens, depth }) {
      const html = this.parser.parseInline(tokens);
      const id = anchorOf(this.parser.parseInline(tokens, this.parser.textRenderer));
      page.headings.push({ id, depth, html });
      return `<h${depth} id="${id}">${html}</h${depth}>\n`;
    },
    code({ text, lang = "" }) {
      const language = lang.split(/[ ,]/)[0].replace("jsonc", "json");
      const known = highlighter.getLanguage(language);
      const html = known ? highlighter.highlight(text, { language }).value : escapeHtml(text);
      return `<pre tabindex="0"><code>${html}</code></pre>\n`;
    },
    // A comment, so that the page still reads well where it is only Markdown.
    html({ text }) {
      const scenario = text.match(/^<!-- play: ([a-z-]+) -->\s*$/)?.[1];
      if (!scenario) return false;
      page.scenarios.push(scenario);
      const link = `<a href="../#scenario=${scenario}">Open it in the playground</a>`;
      const caption = `<figcaption>The <code>${scenario}</code> scenario, live. ${link}.</figcaption>`;
      return `<figure><surefoot-playground scenario="${scenario}"></surefoot-playground>${caption}</figure>\n`;
    },
  };
  const walkTokens = (token) => (token.type === "link" || token.type === "image") && relink(token);
  const html = new Marked({ renderer, walkTokens }).parse(read(path));
  return { ...page, html: html.replaceAll("<table>", '<table tabindex="0">') };
}

function navigation(path, pages, { headings }) {
  const sections = headings.filter(({ depth }) => depth === 2);
  const within = sections.map(({ id, html }) => `<li><a href="#${id}">${html.replace(/<\/?a\b[^>]*>/g, "")}</a></li>`);
  const items = pages.map((each) => {
    const current = each === path;
    const title = escapeHtml(titleOf(each).replaceAll("`", ""));
    const link = `<a href="${pageName(each)}"${current ? ' aria-current="page"' : ""}>${title}</a>`;
    return `<li>${link}${current && within.length > 0 ? `<ul>${within.join("")}</ul>` : ""}</li>`;
  });
  return items.join("\n");
}

/** Every file of the manual, by its path under docs/. `element` is the address of the playground's script. */
function manualFiles(element) {
  const pages = manualPages();
  const files = new Map([
    ["manual.css", read("web/manual/manual.css")],
    ["icon.svg", read("web/playground/styles/icon.svg")],
  ]);
  for (const path of pages) {
    const page = renderPage(path, pages);
    const parts = {
      title: escapeHtml(titleOf(path).replaceAll("`", "")),
      script: page.scenarios.length > 0 ? `<script type="module" src="${element}"></script>` : "",
      pages: navigation(path, pages, page),
      page: page.html,
    };
    const html = read("web/manual/template.html").replace(/<!--(\w+)-->|%(title)%/g, (_, a, b) => parts[a ?? b]);
    files.set(pageName(path), html);
    for (const { target, copy } of page.links) {
      if (copy && isFile(target)) files.set(copy, readFileSync(join(ROOT, target)));
    }
  }
  return files;
}

export function manual() {
  return {
    name: "surefoot:manual",
    configureServer(server) {
      server.middlewares.use("/docs", (request, response, next) => {
        const name = request.url.slice(1).split("?")[0] || "index.html";
        const file = manualFiles("../lib/element.ts").get(name);
        if (file === undefined) return next();
        response.setHeader("Content-Type", TYPES[extension(name)]).end(file);
      });
    },
    generateBundle() {
      for (const [name, source] of manualFiles("../element.js")) {
        this.emitFile({ type: "asset", fileName: `docs/${name}`, source });
      }
    },
  };
}
