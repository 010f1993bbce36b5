// The package's declarations in one file, without their comments, and back again.

import { ENTRIES, publicDeclarations } from "../lib/library.mjs";

const ENTRY = ", an entry point";

export async function typescriptReport() {
  const files = [...(await publicDeclarations())].map(([path, text]) => {
    const bare = text.replace(/ *\/\*\*.*?\*\//gs, "").replace(/^( *#private;|\/\/.*)$/gm, "");
    const isEntry = ENTRIES.some((name) => path === `lib/${name}`);
    return `// ${path}${isEntry ? ENTRY : ""}\n${bare.replace(/\n\s*\n/g, "\n").trim()}\n`;
  });
  return files.sort().join("\n");
}

/** The declaration files in a report. */
export function filesInReport(report) {
  const [, ...parts] = report.split(new RegExp(`^// (\\S+)(${ENTRY})?$`, "m"));
  const files = [];
  while (parts.length > 0) {
    const [path, entry, text] = parts.splice(0, 3);
    files.push({ path, isEntry: entry !== undefined, text });
  }
  return files;
}
