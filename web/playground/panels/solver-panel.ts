/** What the mover did in the last step, and why: figures here, and lines in the picture. */

import type { Solver } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { adopt, type Child, fill, h, setText } from "../ui/dom.ts";
import { section } from "../ui/fields.ts";
import { fixed, wordsOf } from "../ui/format.ts";
import { Bindings, livePanel } from "./live.ts";
import { Plots } from "./plots.ts";
import { legend, overlaySwitch } from "./rows.ts";
import css from "./solver.css?inline";

const VECTORS: readonly { label: string; scale: number; digits: number; of(solver: Solver): number[] | null }[] = [
  { label: "Wanted, mm", scale: 1000, digits: 1, of: ({ wanted }) => wanted },
  { label: "Resolved, mm", scale: 1000, digits: 1, of: ({ resolved }) => resolved },
  { label: "Ground normal", scale: 1, digits: 3, of: ({ groundNormal }) => groundNormal },
];

/** What each colour of line in the picture stands for. */
const LEGEND: Readonly<Record<string, string>> = {
  "Wanted move": "yellow",
  "Resolved move": "green",
  "Contacts and planes": "red",
  "Ground normal": "blue",
  Probes: "magenta",
};

/** The frames drawn over the head. */
const FRAMES: Readonly<Record<string, string>> = { Gravity: "purple", Body: "ink", Model: "orange", Camera: "cyan" };

function count(amount: number, one: string, many: string): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

function modeLines({ name, seconds, began, refusal }: Solver["mode"]): Child[] {
  return [
    h("li", {}, h("strong", {}, wordsOf(name)), ` for ${fixed(seconds, 1)} s`),
    began && h("li", {}, began),
    refusal &&
      h("li", { class: "obstacle" }, h("strong", {}, `Refused ${fixed(refusal.secondsAgo, 1)} s ago: `), refusal.text),
  ];
}

export function solverPanel(game: Game): Panel {
  adopt(game.root, css);
  const bindings = new Bindings();
  const plots = new Plots(game);
  const rows = VECTORS.map((vector) => ({ vector, cells: [h("td"), h("td"), h("td")] }));
  const table = h(
    "table",
    { class: "vectors", "aria-label": "The last step" },
    h("thead", {}, h("tr", {}, h("td"), ...["x", "y", "z"].map((axis) => h("th", { scope: "col" }, axis)))),
    h("tbody", {}, ...rows.map(({ vector, cells }) => h("tr", {}, h("th", { scope: "row" }, vector.label), ...cells))),
  );
  const counts = h("p", { class: "note" });
  const decisions = h("ul", { class: "decisions", tabindex: 0, "aria-label": "Decisions and events" });
  const mode = h("ul", { class: "decisions reasons", tabindex: 0, "aria-label": "Mode" });
  const element = h(
    "div",
    {},
    section("Mode", mode),
    section("This step", table, counts, decisions),
    section("Against time", plots.element),
    section(
      "In the picture",
      legend(LEGEND),
      h("p", { class: "note" }, "Over the head, each frame's up is bold and its forward thin."),
      legend(FRAMES),
      overlaySwitch(game, bindings, "capsule", "Capsule"),
      overlaySwitch(game, bindings, "path", "Path"),
      overlaySwitch(game, bindings, "footing", "Footing"),
      h(
        "p",
        { class: "note" },
        h("span", { class: "for-keyboard without-touch" }, "P pauses, and comma and full stop step either way. "),
        "Pick a point of a plot to go to that moment.",
      ),
    ),
  );

  return livePanel(game, element, {
    show() {
      game.setOverlay("solver", true);
      plots.create();
    },
    hide() {
      game.setOverlay("solver", false);
      plots.destroy();
    },
    refresh() {
      const solver: Solver = JSON.parse(game.simulation.solver());
      for (const { vector, cells } of rows) {
        const value = vector.of(solver);
        for (const [axis, cell] of cells.entries()) {
          setText(cell, value ? fixed(value[axis] * vector.scale, vector.digits) : "–");
        }
      }
      const { contacts, planes, queries } = solver;
      const totals = [
        count(contacts, "contact", "contacts"),
        count(planes, "plane", "planes"),
        count(queries, "query", "queries"),
      ];
      setText(counts, totals.join(", "));
      const lines = [
        ...solver.obstacles.map((line) => h("li", { class: "obstacle" }, h("strong", {}, "In the way: "), line)),
        ...[...solver.decisions, ...solver.events].map((line) => h("li", {}, line)),
      ];
      fill(decisions, ...lines, lines.length === 0 && h("li", { class: "note" }, "No step or snap was considered."));
      fill(mode, ...modeLines(solver.mode));
      bindings.update();
      plots.refresh();
    },
  });
}
