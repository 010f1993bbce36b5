// The library's settings types, from the JSON Schemas of the Rust types.

import { join } from "node:path";
import { ask, run } from "../lib/shell.mjs";
import { NATIVE_FEATURES, TARGET_DIR } from "../lib/wasm.mjs";

const PLAIN = { integer: "number", number: "number", boolean: "boolean", null: "null" };

/** A schema with its references and alternatives spread into one list. */
function alternatives(node, root) {
  if (node.$ref) return alternatives(root.$defs[node.$ref.split("/").at(-1)], root);
  const choices = node.oneOf ?? node.anyOf;
  return choices ? choices.flatMap((choice) => alternatives(choice, root)) : [node];
}

function typesOf(node) {
  const words = node.enum ?? (node.const === undefined ? undefined : [node.const]);
  // JSON has to spell infinity as a word. JavaScript has the number.
  if (words) return words.map((word) => (word === "Infinity" ? "number" : JSON.stringify(word)));
  if (node.type === "array") return [`[${Array(node.maxItems).fill(PLAIN[node.items.type]).join(", ")}]`];
  return [node.type].flat().map((type) => PLAIN[type]);
}

const shown = (value) => (typeof value === "number" && !Number.isInteger(value) ? +value.toPrecision(6) : value);

function member(name, node, root) {
  const choices = alternatives(node, root);
  const ranged = [node, ...choices].find(({ maximum }) => maximum !== undefined);
  const endless = JSON.stringify(choices).includes('"Infinity"') ? ", or Infinity" : "";
  const notes = [
    node.description?.replace(/\s+/g, " "),
    ranged && `From ${shown(ranged.minimum)} to ${shown(ranged.maximum)}${endless}.`,
    node.default !== undefined && `The default is ${JSON.stringify(shown(node.default))}.`,
  ];
  const type = [...new Set(choices.flatMap(typesOf))].join(" | ");
  return `  /** ${notes.filter(Boolean).join(" ")} */\n  ${name}: ${type};\n`;
}

export async function settingsTypes() {
  await run("cargo", ["build", "--quiet", "--workspace", ...NATIVE_FEATURES, "--example", "settings_schema"]);
  const schemas = JSON.parse(ask(join(TARGET_DIR, "debug/examples/settings_schema"), []));
  const interfaces = Object.entries(schemas).map(([name, schema]) => {
    const members = Object.entries(schema.properties).map(([field, node]) => member(field, node, schema));
    return `export interface ${name} {\n${members.join("")}}\n`;
  });
  return ["// Generated from the Rust types by scripts/generate.mjs.\n", ...interfaces].join("\n");
}
