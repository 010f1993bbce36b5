/** Characters that take the same input side by side: scripted trials, and a table of how each fares. */

import type { Lane } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { button } from "../ui/button.ts";
import { h, setText } from "../ui/dom.ts";
import { fixed, formatMilliseconds } from "../ui/format.ts";
import { livePanel } from "./live.ts";
import { swatch } from "./rows.ts";

/** Steps timed at once. One step is far shorter than the finest tick of a browser's clock. */
const TIMED_STEPS = 100;
/** Timings kept for each lane. Their median passes over the first, which pays for compiling, and any interruption. */
const KEPT_TIMINGS = 9;

const millimetres = (metres: number): string => fixed(metres * 1000, Math.abs(metres) < 0.1 ? 1 : 0);

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];

const MEASURES: readonly { label: string; text(lane: Lane, cost: number): string }[] = [
  { label: "Overlap, mm", text: ({ overlap }) => millimetres(overlap) },
  { label: "Drift, mm", text: ({ drift }) => millimetres(drift) },
  { label: "Jitter, mm", text: ({ jitter }) => millimetres(jitter) },
  { label: "Queries", text: ({ queries }) => fixed(queries, 1) },
  { label: "Time a step", text: (_, cost) => formatMilliseconds(cost) },
];

export function card(game: Game): Panel {
  const { characters, trials } = game.session.info;
  const timings: number[][] = characters.map(() => []);
  let timed = 0;

  /** Times one lane a call, in turn, so that no frame pays for all. The first call fills the whole row. */
  function timeLanes(): void {
    do {
      const lane = timed++ % timings.length;
      const start = performance.now();
      game.simulation.exerciseLane(lane, TIMED_STEPS);
      timings[lane] = [(performance.now() - start) / TIMED_STEPS, ...timings[lane]].slice(0, KEPT_TIMINGS);
    } while (timed < 2 * timings.length);
  }

  const buttons = trials.map((name, index) =>
    button(name, () =>
      game.attempt(() => {
        game.simulation.startTrial(index);
        game.play();
      }),
    ),
  );
  const heads = characters.map(({ name, color }) => h("th", { scope: "col" }, swatch(color), name));
  const rows = MEASURES.map((measure) => ({ measure, cells: characters.map(() => h("td")) }));
  const table = h(
    "table",
    { "aria-label": "How each character fares" },
    h("thead", {}, h("tr", {}, h("td"), ...heads)),
    h(
      "tbody",
      {},
      ...rows.map(({ measure, cells }) => h("tr", {}, h("th", { scope: "row" }, measure.label), ...cells)),
    ),
  );
  const element = h("div", {}, table, h("div", { class: "row", role: "group", "aria-label": "Trials" }, ...buttons));

  return livePanel(game, element, {
    refresh() {
      const { trial } = game.session.readouts();
      for (const [index, each] of buttons.entries()) each.setAttribute("aria-pressed", String(index === trial));
      if (!table.checkVisibility()) return;
      timeLanes();
      const lanes: Lane[] = JSON.parse(game.simulation.lanes());
      for (const { measure, cells } of rows) {
        for (const [index, lane] of lanes.entries()) setText(cells[index], measure.text(lane, median(timings[index])));
      }
    },
  });
}
