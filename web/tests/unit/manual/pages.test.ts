import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addressOf, findPages, GROUPS, isPage, ROOT } from "../../../manual/pages.ts";
import { BUILT_IN } from "../../../scenarios/index.ts";
import { parse } from "./parse.ts";

const pages = new Map(findPages().map((page) => [page, parse(page)]));

test("every page is in exactly one group of web/manual/pages.ts", () => {
  expect(GROUPS.flatMap(({ pages }) => pages).sort()).toEqual([...pages.keys()].sort());
});

test("the README links to every page", () => {
  const linked = pages.get("README.md").links.map(({ target }) => target);
  expect([...pages.keys()].filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});

test("every released address still exists, with its anchor", () => {
  const addresses = [...pages].flatMap(([page, { anchors, links }]) => [
    ...anchors.map((anchor) => `${addressOf(page)}#${anchor}`),
    ...links.map(({ target }) => addressOf(target)),
  ]);
  const released = readFileSync(new URL("fixtures/released-addresses.txt", import.meta.url), "utf8").match(/\S+/g);
  expect(released.filter((address) => !addresses.includes(address))).toEqual([]);
});

describe.each([...pages])("%s", (path, { links, scenarios, blocks }) => {
  test("links only to files and headings that exist", () => {
    const broken = links.filter(({ target, anchor }) => {
      if (!existsSync(join(ROOT, target))) return true;
      return isPage(target) && anchor !== undefined && !pages.get(target).anchors.includes(anchor);
    });
    expect(broken).toEqual([]);
  });

  test("embeds only built-in scenarios", () => {
    expect(BUILT_IN.map(({ name }) => name)).toEqual(expect.arrayContaining(scenarios));
  });

  if (!path.startsWith("docs/recipes/")) return;

  test.each(["js", "rust"])("has a program in %s that asserts its result", (language) => {
    expect(blocks.some(({ lang, text }) => lang === language && text.includes("assert"))).toBe(true);
  });
});
