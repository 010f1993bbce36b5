// npm's `prepare`: builds dist/lib/ for `npm pack`, for `npm publish` and for an install from a git URL.

import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { PARTS } from "./lib/parts.mjs";
import { setUp } from "./lib/setup.mjs";
import { main, ROOT } from "./lib/shell.mjs";

// npm also runs this after installing the checkout's own packages, when nobody has asked for a build.
const packing = ["pack", "publish"].includes(process.env.npm_command);
const fromInside = join(realpathSync(process.env.INIT_CWD ?? "."), sep).startsWith(ROOT);

if (packing || !fromInside) {
  await main(async () => {
    await setUp();
    await PARTS.lib();
  });
}
