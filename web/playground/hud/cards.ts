/** Cards that only some scenarios ask for, each downloaded with the first that does. */

import type { Info } from "../../scenarios/index.ts";
import { download } from "../app/features.ts";
import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { fill, h } from "../ui/dom.ts";
import { isCramped, takeTurns } from "./shell.ts";

interface Card {
  title: string;
  wanted(info: Info): boolean;
  load(): Promise<{ card(game: Game): Panel }>;
}

const CARDS: readonly Card[] = [
  { title: "Size", wanted: ({ crowd, online }) => crowd && !online, load: () => import("../panels/crowd-card.ts") },
  { title: "Link", wanted: ({ online }) => online, load: () => import("../panels/online-card.ts") },
  { title: "Footing", wanted: ({ show }) => show.includes("footing"), load: () => import("../panels/footing-card.ts") },
  {
    title: "Side by side",
    wanted: ({ show, trials }) => show.includes("lanes") || trials.length > 0,
    load: () => import("../panels/lanes-card.ts"),
  },
];

export class Cards {
  readonly element = h("div", { class: "extras", "data-part": "readouts" });

  #game: Game;
  #frame: HTMLElement;
  #shown: Panel[] = [];
  #folded = new Map<Card, boolean>();
  #turn = 0;

  constructor(game: Game, frame: HTMLElement) {
    this.#game = game;
    this.#frame = frame;
  }

  open(): void {
    const turn = ++this.#turn;
    for (const panel of this.#shown.splice(0)) panel.hide?.();
    fill(this.element);
    for (const kind of CARDS.filter(({ wanted }) => wanted(this.#game.session.info))) {
      this.#game.attempt(async () => {
        const { card } = await download(kind.load);
        if (turn === this.#turn && !this.#game.signal.aborted) this.#add(kind, card(this.#game));
      });
    }
  }

  #add(kind: Card, panel: Panel): void {
    const open = !(this.#folded.get(kind) ?? isCramped(this.#frame));
    const card = h("details", { class: "card", open }, h("summary", {}, h("h2", {}, kind.title)), panel.element);
    card.addEventListener("toggle", () => this.#folded.set(kind, !card.open));
    takeTurns(card, this.#frame);
    this.element.append(card);
    this.#shown.push(panel);
    panel.show?.();
  }
}
