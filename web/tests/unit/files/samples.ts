// The third-party sample files beside the checkout, with the figures that their README states.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = process.env.SAMPLES ?? fileURLToPath(new URL("../../../../../shared/samples", import.meta.url));

/** The samples in the named folders that have figures; none, with a notice, where they are absent. */
export function listSamples(...folders) {
  if (!existsSync(root)) {
    console.warn(`No sample files at ${root}: skipping the tests that need them.`);
    return [];
  }
  const sections = readFileSync(join(root, "README.md"), "utf8").split("\n## ");
  return folders.flatMap((folder) =>
    sections
      .find((section) => section.startsWith(`${folder}/`))
      .split("\n\n")
      .filter((block) => block.includes("| Triangles | Bounding box |"))
      .flatMap((table) => table.split("\n"))
      .filter((line) => line.startsWith("| `"))
      .map((line) => {
        const [, file, , , , triangles, box, unit] = line.split("|").map((cell) => cell.trim());
        const name = file.replaceAll("`", "");
        return {
          name,
          path: join(root, folder, name),
          triangles: Number(triangles.replaceAll(",", "")),
          box: box.match(/-?[\d.]+/g).map(Number),
          unit,
        };
      }),
  );
}

/** Every file of the sample rigs, by name. */
export function rigFiles() {
  if (listSamples("rigs").length === 0) return {};
  return Object.fromEntries(readdirSync(join(root, "rigs")).map((name) => [name, join(root, "rigs", name)]));
}
