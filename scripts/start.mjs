// npm start [-- --port N --host [ADDRESS] --open]: sets up, builds, and serves the playground until it is stopped.

import { join } from "node:path";
import { setUp } from "./lib/setup.mjs";
import { main, ROOT, Stop, say } from "./lib/shell.mjs";
import { buildAllWasm, QUICK } from "./lib/wasm.mjs";
import { rustReload } from "./site/rust-reload.mjs";

/** The simulation, and a renderer for whichever browser comes. The other builds wait until a page asks for them. */
const FIRST_PAGE = ["sim", "webgpu", "webgl"];

/** Options that mean the same as to Vite's own command. */
function serverOptions(args) {
  const words = args.flatMap((arg) => arg.split("="));
  const options = {};
  while (words.length > 0) {
    const flag = words.shift();
    const value = words[0]?.startsWith("--") === false ? words.shift() : true;
    if (flag === "--port" && /^\d+$/.test(value)) options.port = Number(value);
    else if (flag === "--host") options.host = value;
    else if (flag === "--open") options.open = value;
    else if (flag === "--strictPort") options.strictPort = true;
    else throw new Stop(`npm start takes --port N, --strictPort, --host [ADDRESS] and --open, not ${flag} like that`);
  }
  return options;
}

await main(async (args) => {
  const options = serverOptions(args);
  await setUp();
  say("building. The first time takes a few minutes");
  await buildAllWasm(QUICK, FIRST_PAGE);
  const { createServer } = await import("vite");
  const server = await createServer({
    configFile: join(ROOT, "vite.config.ts"),
    plugins: [rustReload()],
    server: options,
    clearScreen: false,
  });
  await server.listen();
  server.printUrls();
});
