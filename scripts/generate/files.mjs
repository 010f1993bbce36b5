// The files that are generated and checked in.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, Stop } from "../lib/shell.mjs";
import { rustReport, typescriptReport } from "./api-reports.mjs";
import { settingsTypes } from "./settings-types.mjs";

/** In order: the TypeScript report reads the settings types. */
export const GENERATED = {
  settings: { path: "web/lib/settings.generated.ts", make: settingsTypes },
  rust: { path: "api/rust.txt", make: rustReport },
  typescript: { path: "api/typescript.txt", make: typescriptReport },
};

export async function checkGenerated() {
  const stale = [];
  for (const { path, make } of Object.values(GENERATED)) {
    const present = existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path), "utf8") : "";
    if (present.replaceAll("\r\n", "\n") !== (await make())) stale.push(path);
  }
  if (stale.length > 0) throw new Stop(`out of date: ${stale.join(", ")}. Run: node scripts/generate.mjs`);
}
