// What a program that compiles against the released TypeScript report would lose with today's.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { API, ModuleKind, ModuleResolutionKind, ScriptTarget, SymbolFlags } from "typescript/sync";
import { ROOT } from "../lib/shell.mjs";
import { OUT, TypeComparison } from "./type-comparison.mjs";
import { filesInReport } from "./typescript-report.mjs";

const OPTIONS = {
  strict: true,
  target: ScriptTarget.ESNext,
  module: ModuleKind.ESNext,
  moduleResolution: ModuleResolutionKind.Bundler,
  types: [],
};

/** Writes out a report's files, and returns its entry points as a map from name to file. */
function unpack(report, folder) {
  const entries = new Map();
  for (const { path, isEntry, text } of filesInReport(report)) {
    const file = join(folder, `${path}.d.ts`);
    mkdirSync(dirname(file), { recursive: true });
    // The two reports' globals would merge into one.
    writeFileSync(file, text.replace(/^declare global /gm, "export declare namespace globals "));
    if (isEntry) entries.set(path, file);
  }
  return entries;
}

/** Compares the types that two modules or namespaces export by name. */
function namedTypeBreaks(checker, comparison, released, current, path) {
  const resolve = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const exportsOf = (module) => new Map(checker.getExportsOfModule(module).map((each) => [each.name, resolve(each)]));
  const present = exportsOf(current);
  return [...exportsOf(released)].flatMap(([name, was]) => {
    const [now, place] = [present.get(name), `${path}.${name}`];
    const kind = was.flags & (SymbolFlags.Type | SymbolFlags.Module);
    if (!kind) return [];
    if (!now) return [`${place} is gone`];
    if (kind & SymbolFlags.Module) return namedTypeBreaks(checker, comparison, was, now, place);
    const [before, after] = [was, now].map((symbol) => checker.getDeclaredTypeOfSymbol(symbol));
    return comparison.flowsOf(before).flatMap((flow) => comparison.breaks(before, after, flow, name));
  });
}

function entryBreaks(checker, folder, released, current) {
  const comparison = new TypeComparison(checker, folder);
  const gone = [...released.keys()].filter((name) => !current.has(name));
  const modules = [...released.keys()]
    .filter((name) => current.has(name))
    .map((name) => [name, ...checker.getSymbolOfSourceFile([released.get(name), current.get(name)])]);
  // Functions and classes go first, because they show which way each named type flows.
  const values = modules.flatMap(([name, was, now]) =>
    comparison.breaks(checker.getTypeOfSymbol(was), checker.getTypeOfSymbol(now), OUT, name),
  );
  const types = modules.flatMap(([name, was, now]) => namedTypeBreaks(checker, comparison, was, now, name));
  return [...new Set([...gone.map((name) => `${name} is gone`), ...values, ...types])];
}

/** One sentence for each break between two reports. */
export function typescriptBreaks(releasedReport, currentReport) {
  // From here an import of "three" finds its types.
  const folder = mkdtempSync(join(ROOT, "node_modules/.api-"));
  const api = new API({ cwd: ROOT });
  try {
    const released = unpack(releasedReport, join(folder, "released"));
    const current = unpack(currentReport, join(folder, "current"));
    const program = api.createProgram([...released.values(), ...current.values()], OPTIONS);
    return entryBreaks(program.getProject().checker, folder, released, current);
  } finally {
    api.close();
    rmSync(folder, { recursive: true });
  }
}
