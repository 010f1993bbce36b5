/** How many pixels to draw: the screen's own, or fewer while frames are slow. */

/** Milliseconds. Slower frames lower the resolution; it is above a 30 Hz screen's 33. */
const SLOW_FRAME = 40;
/** Milliseconds. One step up from here still comes in under `SLOW_FRAME`, so the resolution never swings. */
const QUICK_FRAME = 20;
/** One slow frame is a hitch, such as a level arriving, and changes nothing. */
const SLOW_FRAMES_TO_LOWER = 4;
const QUICK_FRAMES_TO_RAISE = 180;
/** What each step multiplies the width and height by. */
const STEP = 0.8;
/** Pixels to a CSS pixel. Below this the picture is too coarse to be worth the speed. */
const LOWEST_RATIO = 0.5;
/** A 4K screen. Multisampled, each pixel takes 36 bytes. */
const MOST_PIXELS = 3840 * 2160;

export interface PictureSize {
  width: number;
  height: number;
  /** Pixels to a CSS pixel. */
  ratio: number;
}

/** The picture for a box of CSS pixels: at the wanted ratio, or the largest of that shape that a GPU can hold. */
export function pictureSize(width: number, height: number, wanted: number, largestSide: number): PictureSize {
  const ratio = Math.min(wanted, largestSide / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const pixels = (side: number): number => Math.max(1, Math.round(side * ratio));
  return { width: pixels(width), height: pixels(height), ratio };
}

export class Resolution {
  #steps = 0;
  #slow = 0;
  #quick = 0;

  /** Pixels to a CSS pixel, on a screen that has `native` of them. */
  ratio(native: number): number {
    return Math.max(native * STEP ** this.#steps, Math.min(native, LOWEST_RATIO));
  }

  record(milliseconds: number, native: number): void {
    this.#slow = milliseconds > SLOW_FRAME ? this.#slow + 1 : 0;
    this.#quick = milliseconds < QUICK_FRAME ? this.#quick + 1 : 0;
    if (this.#slow >= SLOW_FRAMES_TO_LOWER && this.ratio(native) > LOWEST_RATIO) this.#step(1);
    if (this.#quick >= QUICK_FRAMES_TO_RAISE && this.#steps > 0) this.#step(-1);
  }

  #step(by: number): void {
    this.#steps += by;
    this.#slow = 0;
    this.#quick = 0;
  }
}
