/** Animation frames, for as long as an element can be seen. */

import { LONGEST_FRAME } from "../simulation/fixed-timestep.ts";

/** Milliseconds to wait for a frame that may never come. */
const LONGEST_PAINT = 250;

export interface FrameListener {
  /** `elapsed` is in seconds, and 0 in the first frame after a rest. */
  onFrame(elapsed: number): void;
  /** The element has left the screen, or its tab is hidden. */
  onRest(): void;
}

export function runFrames(element: Element, listener: FrameListener, signal: AbortSignal): void {
  let onScreen = false;
  let request: number | undefined;
  let last: number | undefined;

  function frame(time: number): void {
    request = requestAnimationFrame(frame);
    const elapsed = Math.max(0, Math.min((time - (last ?? time)) / 1000, LONGEST_FRAME));
    last = time;
    listener.onFrame(elapsed);
  }

  function update(): void {
    last = undefined;
    if (onScreen && !document.hidden && !signal.aborted) {
      request ??= requestAnimationFrame(frame);
    } else if (request !== undefined) {
      cancelAnimationFrame(request);
      request = undefined;
      if (!signal.aborted) listener.onRest();
    }
  }

  const observer = new IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? false;
    update();
  });
  observer.observe(element);
  document.addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    update();
  });
}

/** Resolves once the element is within a short scroll of the screen, and never if it is removed first. */
export function whenNear(element: Element, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: "400px" },
    );
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  });
}

/** Lets a progress label be painted before the main thread is held. A hidden tab paints nothing. */
export function painted(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_PAINT);
  });
}
