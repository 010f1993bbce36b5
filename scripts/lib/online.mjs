// Runs the online example from its TypeScript, on the core wasm as it is in web/wasm/.

import { join } from "node:path";
import sirv from "sirv";
import { build, runnerImport } from "vite";
import { ROOT } from "./shell.mjs";
import { BY_PACKAGE_NAME } from "./source-alias.mjs";
import { TARGET_DIR } from "./wasm.mjs";
import { withoutNode } from "./without-node.mjs";

const EXAMPLE = join(ROOT, "web/examples/online");

/** The page is bundled, so that a server which other machines can reach serves nothing else of the project. */
export async function serveOnline(address) {
  const common = { configFile: false, root: EXAMPLE, logLevel: "warn", resolve: { alias: BY_PACKAGE_NAME } };
  const outDir = join(TARGET_DIR, "online");
  const options = { outDir, emptyOutDir: true, target: "es2022", chunkSizeWarningLimit: 1000 };
  await build({ ...common, plugins: [withoutNode()], build: options });
  const { module } = await runnerImport(join(EXAMPLE, "server.ts"), common);
  const server = new module.GameServer();
  const { address: host, family, port } = await server.listen({ ...address, pages: sirv(outDir) });
  server.run();
  return { server, url: `http://${family === "IPv6" ? `[${host}]` : host}:${port}/` };
}
