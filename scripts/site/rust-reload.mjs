// A Vite plugin that rebuilds the wasm when Rust is edited, and reloads the page.

import { join } from "node:path";
import { ROOT, say } from "../lib/shell.mjs";
import { BUILDS, buildWasm, DEV, isRenderer, RELEASE, SOURCES } from "../lib/wasm.mjs";

/** Editors write a file in several goes, and a checkout writes many files. */
const SETTLE_MS = 150;

/** The simulation runs at full speed. A renderer waits on the GPU, so it takes the profile that compiles quickly. */
export const buildForPlay = (name) => buildWasm(name, isRenderer(name) ? DEV : RELEASE);

/** An edit rebuilds the files that a page has loaded. The others wait until they are asked for. */
export function rustReload() {
  const loaded = new Set();
  const stale = new Set();
  let queue = Promise.resolve();

  function refresh(server, names) {
    const work = queue.then(async () => {
      for (const name of names) {
        if (!stale.delete(name)) continue;
        await buildForPlay(name).catch((error) => {
          stale.add(name);
          throw error;
        });
        server.moduleGraph.invalidateAll();
      }
    });
    queue = work.catch(() => {});
    return work;
  }

  async function rebuild(server) {
    for (const name of Object.keys(BUILDS)) stale.add(name);
    try {
      await refresh(server, loaded);
      say("rebuilt: reloading the page");
      server.ws.send({ type: "full-reload" });
    } catch {
      const message = "The Rust code does not compile. The errors are in the terminal.";
      server.ws.send({ type: "error", err: { message, stack: "" } });
    }
  }

  return {
    name: "surefoot:rust-reload",
    // Vite's own watcher would reload the page between the glue and its wasm file being written.
    config: () => ({ server: { watch: { ignored: ["**/web/wasm/**"] } } }),
    configureServer(server) {
      const sources = SOURCES.map((path) => join(ROOT, path));
      let timer;
      server.watcher.add(sources);
      server.watcher.on("all", (event, file) => {
        if (event === "addDir" || event === "add" || !sources.some((source) => file.startsWith(source))) return;
        clearTimeout(timer);
        timer = setTimeout(rebuild, SETTLE_MS, server);
      });
      server.middlewares.use((request, _response, next) => {
        const name = request.url.match(/^\/wasm\/(\w+)\//)?.[1];
        if (!Object.hasOwn(BUILDS, name)) return next();
        loaded.add(name);
        refresh(server, [name]).then(() => next(), next);
      });
    },
  };
}
