/** The choice of built-in scenarios. */

import { BUILT_IN } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import { h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";

export class Picker {
  readonly element: HTMLElement;

  #game: Game;
  /** Stands for a scene that is not a built-in one as it ships, so that the original can be picked again. */
  #other = h("option", { value: "", disabled: true });
  #select = h(
    "select",
    { "aria-label": "Scenario" },
    ...BUILT_IN.map(({ name, title }) => h("option", { value: name }, title)),
  );

  constructor(game: Game) {
    this.#game = game;
    this.#select.addEventListener("change", async () => {
      await game.choose(this.#select.value);
      this.open();
    });
    const brand = h("span", { class: "brand" }, icon("logo"), h("span", {}, "surefoot"));
    const manual = game.ownsPage && h("a", { href: "docs/index.html", target: "_blank" }, "Manual");
    this.element = h("div", { class: "card picker", "data-part": "picker" }, brand, this.#select, manual);
  }

  open(): void {
    const { scene, session, router } = this.#game;
    if (router.isBuiltIn(scene)) {
      this.#other.remove();
      this.#select.value = scene.name;
    } else {
      const title = session.info.title || scene.name;
      this.#other.textContent = scene.base ? `${title} (custom)` : title;
      this.#select.prepend(this.#other);
      this.#select.value = "";
    }
    if (this.#game.ownsPage) document.title = `${session.info.title || scene.name} · surefoot`;
  }
}
