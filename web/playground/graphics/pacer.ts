/** Keeps a slow GPU from falling behind the page, and picks the resolution from how long it takes. */

import { Resolution } from "./resolution.ts";

/** More would only add delay between a key and its picture. */
const MOST_FRAMES_IN_FLIGHT = 2;
/** Milliseconds without a frame after which the picture counts as still, and is drawn at full resolution. */
const REST = 250;

export class Pacer {
  readonly #resolution = new Resolution();
  readonly #redraw: () => void;
  #inFlight = 0;
  #owed = false;
  #resting = true;
  #lastFinish = 0;
  #lastTime = 0;
  #restTimer: ReturnType<typeof setTimeout> | undefined;

  /** `redraw` is called when a refused frame could now be drawn, or a coarse one has stayed on screen. */
  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  /** The pixel ratio for a frame that starts now, or `undefined` if the GPU is behind. */
  admit(): number | undefined {
    this.#owed = this.#inFlight >= MOST_FRAMES_IN_FLIGHT;
    if (this.#owed) return undefined;
    return this.#resting ? devicePixelRatio : this.#resolution.ratio(devicePixelRatio);
  }

  /** Follows a frame that was drawn at `ratio` until the GPU has `finished` it. */
  async follow(ratio: number, finished: Promise<unknown>): Promise<void> {
    const start = performance.now();
    const inPlay = !this.#resting;
    clearTimeout(this.#restTimer);
    this.#resting = false;
    this.#inFlight += 1;
    await finished;
    this.#inFlight -= 1;

    const now = performance.now();
    const time = now - Math.max(start, this.#lastFinish);
    // A browser may report both frames in flight at once, which reads as one very slow frame and one instant one.
    if (inPlay) this.#resolution.record((time + this.#lastTime) / 2, devicePixelRatio);
    this.#lastTime = time;
    this.#lastFinish = now;
    if (this.#inFlight === 0) this.#restTimer = setTimeout(() => this.#rest(ratio), REST);
    if (this.#owed) this.#redraw();
  }

  #rest(shownRatio: number): void {
    this.#resting = true;
    if (shownRatio < devicePixelRatio) this.#redraw();
  }
}
