/** Drags that slide the editor's view: with the right or middle button, with Shift held, or with two fingers. */

import type { Host } from "../app/host.ts";

/** `pan` is given shares of the picture's width and height. */
export function listenForPanning(host: Host, pan: (across: number, down: number) => void, signal: AbortSignal): void {
  const pointers = new Map<number, PointerEvent>();
  const options = { signal, capture: true };
  const listen = (type: string, listener: (event: PointerEvent) => void): void =>
    host.root.addEventListener(type, (event) => listener(event as PointerEvent), options);

  listen("pointerdown", (event) => {
    const stage = (event.target as Element).closest(".stage");
    if (!stage || !host.paused) return;
    const isFinger = event.pointerType === "touch";
    if (!isFinger && event.button === 0 && !event.shiftKey) return;
    pointers.set(event.pointerId, event);
    // Fingers go on to the stage, which zooms by their pinch. A mouse would turn the view there.
    if (isFinger) return;
    event.stopPropagation();
    if (event.isTrusted) stage.setPointerCapture(event.pointerId);
  });
  listen("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    if (event.pointerType === "touch" && pointers.size < 2) return;
    const { width, height } = host.overlay.getBoundingClientRect();
    pan(
      (event.clientX - last.clientX) / width / pointers.size,
      (event.clientY - last.clientY) / height / pointers.size,
    );
  });
  for (const type of ["pointerup", "pointercancel"]) listen(type, (event) => pointers.delete(event.pointerId));
}
