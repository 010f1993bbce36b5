// Reads a page of the manual with the site's own Markdown parser.

import { createMarkdownRenderer } from "vitepress";
import { markdown, parsePage } from "../../../manual/markdown.ts";
import { ROOT } from "../../../manual/pages.ts";

const md = await createMarkdownRenderer(ROOT, { ...markdown, highlight: (code) => code });

export function parse(page) {
  const { tokens, links, scenarios } = parsePage(md, page);
  const blocks = tokens
    .filter(({ type }) => type === "fence" || type === "code_block")
    .map(({ info, content }) => ({ lang: info.trim(), text: content }));
  const anchors = tokens
    .flatMap((token) => [token, ...(token.children ?? [])])
    .flatMap((token) => {
      if (token.type === "heading_open") return [token.attrGet("id")];
      return token.type.startsWith("html_") ? [...token.content.matchAll(/<a id="(.+?)"/g)].map(([, id]) => id) : [];
    });
  return { links, scenarios, blocks, anchors };
}
