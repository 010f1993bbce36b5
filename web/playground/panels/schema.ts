/** Reads what the generated JSON Schema says of a group of settings. */

import type { SettingValue } from "../simulation/session.ts";

export interface SchemaNode {
  $ref?: string;
  $defs?: Record<string, SchemaNode>;
  anyOf?: SchemaNode[];
  oneOf?: SchemaNode[];
  allOf?: SchemaNode[];
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  maximum?: number;
  default?: unknown;
  description?: string;
  properties?: Record<string, SchemaNode>;
}

export type Setting = { name: string; help: string | undefined; default: SettingValue } & (
  | { kind: "flag" }
  | { kind: "word"; words: string[] }
  | { kind: "number"; integer: boolean; minimum: number | undefined; maximum: number | undefined }
);

/** A node with all that it refers to or chooses between. */
function alternatives(node: SchemaNode, root: SchemaNode): SchemaNode[] {
  const target = node.$ref ? root.$defs?.[node.$ref.replace("#/$defs/", "")] : undefined;
  const children = [target ?? [], node.anyOf ?? [], node.oneOf ?? [], node.allOf ?? []].flat();
  return [node, ...children.flatMap((child) => alternatives(child, root))];
}

export function describeSettings(root: SchemaNode, definition: string): Setting[] {
  return Object.entries(root.$defs?.[definition]?.properties ?? {}).map(([name, node]) => {
    const forms = alternatives(node, root);
    const ofType = (type: string): SchemaNode | undefined => forms.find((form) => [form.type].flat().includes(type));
    const common = {
      name,
      help: node.description?.replace(/\s+/g, " "),
      default: (node.default ?? null) as SettingValue,
    };
    if (ofType("boolean")) return { ...common, kind: "flag" };
    const number = ofType("integer") ?? ofType("number");
    if (number) {
      const { minimum, maximum } = number;
      return { ...common, kind: "number", integer: Boolean(ofType("integer")), minimum, maximum };
    }
    const words = forms.flatMap((form) => form.enum ?? [form.const]).filter((word) => typeof word === "string");
    return { ...common, kind: "word", words };
  });
}
