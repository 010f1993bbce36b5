import { expect, test } from "vitest";
import { addressesOf } from "../../playground/addresses.ts";
import { elementSnippet } from "../../playground/share/snippets.ts";

const POST = "https://blog.example/posts/one?draft=1";
const SITE = "https://example.org/surefoot/";
const BUNDLED = ["file:///home/me/game/node_modules/surefoot/dist/lib/element.js", "https://blog.example/main-1a.js"];

test("the site's own script leads to the site, or to the one that is named", () => {
  const scriptUrl = `${SITE}element.js?v=2`;
  expect(addressesOf(scriptUrl, null, POST)).toEqual({ siteUrl: SITE, scriptUrl });
  expect(addressesOf(scriptUrl, "play.html#top", POST)).toEqual({ siteUrl: `${SITE}play.html`, scriptUrl });
});

test.each(BUNDLED)("bundled as %s, it leads to the site that is named, or else to its own page", (moduleUrl) => {
  expect(addressesOf(moduleUrl, SITE, POST)).toEqual({ siteUrl: SITE, scriptUrl: `${SITE}element.js` });
  expect(addressesOf(moduleUrl, "/play/", POST).siteUrl).toBe("https://blog.example/play/");
  const own = addressesOf(moduleUrl, null, `${POST}#comments`);
  expect(own.siteUrl).toBe(POST);
  expect(elementSnippet({ ...own, fragment: "scenario=crowd@1" })).toMatch(/^<surefoot-playground /);
});
