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
    // A list that is closed with Escape keeps the focus, and would take the arrows and Space from the game.
    this.#select.addEventListener("keyup", (event) => event.key === "Escape" && this.#select.blur());
    game.on("project", () => this.open());
    const brand = h("span", { class: "brand" }, icon("logo"), h("span", {}, "surefoot"));
    const manual = game.ownsPage && h("a", { href: "docs/index.html", target: "_blank" }, "Manual");
    this.element = h("div", { class: "card picker", "data-part": "picker" }, brand, this.#select, manual);
  }

  open(): void {
    const { scene, session, router } = this.#game;
    const title = session.info.title || scene.name;
    const other = router.showsBuiltIn ? "" : scene.base ? `${title} (custom)` : title;
    const value = other ? "" : scene.name;
    if (this.#game.ownsPage) document.title = `${title} · surefoot`;
    // A save in the background must not disturb an open list.
    if (other === this.#other.textContent && value === this.#select.value) return;
    this.#other.textContent = other;
    if (other) this.#select.prepend(this.#other);
    else this.#other.remove();
    this.#select.value = value;
  }
}
