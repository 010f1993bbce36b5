// npm's `prepare` and `prepack`: builds dist/lib/ for `npm pack`, for `npm publish` and for an install from a git URL.
//
// Given a git URL, npm and pnpm both install the clone's own packages, which runs `prepare` from inside it. Then npm
// runs `prepare` again from the user's folder, and pnpm runs `prepack`.

import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { PARTS } from "./lib/parts.mjs";
import { setUp } from "./lib/setup.mjs";
import { main, ROOT } from "./lib/shell.mjs";

function isWanted({ npm_lifecycle_event: script, npm_command: command, INIT_CWD: from = "." }) {
  if (script === "prepack") return true;
  // These two have just run `prepack`.
  if (["pack", "publish"].includes(command)) return false;
  // Installing the checkout's own packages asks for no build.
  return !join(realpathSync(from), sep).startsWith(ROOT);
}

if (isWanted(process.env)) {
  await main(async () => {
    await setUp();
    await PARTS.lib();
  });
}
