/** Controls drawn on the screen: a stick for the left thumb, and buttons that stand for keys. */

import type { Action, Scenario } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import { h } from "../ui/dom.ts";
import { type Controls, CROUCH, JUMP, RUN, shapeStick } from "./controls.ts";

/** Pixels from the stick's centre to full speed. */
const STICK_REACH = 40;
/** Pushed this many times its reach, the stick runs. */
const RUN_REACH = 1.7;
/** Share of the reach that a resting thumb covers. */
const DEAD_ZONE = 0.15;

/** Calls `onHold` with each event of one pointer from its press on, then with null. */
function track(element: HTMLElement, onHold: (event: PointerEvent | null) => void): void {
  let pointer: number | undefined;
  element.addEventListener("pointerdown", (event) => {
    if (pointer !== undefined) return;
    pointer = event.pointerId;
    if (event.isTrusted) element.setPointerCapture(pointer);
    onHold(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) onHold(event);
  });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
    element.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = undefined;
      onHold(null);
    });
  }
  // A long press would open a menu and swallow the release.
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** Makes a button hold a key for as long as it is pressed. */
export function actAsKey(button: HTMLElement, code: string, controls: Controls): HTMLElement {
  button.dataset.key = code;
  track(button, (event) => controls.setKey("screen", code, event !== null));
  button.addEventListener("click", (event) => {
    // Only a click from a keyboard or a screen reader has had no pointer events before it.
    if (event.detail !== 0) return;
    controls.setKey("screen", code, true);
    controls.setKey("screen", code, false);
  });
  return button;
}

function stick(controls: Controls): HTMLElement {
  const knob = h("div", { class: "knob" });
  const base = h("div", { class: "stick", "aria-hidden": "true" }, knob);
  track(base, (event) => {
    const { left, top, width, height } = base.getBoundingClientRect();
    const x = event ? (event.clientX - left - width / 2) / STICK_REACH : 0;
    const y = event ? (event.clientY - top - height / 2) / STICK_REACH : 0;
    const [right, back] = shapeStick(x, y, DEAD_ZONE);
    const running = Math.hypot(x, y) > RUN_REACH;
    controls.setStick("screen", right, -back);
    controls.setKey("screen", RUN, running);
    base.classList.toggle("running", running);
    knob.style.translate = `${right * STICK_REACH}px ${back * STICK_REACH}px`;
  });
  return base;
}

/** A dash is pressed in the middle of a jump, so its button lies under the same thumb. */
export function thumbActionOf({ actions = [] }: Scenario): Action | undefined {
  return actions.find(({ effect }) => typeof effect === "object" && "dash" in effect);
}

export class TouchControls {
  readonly element: HTMLElement;

  #game: Game;
  #thumbAction: HTMLElement | undefined;

  constructor(game: Game) {
    this.#game = game;
    const pads = [this.#pad("Crouch", CROUCH), this.#pad("Jump", JUMP)];
    this.element = h("div", { class: "touch" }, stick(game.controls), ...pads);
  }

  open(): void {
    const action = thumbActionOf(this.#game.scene.scenario);
    this.#thumbAction?.remove();
    this.#thumbAction = action && this.#pad(action.label, action.key, "pad above");
    if (this.#thumbAction) this.element.lastElementChild?.before(this.#thumbAction);
  }

  #pad(label: string, code: string, classes = "pad"): HTMLElement {
    return actAsKey(h("button", { type: "button", class: classes }, label), code, this.#game.controls);
  }
}
