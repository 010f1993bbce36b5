/** What a scenario is about, and its goals. */

import type { Game } from "../app/game.ts";
import { fill, h, setText } from "../ui/dom.ts";
import { formatTime } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { withControlNames } from "./control-names.ts";
import { isCramped, takeTurns } from "./shell.ts";

/** Pixels. In a lower frame the open card would be all that there is to see. */
const LEAST_HEIGHT = 400;

export class Caption {
  readonly element: HTMLElement;

  #game: Game;
  #frame: HTMLElement;
  #title = h("h2");
  #score = h("span", { class: "score" });
  #text = h("p");
  #goals = h("ul", { class: "goals" });
  #card = h("details", { class: "card caption" }, h("summary", {}, this.#title, this.#score), this.#text, this.#goals);
  #reached: boolean[] = [];
  /** On a small screen the card covers the game, so it folds away once, when play begins. */
  #foldOnPlay = false;

  constructor(game: Game, frame: HTMLElement) {
    this.#game = game;
    this.#frame = frame;
    this.element = h("div", { "data-part": "caption" }, this.#card);
    game.onRefresh(() => this.#refresh());
  }

  open(fresh: boolean): void {
    const { title, caption, goals } = this.#game.session.info;
    setText(this.#title, title || this.#game.scene.name);
    fill(this.#text, ...withControlNames(caption, this.#game));
    fill(this.#goals, ...goals.map((name, index) => h("li", {}, icon("check"), name || `Goal ${index + 1}`)));
    this.#card.hidden = !caption && goals.length === 0;
    this.#reached = this.#game.session.readouts().goals;
    if (fresh) {
      takeTurns(this.#card, this.#frame);
      this.#card.open = this.#frame.clientHeight >= LEAST_HEIGHT;
      this.#foldOnPlay = true;
    }
  }

  #refresh(): void {
    const { session, controls, paused } = this.#game;
    const { goals, finishedAt } = session.readouts();
    for (const [index, reached] of goals.entries()) this.#goals.children[index]?.classList.toggle("reached", reached);
    const time = finishedAt === null ? undefined : formatTime(finishedAt / session.info.stepRate);
    const count = goals.length > 0 ? `${goals.filter(Boolean).length} of ${goals.length}` : "";
    setText(this.#score, time ? `Done in ${time}` : count);
    this.#score.classList.toggle("reached", time !== undefined);

    const latest = goals.findIndex((reached, index) => reached && !this.#reached[index]);
    this.#reached = goals;
    if (latest >= 0 && !paused) {
      const name = this.#goals.children[latest]?.textContent;
      this.#game.notify(time ? `Finished in ${time}. Reset to try for a better time.` : `Reached: ${name}`);
    }
    if (this.#foldOnPlay && controls.moving) {
      this.#foldOnPlay = false;
      if (isCramped(this.#frame)) this.#card.open = false;
    }
  }
}
