// The keyboard and the buttons on the page, as one command a tick.

import type { OrbitCamera } from "surefoot";
import { BUTTON, type Command } from "./rules.ts";

const PRESSES: Record<string, number> = { Space: BUTTON.jump, KeyG: BUTTON.flip, KeyE: BUTTON.shove };

/** Gives the function that reads the next command. A press is in one command, however short or long it was. */
export function listen(orbit: OrbitCamera, canvas: HTMLElement): () => Command {
  const held = new Set<string>();
  let pressed = 0;
  const press = (code: string): void => {
    if (!held.has(code)) pressed |= PRESSES[code] ?? 0;
    held.add(code);
  };
  addEventListener("keydown", ({ code }) => press(code));
  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("blur", () => held.clear());
  for (const button of document.querySelectorAll("button")) {
    button.addEventListener("pointerdown", () => press(button.value));
    for (const end of ["pointerup", "pointerleave"]) button.addEventListener(end, () => held.delete(button.value));
  }
  canvas.addEventListener(
    "pointermove",
    (move) => move.buttons && orbit.turn(-move.movementX / 200, -move.movementY / 200),
  );

  const axis = (plus: string, minus: string): number => 127 * (Number(held.has(plus)) - Number(held.has(minus)));
  return () => {
    const buttons = pressed | (held.has("Space") ? BUTTON.jumpHeld : 0);
    const yaw = Math.round((orbit.yaw / (2 * Math.PI)) * 65_536) & 0xffff;
    pressed = 0;
    return { right: axis("KeyD", "KeyA"), forward: axis("KeyW", "KeyS"), yaw, buttons };
  };
}
