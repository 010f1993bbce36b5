// What a program that compiles against the released Rust report would lose with today's.

const NON_EXHAUSTIVE = "#[non_exhaustive] ";
/** An item's line: its kind, which fields and variants do not have, and its path. */
const ITEM = /^(?:#\[.*?\] )*pub (?:([a-z ]+) )?(\w+(?:::\w+)*)/;

function parse(report) {
  const lines = report.split("\n").filter((line) => line !== "" && !line.startsWith("//"));
  return lines.map((line) => {
    const [, kind, path] = line.match(ITEM) ?? [];
    return { line, kind, path, parent: path?.replace(/::\w+$/, "") };
  });
}

/** The lines that an item stands in for: its own, and that of the same item with less promised. */
const promises = ({ line }) => [line, line.replace("pub const fn ", "pub fn "), NON_EXHAUSTIVE + line];

/** Whether a program may build or match on this struct, enum or variant by naming all that it has. */
function isExhaustive({ line, kind, path }) {
  const hasParts = path !== undefined && [undefined, "struct", "enum"].includes(kind);
  return hasParts && !line.includes(NON_EXHAUSTIVE) && !line.endsWith("{ .. }");
}

/** One sentence for each break between two reports. */
export function rustBreaks(releasedReport, currentReport) {
  const [released, current] = [parse(releasedReport), parse(currentReport)];
  const kept = new Set(current.flatMap(promises));
  const lost = released
    .filter(({ line }) => !kept.has(line))
    .map(({ line, kind, path }) => {
      // A field and a method may share a path.
      const now = path && current.find((item) => item.path === path && !item.kind === !kind);
      return now ? `\`${line}\` is now \`${now.line}\`` : `\`${line}\` is gone`;
    });

  const pathsOf = (test) => new Set(released.filter(test).map(({ path }) => path));
  const [exhaustive, traits] = [pathsOf(isExhaustive), pathsOf(({ kind }) => kind?.endsWith("trait"))];
  const [parts, items] = [pathsOf(({ kind }) => !kind), pathsOf(({ kind }) => kind)];
  const demanded = current.flatMap(({ line, kind, path, parent }) => {
    if (!kind && !parts.has(path) && exhaustive.has(parent)) return `\`${line}\` is new, and ${parent} is exhaustive`;
    const isRequired = line.endsWith("// required") && traits.has(parent);
    return isRequired && !items.has(path) ? `\`${line}\` is new, and has no default` : [];
  });
  return [...lost, ...demanded];
}
