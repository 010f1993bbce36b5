/** Brings a playground up in a shell: downloads side by side, then the first scene. */

import { createGraphics } from "../graphics/index.ts";
import type { Shell } from "../hud/shell.ts";
import { loadEngine } from "../simulation/builds.ts";
import { messageOf } from "../ui/dom.ts";
import { DEFAULT_SCENARIO, type ViewOptions } from "./options.ts";
import { Playground, type Site } from "./playground.ts";

export interface Launch {
  shell: Shell;
  site: Site;
  options: ViewOptions;
  signal: AbortSignal;
}

/** Rejects if there are no graphics or no simulation, and then holds no context. */
export async function createPlayground({ shell, site, options, signal }: Launch): Promise<Playground> {
  let playground: Playground | undefined;
  const simulation = loadEngine("sim");
  const graphics = createGraphics(shell.stage, {
    backend: options.backend,
    onInvalidate: () => playground?.redraw(),
    onFailure(error) {
      playground?.pause();
      shell.fail(error.message);
    },
  });
  await shell.whileLoading({ simulation, renderer: graphics });
  try {
    signal.throwIfAborted();
    playground = new Playground({ shell, site, signal, engine: await simulation, graphics: await graphics });
  } catch (error) {
    await Promise.allSettled([graphics.then((made) => made.dispose())]);
    throw error;
  }
  playground.configure(options);
  return playground;
}

/** Opens the first scene. A bad link or name leaves its message over the default scenario, so the page stays usable. */
export async function openFirst(playground: Playground, source: string): Promise<void> {
  try {
    await playground.router.open(source);
  } catch (error) {
    playground.signal.throwIfAborted();
    if (playground.scene.name === "") await playground.router.open(DEFAULT_SCENARIO);
    playground.notify(messageOf(error), "error");
  }
}
