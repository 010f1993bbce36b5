/** Finds the place in a scenario's text that an error speaks of. */

import { type JSONPath, visit } from "jsonc-parser";
import { parseJson } from "../share/json.ts";

export interface Span {
  start: number;
  end: number;
}

/** A path as the simulation's errors write it, such as `pieces[3].shape`. A key may itself hold a dot. */
function formatPath(path: JSONPath): string {
  return path.map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step)).join("");
}

/** The key, or else the first token, of the value at a path, or of its nearest parent that is written. */
function spanOfPath(text: string, wanted: string): Span | undefined {
  let nearest: { path: string; span: Span } | undefined;
  const consider = (steps: JSONPath, start: number, length: number): void => {
    const path = formatPath(steps);
    const leadsThere = path === wanted || wanted.startsWith(`${path}.`) || wanted.startsWith(`${path}[`);
    // A value has the same path as its key, which comes first and so is kept.
    if (leadsThere && path.length > (nearest?.path.length ?? 0))
      nearest = { path, span: { start, end: start + length } };
  };
  visit(text, {
    onObjectProperty: (key, start, length, _line, _column, path) => consider([...path(), key], start, length),
    onObjectBegin: (start, length, _line, _column, path) => consider(path(), start, length),
    onArrayBegin: (start, length, _line, _column, path) => consider(path(), start, length),
    onLiteralValue: (_value, start, length, _line, _column, path) => consider(path(), start, length),
  });
  return nearest?.span;
}

function spanOfLine(text: string, message: string): Span | undefined {
  const [, line, column] = /at line (\d+) column (\d+)$/.exec(message)?.map(Number) ?? [];
  if (!line) return undefined;
  const lines = text.split("\n").slice(0, line);
  // The column counts bytes, and is that of the last one read.
  const read = new TextDecoder().decode(new TextEncoder().encode(lines.pop()).subarray(0, column));
  const end = lines.reduce((sum, each) => sum + each.length + 1, read.length);
  return { start: Math.max(0, end - 1), end };
}

/** False too for JSON that nests deep enough to overflow the stack of `visit`. */
function isJson(text: string): boolean {
  try {
    parseJson(text);
    return true;
  } catch {
    return false;
  }
}

/** A fault of syntax is where the reader stopped. Any other is at its field, which may have been read long before. */
export function locate(text: string, error: { message: string; path?: string }): Span | undefined {
  return (error.path && isJson(text) ? spanOfPath(text, error.path) : undefined) ?? spanOfLine(text, error.message);
}
