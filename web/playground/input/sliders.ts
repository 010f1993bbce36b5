/** A finger that comes down on a slider may be about to scroll. The slider holds still until that is ruled out. */

/** Pixels sideways, past which a finger is dragging the slider. */
const DRAG_SLOP = 8;

interface Hold {
  slider: HTMLInputElement;
  value: string;
  x: number;
  y: number;
}

/** Guards every slider in `frame`. A tap and a sideways drag work as usual. */
export function guardSliders(frame: HTMLElement, signal: AbortSignal): void {
  const options = { signal, capture: true, passive: true };
  let hold: Hold | undefined;

  function begin({ target, pointerType, clientX, clientY }: PointerEvent): void {
    if (pointerType !== "touch" || !(target instanceof HTMLInputElement) || target.type !== "range") return;
    hold = { slider: target, value: target.value, x: clientX, y: clientY };
  }

  function move({ target, clientX, clientY }: PointerEvent): void {
    if (target !== hold?.slider) return;
    if (Math.abs(clientX - hold.x) > Math.max(DRAG_SLOP, Math.abs(clientY - hold.y))) hold = undefined;
  }

  function takeBack(event: Event): void {
    if (event.target !== hold?.slider) return;
    hold.slider.value = hold.value;
    event.stopPropagation();
  }

  /** A scroll cancels the pointer but not the touch, at whose end the browser reports one more change. */
  function endTouch(): void {
    const ended = hold;
    setTimeout(() => {
      if (hold === ended) hold = undefined;
    });
  }

  frame.addEventListener("pointerdown", begin, options);
  frame.addEventListener("pointermove", move, options);
  frame.addEventListener("pointerup", () => (hold = undefined), options);
  for (const type of ["input", "change"]) frame.addEventListener(type, takeBack, options);
  for (const type of ["touchend", "touchcancel"]) frame.addEventListener(type, endTouch, options);
}
