/** The playground's canvas: picks a back end, follows its host's size, and comes back when that fails. */

import { messageOf } from "../ui/dom.ts";
import { type Backend, openScreen, type Screen } from "./backend.ts";
import type { Failure } from "./context.ts";
import { Pacer } from "./pacer.ts";
import { pictureSize } from "./resolution.ts";

export type { Backend };

export interface DrawSource {
  /** May be a view of wasm memory: it is used at once. */
  drawList(aspect: number): Uint8Array;
  /** Makes the next list carry every mesh again. */
  resendMeshes(): void;
}

export interface GraphicsOptions {
  /** `"webgl"` forces WebGL2. Otherwise it is WebGPU where that works. */
  backend?: Backend;
  /** The picture is out of date: call `draw` again, even when paused. */
  onInvalidate?(): void;
  /** The graphics were lost, and could not be brought back. The message is a sentence for the user. */
  onFailure?(error: Error): void;
}

export interface Graphics {
  /** Can change after a loss. */
  readonly backend: Backend;
  /** Is replaced after a loss, so listeners belong on the host. */
  readonly canvas: HTMLCanvasElement;
  /** Skips the frame while there is no size, no context or no room on the GPU, and calls `onInvalidate` once there is. */
  draw(source: DrawSource): void;
  dispose(): void;
}

const NAMES: Record<Backend, string> = { webgpu: "WebGPU", webgl: "WebGL2" };

/** A back end that is lost this often within `LOSS_WINDOW` milliseconds is given up. */
const MOST_LOSSES = 4;
const LOSS_WINDOW = 10_000;
/** Milliseconds before each try at recovery. A GPU that has just been reset refuses contexts for a moment. */
const RECOVERY_DELAYS = [0, 500, 2000];

async function openFirst(backends: Backend[]): Promise<Screen> {
  const causes: string[] = [];
  for (const backend of backends) {
    try {
      return await openScreen(backend);
    } catch (error) {
      causes.push(`${NAMES[backend]}: ${messageOf(error)}`);
    }
  }
  const needed = backends.map((backend) => NAMES[backend]).join(" or ");
  const advice = "Turn on hardware acceleration, or try another browser.";
  throw new Error(`No graphics: the playground needs ${needed}. ${advice} (${causes.join("; ")})`);
}

class Canvas implements Graphics {
  readonly #host: HTMLElement;
  readonly #options: GraphicsOptions;
  readonly #pacer = new Pacer(() => this.#invalidate());
  readonly #sizes = new ResizeObserver(() => this.#invalidate());
  readonly #disposal = new AbortController();
  #backends: Backend[];
  #screen: Screen;
  #live = false;
  #source: DrawSource | undefined;
  #losses: number[] = [];

  constructor(host: HTMLElement, options: GraphicsOptions, backends: Backend[], screen: Screen) {
    this.#host = host;
    this.#options = options;
    this.#backends = backends;
    this.#screen = screen;
    this.#show(screen);
    this.#sizes.observe(host);
    this.#watchPixelRatio();
  }

  get backend(): Backend {
    return this.#screen.backend;
  }

  get canvas(): HTMLCanvasElement {
    return this.#screen.canvas;
  }

  draw(source: DrawSource): void {
    const screen = this.#screen;
    const { clientWidth, clientHeight } = screen.canvas;
    if (!this.#live || clientWidth === 0 || clientHeight === 0 || screen.isLost()) return;
    const wanted = this.#pacer.admit();
    if (wanted === undefined) return;

    if (source !== this.#source) source.resendMeshes();
    this.#source = source;
    const list = source.drawList(clientWidth / clientHeight);
    const { width, height, ratio } = pictureSize(clientWidth, clientHeight, wanted, screen.largestSize);
    try {
      screen.draw(list, width, height, ratio);
    } catch (cause) {
      void this.#recover(screen, { cause, lasting: false });
      return;
    }
    void this.#pacer.follow(wanted, screen.finished());
  }

  dispose(): void {
    this.#disposal.abort();
    this.#sizes.disconnect();
    this.#release();
  }

  #show(screen: Screen): void {
    Object.assign(screen.canvas.style, { position: "absolute", inset: "0", width: "100%", height: "100%" });
    this.#host.prepend(screen.canvas);
    this.#screen = screen;
    this.#live = true;
    void screen.failed.then((failure) => this.#recover(screen, failure));
  }

  #release(): void {
    if (this.#live) this.#screen.release();
    this.#live = false;
    this.#source = undefined;
  }

  #invalidate(): void {
    if (this.#live) this.#options.onInvalidate?.();
  }

  /** Moving to another screen changes the ratio without changing any size. */
  #watchPixelRatio(): void {
    const changed = (): void => {
      this.#watchPixelRatio();
      this.#invalidate();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal: this.#disposal.signal });
  }

  async #recover(lost: Screen, { cause, lasting }: Failure): Promise<void> {
    if (!this.#live || lost !== this.#screen) return;
    this.#release();
    if (lasting || this.#lostTooOften()) this.#giveUp(lost.backend);
    const { signal } = this.#disposal;
    for (const delay of this.#backends.length > 0 ? RECOVERY_DELAYS : []) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      const screen = signal.aborted ? undefined : await openFirst(this.#backends).catch(() => undefined);
      if (signal.aborted) return screen?.release();
      if (!screen) continue;
      this.#show(screen);
      return this.#invalidate();
    }
    const message = "The graphics were lost and could not be restarted. Reload the page to try again.";
    this.#options.onFailure?.(new Error(message, { cause }));
  }

  #lostTooOften(): boolean {
    const now = performance.now();
    this.#losses = [...this.#losses.filter((time) => now - time < LOSS_WINDOW), now];
    return this.#losses.length >= MOST_LOSSES;
  }

  #giveUp(backend: Backend): void {
    this.#backends = this.#backends.filter((other) => other !== backend);
    this.#losses = [];
  }
}

/** Fills `host`, which must be positioned, with a canvas. Rejects with the sentence to show if there are no graphics. */
export async function createGraphics(host: HTMLElement, options: GraphicsOptions = {}): Promise<Graphics> {
  const backends: Backend[] = options.backend === "webgl" ? ["webgl"] : ["webgpu", "webgl"];
  return new Canvas(host, options, backends, await openFirst(backends));
}
