// The examples import the package by name, as a game would. For Vite, this leads those imports to its source.

import { join } from "node:path";
import { ROOT } from "./shell.mjs";

export const BY_PACKAGE_NAME = [
  { find: /^surefoot$/, replacement: join(ROOT, "web/lib/index.ts") },
  { find: /^surefoot\/(\w+)$/, replacement: join(ROOT, "web/lib/$1.ts") },
];
