/** Finds the place in a scenario's text that an error speaks of. */

export interface Span {
  start: number;
  end: number;
}

const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

/** The key, or else the first token, of the value at a path such as `pieces[3].shape`, or of its nearest parent. */
function spanOfPath(text: string, wanted: string): Span | undefined {
  const open: { path: string; index?: number }[] = [];
  let [path, last] = ["", ""];
  let found: Span | undefined;
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const parent = open.at(-1);
    if (token === "}" || token === "]") open.pop();
    else if (parent && (last === "{" || last === "[" || last === ",")) {
      const step = parent.index === undefined ? `.${token.slice(1, -1)}` : `[${parent.index++}]`;
      path = (parent.path + step).replace(/^\./, "");
      const leads = wanted.startsWith(path) && /^($|[.[])/.test(wanted.slice(path.length));
      if (leads) found = { start, end: start + token.length };
      if (path === wanted) break;
    }
    if (token === "{" || token === "[") open.push({ path, index: token === "[" ? 0 : undefined });
    last = token;
  }
  return found;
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

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A fault of syntax is where the reader stopped. Any other is at its field, which may have been read long before. */
export function locate(text: string, error: { message: string; path?: string }): Span | undefined {
  return (error.path && isJson(text) ? spanOfPath(text, error.path) : undefined) ?? spanOfLine(text, error.message);
}
