// A Vite plugin that builds each wasm file when a page first asks for it, and again when its Rust is edited.

import { dirname, join, resolve, sep } from "node:path";
import { ROOT, say } from "../lib/shell.mjs";
import { BUILDS, buildAllWasm, folderOf, QUICK } from "../lib/wasm.mjs";

/** Editors write a file in several goes, and a checkout writes many files. */
const SETTLE_MS = 150;

const SOURCES = [...new Set(Object.values(BUILDS).flatMap(({ sources }) => sources))].map((path) => join(ROOT, path));

/** The JavaScript that loads a build. Vite's module ids have forward slashes on every system. */
const glueOf = (name) => join(folderOf(name), "surefoot.js").replaceAll(sep, "/");
const buildOf = (path) => Object.keys(BUILDS).find((name) => resolve(glueOf(name)) === resolve(path));

export function rustReload() {
  /** The builds that pages have asked for since the last reload. Only these are rebuilt on an edit. */
  const inUse = new Set();
  let queue = Promise.resolve();

  function build(names) {
    const work = queue.then(() => buildAllWasm(QUICK, names));
    queue = work.catch(() => {});
    return work;
  }

  async function rebuild(server) {
    try {
      await build([...inUse]);
    } catch {
      const message = "The Rust code does not compile. The errors are in the terminal.";
      return server.ws.send({ type: "error", err: { message, stack: "" } });
    } finally {
      for (const name of Object.keys(BUILDS)) server.moduleGraph.onFileChange(glueOf(name));
    }
    inUse.clear();
    say("rebuilt: reloading the page");
    server.ws.send({ type: "full-reload" });
  }

  return {
    name: "surefoot:rust-reload",
    enforce: "pre",
    // Vite's own watcher would reload the page between the glue and its wasm file being written.
    config: () => ({ server: { watch: { ignored: ["**/web/wasm/**"] } } }),
    // Vite would refuse a module that imports a build which is not there yet.
    resolveId(source, importer, { scan }) {
      const name = buildOf(source.startsWith("/") ? join(ROOT, "web", source) : resolve(dirname(importer), source));
      if (name) return scan ? { id: source, external: true } : glueOf(name);
    },
    async load(id) {
      const name = buildOf(id);
      if (!name) return;
      inUse.add(name);
      await build([name]);
    },
    configureServer(server) {
      let timer;
      server.watcher.add(SOURCES);
      server.watcher.on("all", (event, file) => {
        if (event === "addDir" || event === "add" || !SOURCES.some((source) => file.startsWith(source))) return;
        clearTimeout(timer);
        timer = setTimeout(rebuild, SETTLE_MS, server);
      });
    },
  };
}
