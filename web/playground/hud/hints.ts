/** Which key does what. A scenario's own keys are buttons too, which is how a touch screen presses them. */

import type { Game } from "../app/game.ts";
import { CROUCH, JUMP, MOVE_KEYS, RESET, RUN, TILT_KEYS } from "../input/controls.ts";
import { padLayout } from "../input/gamepad.ts";
import { actAsKey, thumbActionOf } from "../input/touch.ts";
import { adopt, type Child, fill, h } from "../ui/dom.ts";
import css from "./control-names.css?inline";
import { ARROWS, deviceNames, keyName, learnKeyboard } from "./control-names.ts";

export class Hints {
  readonly element = h("div", { class: "hints", "data-part": "hints", role: "group", "aria-label": "Controls" });

  #game: Game;

  constructor(game: Game) {
    this.#game = game;
    adopt(game.root, css);
    learnKeyboard().then(() => {
      if (this.element.hasChildNodes() && !game.signal.aborted) this.open();
    });
    game.on("frame", () => {
      for (const hint of this.element.querySelectorAll<HTMLElement>("[data-key]")) {
        hint.classList.toggle("held", game.controls.isHeld(hint.dataset.key ?? ""));
      }
    });
  }

  open(): void {
    const { actions, tilt } = this.#game.session.info;
    const pad = padLayout(this.#game.scene.scenario);
    const underThumb = thumbActionOf(this.#game.scene.scenario)?.key;
    const keys = (code: string): Child[] => deviceNames(keyName(code), pad.get(code)?.name);
    const basic = (label: string, ...children: Child[]): HTMLElement =>
      h("span", { class: "hint basic" }, ...children, label);
    const pressable = (code: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement =>
      actAsKey(h("button", { type: "button", ...attributes }, ...children), code, this.#game.controls);
    const action = (code: string, label: string): HTMLElement =>
      pressable(code, { class: code === underThumb ? "hint without-touch" : "hint" }, ...keys(code), label);
    const arrows = TILT_KEYS.map((code) =>
      pressable(code, { class: "arrow", "aria-label": `Tilt ${code.slice(5).toLowerCase()}` }, ARROWS[code]),
    );

    const own = [
      tilt && h("span", { class: "hint arrows" }, h("kbd", { class: "for-pad" }, "D-pad"), ...arrows, "Tilt"),
      ...actions.filter(({ implicit }) => !implicit).map(({ key, label }) => action(key, label)),
      !actions.some(({ key }) => key === RESET) && action(RESET, "Reset"),
    ];
    const common = [
      basic("Move", ...deviceNames(MOVE_KEYS.map(keyName).join(""), "Left stick")),
      basic("Look", ...deviceNames("Drag", "Right stick")),
      basic("Jump", ...keys(JUMP)),
      basic("Run", ...keys(RUN)),
      basic("Crouch", ...keys(CROUCH)),
    ];
    fill(this.element, h("div", { class: "common" }, ...common), h("div", { class: "own" }, ...own));
  }
}
