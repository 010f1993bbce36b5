/** Which key does what. A scenario's own keys are buttons too, which is how a touch screen presses them. */

import type { Game } from "../app/game.ts";
import { CROUCH, JUMP, MOVE_KEYS, RESET, RUN, TILT_KEYS } from "../input/controls.ts";
import { GAMEPAD_KEYS, spareKey } from "../input/gamepad.ts";
import { actAsKey } from "../input/touch.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { wordsOf } from "../ui/format.ts";

const ARROWS: Readonly<Record<string, string>> = { ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→" };

interface LayoutNavigator {
  keyboard?: { getLayoutMap?(): Promise<ReadonlyMap<string, string>> };
}

export class Hints {
  readonly element = h("div", { class: "hints", "data-part": "hints", role: "group", "aria-label": "Controls" });

  #game: Game;
  /** What is printed on each key, where the browser tells: ZQSD on a French keyboard. */
  #layout: ReadonlyMap<string, string> | undefined;

  constructor(game: Game) {
    this.#game = game;
    (navigator as LayoutNavigator).keyboard?.getLayoutMap?.().then(
      (layout) => {
        this.#layout = layout;
        if (!game.signal.aborted) this.open();
      },
      // A frame from another origin may not ask, and the American names will do.
      () => {},
    );
    game.on("frame", () => {
      for (const hint of this.element.querySelectorAll<HTMLElement>("[data-key]")) {
        hint.classList.toggle("held", game.controls.isHeld(hint.dataset.key ?? ""));
      }
    });
  }

  open(): void {
    const { actions, tilt } = this.#game.session.info;
    const spare = spareKey(actions.map(({ key }) => key));
    const keys = (code: string): Child[] => {
      const pad = code === spare ? "X" : GAMEPAD_KEYS[code]?.name;
      return [h("kbd", { class: pad && "for-keyboard" }, this.#name(code)), pad && h("kbd", { class: "for-pad" }, pad)];
    };
    const basic = (label: string, ...children: Child[]): HTMLElement =>
      h("span", { class: "hint basic" }, ...children, label);
    const stick = (keyboard: string, pad: string): Child[] => [
      h("kbd", { class: "for-keyboard" }, keyboard),
      h("kbd", { class: "for-pad" }, pad),
    ];
    const pressable = (code: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement =>
      actAsKey(h("button", { type: "button", ...attributes }, ...children), code, this.#game.controls);
    const action = (code: string, label: string): HTMLElement =>
      pressable(code, { class: "hint" }, ...keys(code), label);
    const arrows = TILT_KEYS.map((code) =>
      pressable(code, { class: "arrow", "aria-label": `Tilt ${code.slice(5).toLowerCase()}` }, ARROWS[code]),
    );

    const own = [
      tilt && h("span", { class: "hint arrows" }, ...arrows, "Tilt"),
      ...actions.filter(({ implicit }) => !implicit).map(({ key, label }) => action(key, label)),
      !actions.some(({ key }) => key === RESET) && action(RESET, "Reset"),
    ];
    const common = [
      basic("Move", ...stick(MOVE_KEYS.map((code) => this.#name(code)).join(""), "Left stick")),
      basic("Look", ...stick("Drag", "Right stick")),
      basic("Jump", ...keys(JUMP)),
      basic("Run", ...keys(RUN)),
      basic("Crouch", ...keys(CROUCH)),
    ];
    fill(this.element, ...common, ...own);
  }

  #name(code: string): string {
    const printed = this.#layout?.get(code)?.toUpperCase();
    return (
      ARROWS[code] ??
      printed ??
      wordsOf(code.replace(/^(Key|Digit)|(?<=^Shift)Left$/, "").replace(/^./, (first) => first.toLowerCase()))
    );
  }
}
