// Writes the TypeScript types of the two schemas beside it. docs/scenarios.md says when to run it.
import { readFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { compile } from "json-schema-to-typescript";

export const SCHEMAS = ["scenario", "reports"];

export const typesFile = (name) => new URL(`${name}.generated.ts`, import.meta.url);

/** A list's upper limit would be spelt out as a union of tuples, and a $ref with a description as a second type. */
function simplify(_key, node) {
  if (node?.maxItems !== undefined && node.minItems !== node.maxItems) return { ...node, maxItems: undefined };
  return node?.$ref ? { $ref: node.$ref } : node;
}

export async function generateTypes(name) {
  const schema = JSON.parse(await readFile(new URL(`${name}.schema.json`, import.meta.url), "utf8"), simplify);
  return compile(JSON.parse(JSON.stringify(schema)), name, {
    bannerComment: `// Generated from ${name}.schema.json by types.mjs.`,
    additionalProperties: false,
    style: { printWidth: 120 },
  });
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  for (const name of SCHEMAS) await writeFile(typesFile(name), await generateTypes(name));
}
