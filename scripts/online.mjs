// npm run online [-- --port N --host ADDRESS]: builds the online example, and serves its game and its page until stopped.

import { parseArgs } from "node:util";
import { setUp } from "./lib/setup.mjs";
import { main, Stop, say } from "./lib/shell.mjs";
import { buildAllWasm, QUICK } from "./lib/wasm.mjs";

const USAGE = "npm run online takes --port N and --host ADDRESS";
const DEFAULT_PORT = "5180";

function addressIn(args) {
  const options = { port: { type: "string", default: DEFAULT_PORT }, host: { type: "string" } };
  try {
    const { port, host } = parseArgs({ args, options }).values;
    if (/^\d+$/.test(port) && Number(port) < 65_536 && host !== "") return { port: Number(port), host };
  } catch {
    // An unknown or empty option gets the same answer as a bad value.
  }
  throw new Stop(USAGE);
}

await main(async (args) => {
  const address = addressIn(args);
  await setUp();
  await buildAllWasm(QUICK, ["core"]);
  const { serveOnline } = await import("./lib/online.mjs");
  const { url } = await serveOnline(address).catch((error) => {
    throw error.syscall ? new Stop(`the server could not listen: ${error.message}. ${USAGE}`) : error;
  });
  say(`the game is at ${url}. Open it in two windows`);
});
