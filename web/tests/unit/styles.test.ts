import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const FOLDER = join(import.meta.dirname, "../../playground");

// The package ships its styles as they are written, so no tool adds the prefix there.
test("every user-select has the prefixed form that Safari needs", () => {
  const sheets = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".css"));
  const css = sheets.map((name) => readFileSync(join(FOLDER, name), "utf8")).join("\n");
  expect(css.match(/-webkit-user-select: (\w+);\s+user-select: \1/g)).toHaveLength(css.match(/ user-select:/g).length);
});
