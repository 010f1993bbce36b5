/** How the site reads the manual's Markdown, which is written to read well in a repository browser too. */

import { join, posix, relative, sep } from "node:path";
import type { MarkdownEnv, MarkdownOptions, MarkdownRenderer } from "vitepress";
import { addressOf, isPage, ROOT, readPage } from "./pages.ts";

type Token = ReturnType<MarkdownRenderer["parse"]>[number];

export interface Link {
  /** The file's path from the repository's root. */
  target: string;
  anchor?: string;
}

/** What parsing a page leaves in its environment. */
export interface PageEnv extends MarkdownEnv {
  projectLinks?: Link[];
  scenarios?: string[];
}

/** A phone shows a table as it is only within these limits. A wider one would scroll sideways or wrap at every word. */
const NARROW_TABLE = { columns: 5, cellLength: 10 };

const inlineTokens = (tokens: Token[]): Token[] => tokens.flatMap(({ children }) => children ?? []);

/** The same anchors as GitHub gives, so that a link works in both places. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** Points links between the project's files at their addresses on the site, and returns them with its pictures. */
function relink(tokens: Token[], page: string): Link[] {
  const links: Link[] = [];
  for (const token of inlineTokens(tokens)) {
    const href = token.attrGet("href") ?? token.attrGet("src");
    if (href === null || /^([a-z]+:|\/\/)/i.test(href)) continue;
    const [file, anchor] = href.split("#");
    const target = file ? posix.join(posix.dirname(page), decodeURI(file)) : page;
    links.push({ target, anchor });
    if (token.type === "image" || !file) continue;
    token.attrSet("href", `/${addressOf(target)}${anchor ? `#${anchor}` : ""}`);
  }
  return links;
}

/** Turns each `<!-- play: name -->` into that scenario, live, and returns the names. */
function embedScenarios(tokens: Token[]): string[] {
  return tokens.flatMap((token) => {
    const name = token.type === "html_block" && token.content.match(/^<!-- play: ([a-z-]+) -->\s*$/)?.[1];
    if (!name) return [];
    token.content = `<LiveScenario name="${name}" />\n`;
    return [name];
  });
}

/** Marks a table that a phone should show one row at a time, and gives each cell its column's heading to show then. */
function labelTable(table: Token[]): void {
  const cells = table.flatMap((token, at) => {
    if (token.type !== "th_open" && token.type !== "td_open") return [];
    return [{ token, text: (table[at + 1].children ?? []).map(({ content }) => content).join("") }];
  });
  const headings = cells.filter(({ token }) => token.tag === "th").map(({ text }) => text);
  const values = cells
    .map((cell, at) => ({ ...cell, column: at % headings.length }))
    .filter(({ token, column }) => token.tag === "td" && column > 0);
  if (headings.length <= NARROW_TABLE.columns && values.every(({ text }) => text.length <= NARROW_TABLE.cellLength)) {
    return;
  }
  table[0].attrSet("class", "stacks");
  // With two columns, a term and its meaning need no label.
  if (headings.length === 2) return;
  for (const { token, column } of values) if (headings[column]) token.attrSet("data-label", headings[column]);
}

function labelTables(tokens: Token[]): void {
  let start = 0;
  tokens.forEach(({ type }, at) => {
    if (type === "table_open") start = at;
    if (type === "table_close") labelTable(tokens.slice(start, at));
  });
}

/** Vue would otherwise evaluate `{{ x }}` in inline code. */
function protectCode(tokens: Token[]): void {
  for (const token of inlineTokens(tokens)) if (token.type === "code_inline") token.attrSet("v-pre", "");
}

export const markdown: MarkdownOptions = {
  anchor: { slugify: anchorOf },
  // GitHub has neither, and both would swallow plain text such as `{ x }`.
  attrs: false,
  emoji: false,
  theme: { light: "github-light-high-contrast", dark: "github-dark-default" },
  config(md) {
    md.core.ruler.push("surefoot", ({ tokens, env }: { tokens: Token[]; env: PageEnv }) => {
      const page = relative(ROOT, env.realPath ?? env.path ?? ROOT).replaceAll(sep, "/");
      if (!isPage(page)) return;
      env.projectLinks = relink(tokens, page);
      env.scenarios = embedScenarios(tokens);
      labelTables(tokens);
      protectCode(tokens);
    });
  },
};

/** A page's tokens, links and scenarios, without rendering it. */
export function parsePage(md: MarkdownRenderer, page: string) {
  const env: PageEnv = { path: join(ROOT, page), relativePath: page, cleanUrls: false };
  const tokens = md.parse(readPage(page), env);
  return { tokens, links: env.projectLinks ?? [], scenarios: env.scenarios ?? [] };
}
