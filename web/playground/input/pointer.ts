/** Mouse, pen and fingers on the stage: drag or pointer lock to look, wheel or pinch to zoom. */

import type { Controls } from "./controls.ts";

/** Radians for each CSS pixel moved. A finger has less room than a mouse. */
const DRAG_TURN = 0.005;
const FINGER_TURN = 0.007;
const LOCKED_TURN = 0.0025;
/** The distance changes by e to this power for each pixel of wheel: 13% a notch. */
const WHEEL_ZOOM = 0.0012;
/** Pixels in each of the wheel's units, by `deltaMode`: pixels, lines, pages. */
const WHEEL_UNITS = [1, 32, 400];
/** A press that moves fewer pixels than this is a click: no hand holds still. */
const CLICK_SLOP = 6;

/** A place on the stage, from 0 to 1 across and down. */
export interface StagePoint {
  x: number;
  y: number;
}

export interface PointerOptions {
  /** Whether the wheel and fingers are the playground's, or still scroll the page around it. */
  isEngaged(): boolean;
  onClick(point: StagePoint): void;
  signal: AbortSignal;
}

interface Drag {
  x: number;
  y: number;
  travelled: number;
}

export function isLocked(stage: HTMLElement): boolean {
  return (stage.getRootNode() as ShadowRoot).pointerLockElement === stage;
}

/** Rejects if the browser refuses, whether it says so by a promise, by an event or by throwing. */
export async function lockPointer(stage: HTMLElement): Promise<void> {
  const settled = new AbortController();
  const { signal } = settled;
  await new Promise((resolve, reject) => {
    document.addEventListener("pointerlockchange", resolve, { signal });
    document.addEventListener("pointerlockerror", reject, { signal });
    // Some browsers return nothing, although the types promise otherwise.
    stage.requestPointerLock()?.then(resolve, reject);
  }).finally(() => settled.abort());
}

export function listenToPointer(
  stage: HTMLElement,
  controls: Controls,
  { isEngaged, onClick, signal }: PointerOptions,
): void {
  const drags = new Map<number, Drag>();

  function begin(event: PointerEvent): void {
    if (isLocked(stage) || (event.pointerType === "touch" && !isEngaged())) return;
    drags.set(event.pointerId, { x: event.clientX, y: event.clientY, travelled: 0 });
    if (event.isTrusted) stage.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent): void {
    if (isLocked(stage)) {
      controls.turn(-event.movementX * LOCKED_TURN, -event.movementY * LOCKED_TURN);
      return;
    }
    const drag = drags.get(event.pointerId);
    if (!drag) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    const other = [...drags.values()].find((each) => each !== drag);
    if (other) {
      const before = Math.hypot(drag.x - other.x, drag.y - other.y);
      const after = Math.hypot(event.clientX - other.x, event.clientY - other.y);
      if (before > 0 && after > 0) controls.zoom(before / after);
      other.travelled = CLICK_SLOP;
    } else {
      const turn = event.pointerType === "touch" ? FINGER_TURN : DRAG_TURN;
      controls.turn(-dx * turn, -dy * turn);
    }
    drag.x = event.clientX;
    drag.y = event.clientY;
    drag.travelled += Math.hypot(dx, dy);
  }

  function end(event: PointerEvent): void {
    const drag = drags.get(event.pointerId);
    drags.delete(event.pointerId);
    if (event.type !== "pointerup" || event.button !== 0) return;
    if (!drag || drag.travelled >= CLICK_SLOP) return;
    const { left, top, width, height } = stage.getBoundingClientRect();
    onClick({ x: (event.clientX - left) / width, y: (event.clientY - top) / height });
  }

  function wheel(event: WheelEvent): void {
    if (!isEngaged()) return;
    event.preventDefault();
    const pixels = event.deltaY * (WHEEL_UNITS[event.deltaMode] ?? 1);
    controls.zoom(Math.exp(Math.max(-1, Math.min(1, pixels * WHEEL_ZOOM))));
  }

  stage.addEventListener("pointerdown", begin, { signal });
  stage.addEventListener("pointermove", move, { signal });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
    stage.addEventListener(type, end, { signal });
  }
  stage.addEventListener("wheel", wheel, { signal, passive: false });
  stage.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
