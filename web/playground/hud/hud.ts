/** The interface over the picture, and which parts of it show. */

import type { Game } from "../app/game.ts";
import type { Part } from "../app/options.ts";
import { TouchControls } from "../input/touch.ts";
import { h } from "../ui/dom.ts";
import { Caption } from "./caption.ts";
import { Cards } from "./cards.ts";
import { Drawer } from "./drawer.ts";
import { Hints } from "./hints.ts";
import { invitation, pauseSign } from "./invitation.ts";
import { showLabels } from "./labels.ts";
import { Picker } from "./picker.ts";
import { Readouts } from "./readouts.ts";
import type { Shell } from "./shell.ts";
import { timeline } from "./timeline.ts";
import { toolbar } from "./toolbar.ts";

/** A piece of the interface that is rebuilt for each scene. */
interface ScenePiece {
  readonly element: HTMLElement;
  open(fresh: boolean): void;
}

export class Hud {
  readonly element: HTMLElement;
  readonly drawer: Drawer;

  #pieces: ScenePiece[];

  constructor(game: Game, shell: Shell) {
    this.drawer = new Drawer(game, shell.frame);
    const picker = new Picker(game);
    const caption = new Caption(game, shell.frame);
    const scenarioCards = new Cards(game, shell.frame);
    const readouts = new Readouts(game);
    const hints = new Hints(game);
    const touch = new TouchControls(game);
    this.#pieces = [picker, caption, scenarioCards, readouts, hints, touch];
    showLabels(game, () => game.session.info.labels);

    this.element = h(
      "div",
      { class: "hud" },
      h("div", { class: "top" }, picker.element, toolbar(game, this.drawer, shell.frame)),
      h(
        "div",
        { class: "middle" },
        h("div", { class: "cards" }, caption.element, scenarioCards.element),
        h("div", { class: "status-cards" }, readouts.element, pauseSign(game)),
        this.drawer.element,
      ),
      h("div", { class: "bottom" }, invitation(game, shell.stage), touch.element, hints.element, timeline(game)),
    );
  }

  open(fresh: boolean): void {
    for (const piece of this.#pieces) piece.open(fresh);
  }

  showOnly(parts: ReadonlySet<Part>): void {
    for (const element of this.element.querySelectorAll<HTMLElement>("[data-part]")) {
      element.hidden = !parts.has(element.dataset.part as Part);
    }
    this.element.classList.toggle("bare", !this.element.querySelector(":is(.picker, .tool):not([hidden])"));
    if (this.drawer.current && !parts.has(this.drawer.current)) this.drawer.close();
  }
}
