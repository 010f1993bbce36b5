import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findPages, ROOT } from "../../../manual/pages.ts";
import { parse } from "./parse.ts";

/** A page's samples as one module. Each is nested in the one before, so it can use its names or declare them again. */
function program(samples) {
  const imports = new Set();
  const bodies = samples.map(({ text }) =>
    text.replace(/^import (.+?) from (".+?");/gms, (_, names, from) => {
      const each = names.startsWith("{") ? names.match(/\w+( as \w+)?/g).map((name) => `{ ${name} }`) : [names];
      for (const name of each) imports.add(`import ${name} from ${from};`);
      return "";
    }),
  );
  const strict = "console.assert = (holds, ...why) => { if (!holds) throw new Error(why.join(' ') || 'assertion'); };";
  return [...imports, strict, bodies.join("\n{\n"), "}".repeat(bodies.length - 1)].join("\n");
}

describe.each(findPages())("%s", (path) => {
  const { blocks } = parse(path);

  test("names each code block's language, so that no sample escapes being run", () => {
    expect(blocks.filter(({ lang }) => !lang || lang === "javascript").map(({ text }) => text)).toEqual([]);
  });

  const samples = blocks.filter(({ lang }) => lang === "js");
  if (samples.length === 0) return;

  test("has JavaScript samples that run in Node against the built package", () => {
    // Inside the repository, "surefoot" resolves to dist/lib through package.json's own exports.
    const folder = join(ROOT, "test-results/samples");
    const file = join(folder, `${path.replace(/\W/g, "-")}.mjs`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, program(samples));
    expect(() => execFileSync(process.execPath, [file], { cwd: ROOT, stdio: "pipe", timeout: 50_000 })).not.toThrow();
  });
});
