/** Live figures in a corner of the picture, and a notice when the character is sent back. */

import type { Readouts as Figures, Scenario } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import { fill, h, setText } from "../ui/dom.ts";
import { fixed, formatMilliseconds, wordsOf } from "../ui/format.ts";

interface Readout {
  label: string;
  shown(game: Game): boolean;
  text(figures: Figures, game: Game): string;
  warns?(figures: Figures): boolean;
}

/** Seconds. A seek that lands longer than this after an accident does not tell of it. */
const RECENT = 4;

const shows = (name: string) => (game: Game) => game.session.info.show.some((shown) => shown === name);

const READOUTS: readonly Readout[] = [
  { label: "Speed", shown: () => true, text: ({ speed }) => `${fixed(speed, 1)} m/s` },
  { label: "Mode", shown: shows("mode"), text: ({ mode }) => wordsOf(mode) },
  {
    label: "Ground",
    shown: shows("groundAngle"),
    text: ({ groundDegrees }) => (groundDegrees === null ? "in the air" : `${fixed(groundDegrees, 1)}°`),
    warns: ({ groundDegrees, limitDegrees }) => groundDegrees !== null && groundDegrees > limitDegrees,
  },
  { label: "Limit", shown: shows("groundAngle"), text: ({ limitDegrees }) => `${fixed(limitDegrees, 1)}°` },
  {
    label: "Tilt X, Z",
    shown: ({ session }) => session.info.tilt,
    text: ({ tiltDegrees }) => tiltDegrees.map((degrees) => `${fixed(degrees, 0)}°`).join(", "),
  },
  { label: "Step", shown: shows("stepTime"), text: (_, { playback }) => formatMilliseconds(playback.stepTime) },
];

/** A read-out for each setting that one of the scenario's keys cycles, so that a press shows what it chose. */
function cycledSettings({ actions = [] }: Scenario): Readout[] {
  const steps = actions.flatMap(({ effect }) => (typeof effect === "object" && "cycle" in effect ? effect.cycle : []));
  return [...new Set(steps.flatMap(Object.keys))].map((name) => ({
    label: name === "locomotion" ? "Mode" : wordsOf(name),
    shown: () => true,
    text(_, { session }) {
      const value = session.settings()[name];
      return typeof value === "number" ? fixed(value, 2) : wordsOf(String(value));
    },
  }));
}

export class Readouts {
  readonly element = h("dl", { class: "card readouts", "data-part": "readouts" });

  #game: Game;
  #rows: { readout: Readout; value: HTMLElement }[] = [];
  /** The tick of the last refresh. */
  #seenUpTo = 0;

  constructor(game: Game) {
    this.#game = game;
    game.onRefresh(() => {
      const figures = game.session.readouts();
      this.#tellOfAccident(figures);
      for (const { readout, value } of this.#rows) {
        setText(value, readout.text(figures, game));
        value.classList.toggle("error", readout.warns?.(figures) ?? false);
      }
    });
  }

  open(): void {
    this.#seenUpTo = this.#game.simulation.now;
    const readouts = [...READOUTS, ...cycledSettings(this.#game.scene.scenario)];
    this.#rows = readouts.filter(({ shown }) => shown(this.#game)).map((readout) => ({ readout, value: h("dd") }));
    fill(this.element, ...this.#rows.map(({ readout, value }) => h("div", {}, h("dt", {}, readout.label), value)));
  }

  #tellOfAccident({ sentBack }: Figures): void {
    const { simulation, session } = this.#game;
    const since = Math.max(this.#seenUpTo, simulation.now - RECENT * session.info.stepRate);
    this.#seenUpTo = simulation.now;
    if (sentBack && sentBack.tick > since) this.#game.notify(sentBack.text);
  }
}
