/** One renderer on one canvas, with the same face on WebGPU and on WebGL2. */

import { type Context, watchDevice, watchWebGl } from "./context.ts";

export type Backend = "webgpu" | "webgl";

const BUILDS = {
  webgpu: () => import("../../wasm/webgpu/surefoot.js"),
  webgl: () => import("../../wasm/webgl/surefoot.js"),
};

type Build = Awaited<ReturnType<(typeof BUILDS)[Backend]>>;

const builds = new Map<Backend, Promise<Build>>();

/** Every canvas of a page shares one instance of a build. A failed download is tried again on the next call. */
function load(backend: Backend): Promise<Build> {
  let build = builds.get(backend);
  if (!build) {
    build = BUILDS[backend]().then(async (module) => {
      await module.default();
      return module;
    });
    build.catch(() => builds.delete(backend));
    builds.set(backend, build);
  }
  return build;
}

/** Asks the browser before downloading a renderer that could not run. */
async function isOffered(backend: Backend): Promise<boolean> {
  if (backend === "webgl") return typeof WebGL2RenderingContext !== "undefined";
  return Boolean(await navigator.gpu?.requestAdapter());
}

export interface Screen extends Context {
  readonly backend: Backend;
  readonly canvas: HTMLCanvasElement;
  /** The longest side that a picture can have, in pixels. */
  readonly largestSize: number;
  draw(list: Uint8Array, width: number, height: number, pixelRatio: number): void;
}

/** Makes a canvas and a renderer for it. A canvas keeps its first kind of context, so none is ever reused. */
export async function openScreen(backend: Backend): Promise<Screen> {
  if (!(await isOffered(backend))) throw new Error("the browser does not offer it");
  const { Renderer } = await load(backend);
  const canvas = document.createElement("canvas");
  const renderer = await Renderer.create(canvas);
  const context = backend === "webgpu" ? watchDevice(renderer.context) : watchWebGl(renderer.context);
  return {
    ...context,
    backend,
    canvas,
    largestSize: renderer.largestSize,
    draw: (list, width, height, pixelRatio) => renderer.draw(list, width, height, pixelRatio),
    release() {
      canvas.remove();
      try {
        renderer.free();
      } catch {
        // A renderer that trapped in mid-frame cannot be freed. Its context still can.
      }
      context.release();
    },
  };
}
