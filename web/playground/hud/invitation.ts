/** What tells a visitor that the picture is waiting for them: an embed's invitation, and the sign of a pause. */

import type { Game } from "../app/game.ts";
import { iconButton } from "../ui/button.ts";
import { h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";

/** What an embed shows until it has the controls. */
export function invitation(game: Game, stage: HTMLElement): HTMLElement {
  const words = [
    h("span", { class: "without-touch" }, "Click to play"),
    h("span", { class: "with-touch" }, "Tap to play"),
  ];
  const button = h("button", { type: "button", class: "card invitation" }, icon("play"), ...words);
  // The button goes as soon as it is pressed, and would take the focus and the click with it.
  for (const type of ["mousedown", "click"]) {
    button.addEventListener(type, (event) => {
      event.preventDefault();
      stage.focus({ preventScroll: true });
      game.play();
    });
  }
  return button;
}

export function pauseSign(game: Game): HTMLElement {
  const resume = iconButton("play", "Resume", () => game.play());
  const sign = h("div", { class: "card pause-sign", hidden: true }, "Paused", resume);
  game.onRefresh(() => sign.toggleAttribute("hidden", !game.paused));
  return sign;
}
