/** Speed, height and ground state against time, around the present tick. */

import uPlot from "uplot";
import uPlotCss from "uplot/dist/uPlot.min.css?inline";
import type { Game } from "../app/game.ts";
import { adopt, h, setText } from "../ui/dom.ts";
import { fixed } from "../ui/format.ts";

/** Seconds across a plot. */
const WINDOW = 8;
/** Share of the window that lies after the present, when the recording goes on. */
const AHEAD = 0.25;
/** Enough for every tick of the window at 240 steps a second, so that a flicker of one step shows. */
const MOST_POINTS = 2000;
const PLOT_HEIGHT = 64;
const TIME_AXIS_HEIGHT = 22;
const GROUND_STATES = ["air", "steep", "ground"];

interface Quantity {
  label: string;
  text(value: number): string;
  range(low: number, high: number): [number, number];
  /** Names for whole values, which are then drawn as steps. */
  states?: string[];
}

/** In the order of the columns of `Simulation.plot`. */
const QUANTITIES: readonly Quantity[] = [
  { label: "Speed", text: (value) => `${fixed(value, 2)} m/s`, range: (_, high) => [0, Math.max(1, high * 1.1)] },
  { label: "Height", text: (value) => `${fixed(value, 3)} m`, range: (low, high) => [low - 0.2, high + 0.2] },
  {
    label: "Ground state",
    text: (value) => GROUND_STATES[value] ?? "",
    range: () => [-0.3, 2.3],
    states: GROUND_STATES,
  },
];

export class Plots {
  readonly element = h("div", { class: "plots" });

  #game: Game;
  #plots: { plot: uPlot; value: HTMLElement }[] = [];
  #span: [number, number] = [0, WINDOW];
  #seconds = 0;

  constructor(game: Game) {
    this.#game = game;
    adopt(game.root, uPlotCss);
  }

  create(): void {
    this.#plots = QUANTITIES.map((quantity) => {
      const value = h("span");
      const figure = h("div", { role: "img", "aria-label": `${quantity.label} against time` });
      const caption = h("p", { class: "figure" }, h("span", {}, quantity.label), value);
      this.element.append(caption, figure);
      const plot = new uPlot(this.#options(quantity, caption), [[], []], figure);
      plot.over.addEventListener("click", (event) => this.#seekTo(plot.posToVal(event.offsetX, "x")));
      return { plot, value };
    });
  }

  /** uPlot listens on the window, so a plot that is not destroyed is never collected. */
  destroy(): void {
    for (const { plot } of this.#plots.splice(0)) plot.destroy();
    this.element.replaceChildren();
  }

  refresh(): void {
    const { simulation, session } = this.#game;
    const rate = session.info.stepRate;
    const ticks = Math.round(WINDOW * rate);
    const to = Math.min(simulation.length, Math.max(ticks, simulation.now + Math.round(ticks * AHEAD)));
    const from = Math.max(0, to - ticks);
    this.#seconds = simulation.now / rate;
    this.#span = [from / rate, from / rate + WINDOW];

    const table = simulation.plot(from, to, MOST_POINTS);
    const rows = table.length / (QUANTITIES.length + 1);
    const column = (index: number): Float32Array => table.subarray(index * rows, (index + 1) * rows);
    const present = column(0).findLastIndex((seconds) => seconds < this.#seconds + 0.5 / rate);
    const width = this.element.clientWidth;
    for (const [index, { plot, value }] of this.#plots.entries()) {
      if (width > 0 && plot.width !== width) plot.setSize({ width, height: plot.height });
      plot.setData([column(0), column(index + 1)]);
      setText(value, present < 0 ? "" : QUANTITIES[index].text(column(index + 1)[present]));
    }
  }

  #seekTo(seconds: number): void {
    const game = this.#game;
    game.pause();
    game.attempt(() => game.playback.seek(Math.round(seconds * game.session.info.stepRate)));
  }

  /** A canvas cannot read the theme's variables, so it takes the colours that they give the caption. */
  #options({ range, states }: Quantity, caption: HTMLElement): uPlot.Options {
    const text = (): string => getComputedStyle(caption).color;
    const line = (): string => getComputedStyle(caption).borderColor;
    const accent = (): string => getComputedStyle(caption).outlineColor;
    const axis: uPlot.Axis = { stroke: text, font: "10px system-ui, sans-serif", gap: 3, ticks: { show: false } };
    const grid = { stroke: line, width: 1 };
    const timeAxis = { ...axis, grid, size: states ? TIME_AXIS_HEIGHT : 0, space: 40 };
    const levels = states && { splits: states.map((_, level) => level), values: states };
    return {
      width: this.element.clientWidth,
      height: PLOT_HEIGHT + timeAxis.size,
      padding: [5, 10, 5, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => this.#span },
        y: { range: (_, low, high) => range(low ?? 0, high ?? 0) },
      },
      axes: [
        { ...timeAxis, values: (_, ticks) => ticks.map((seconds) => (states ? `${seconds} s` : "")) },
        { ...axis, grid, size: 40, space: 20, ...levels },
      ],
      series: [
        {},
        {
          stroke: accent,
          width: 1.5,
          points: { show: false },
          ...(states && { paths: uPlot.paths.stepped?.({ align: 1 }) }),
        },
      ],
      hooks: {
        draw: [
          (plot) => {
            plot.ctx.fillStyle = text();
            plot.ctx.fillRect(plot.valToPos(this.#seconds, "x", true), plot.bbox.top, uPlot.pxRatio, plot.bbox.height);
          },
        ],
      },
    };
  }
}
