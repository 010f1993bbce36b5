/** JSON from strangers, and JSON for people to read. */

/** The format itself nests 7 deep. Far more would overflow the stack of whatever walks the value. */
const MAX_DEPTH = 32;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw new RangeError(`it nests deeper than the limit of ${MAX_DEPTH} levels`);
  for (const child of Array.isArray(value) ? value : Object.values(value)) checkDepth(child, depth + 1);
}

/** Throws a SyntaxError on text that is not JSON, and a RangeError on JSON that nests too deep. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  checkDepth(value, 1);
  return value;
}

/** Whether two values would be written alike, but for the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => sameJson(own(a, key), own(b, key)));
}

/** A field of the object itself: a key from outside may be `constructor` or `__proto__`. */
export function own(record: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Indented JSON in which whatever fits in `width` columns stays on one line, as does any list of numbers. */
export function formatJson(value: unknown, width: number, indent = "", lead = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value) && value.every((item) => typeof item === "number")) return `[${value.join(", ")}]`;
  const inner = `${indent}  `;
  const parts = Object.entries(value)
    .filter(([, child]) => child !== undefined)
    .map(([key, child]) => {
      const label = Array.isArray(value) ? "" : `${JSON.stringify(key)}: `;
      return label + formatJson(child, width, inner, label.length);
    });
  const [open, close, pad] = Array.isArray(value) ? ["[", "]", ""] : ["{", "}", " "];
  if (parts.length === 0) return open + close;
  const length = parts.reduce((sum, part) => sum + part.length + 2, indent.length + lead + 2);
  if (length <= width) return open + pad + parts.join(", ") + pad + close;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}
