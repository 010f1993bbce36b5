/** Characters that take the same input side by side: scripted trials, and a table of how each fares. */

import type { Lane } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { button } from "../ui/button.ts";
import { adopt, h, setText } from "../ui/dom.ts";
import { fixed, formatMilliseconds, wordsOf } from "../ui/format.ts";
import css from "./lanes.css?inline";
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
  { label: "In the air, s", text: ({ airborne }) => fixed(airborne, 2) },
  { label: "Queries", text: ({ queries }) => fixed(queries, 1) },
  { label: "Time a step", text: (_, cost) => formatMilliseconds(cost) },
];

const MOVERS = ["Sweep", "Separation", "Rigid body"];

/** The mover that it has now. A name that only says which one it began with would mislead after tuning. */
function headingOf({ name, mover }: Lane): string {
  return name && !MOVERS.includes(name) ? `${name}: ${wordsOf(mover).toLowerCase()}` : wordsOf(mover);
}

export function card(game: Game): Panel {
  adopt(game.root, css);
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
  const names = characters.map(({ name }) => h("span", {}, name));
  const heads = characters.map(({ color }, index) => h("th", { scope: "col" }, swatch(color), names[index]));
  const outcomes = characters.map(() => h("td"));
  const rows = MEASURES.map((measure) => ({ measure, cells: characters.map(() => h("td")) }));
  const table = h(
    "table",
    { class: "lanes", "aria-label": "How each character fares" },
    h("thead", {}, h("tr", {}, h("td"), ...heads)),
    h(
      "tbody",
      {},
      trials.length > 0 && h("tr", { class: "outcome" }, h("th", { scope: "row" }, "Outcome"), ...outcomes),
      ...rows.map(({ measure, cells }) => h("tr", {}, h("th", { scope: "row" }, measure.label), ...cells)),
    ),
  );
  const element = h("div", {}, table, h("div", { class: "row", role: "group", "aria-label": "Trials" }, ...buttons));

  return livePanel(game, element, {
    refresh() {
      const { trial, trialRunning } = game.session.readouts();
      for (const [index, each] of buttons.entries()) each.setAttribute("aria-pressed", String(index === trial));
      if (!table.checkVisibility()) return;
      const lanes: Lane[] = JSON.parse(game.simulation.lanes());
      if (timed === 0 || lanes.some(({ outcome }) => !outcome)) timeLanes();
      for (const [index, lane] of lanes.entries()) {
        setText(names[index], headingOf(lane));
        setText(outcomes[index], lane.outcome?.text ?? (trialRunning ? "Running…" : "–"));
        outcomes[index].classList.toggle("error", lane.outcome?.fault ?? false);
      }
      for (const { measure, cells } of rows) {
        for (const [index, lane] of lanes.entries()) setText(cells[index], measure.text(lane, median(timings[index])));
      }
    },
  });
}
