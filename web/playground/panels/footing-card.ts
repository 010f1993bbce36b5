/** A switch for each stage of foot placement, to see what it adds. */

import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import type { Values } from "../project/tuning.ts";
import { button } from "../ui/button.ts";
import { h } from "../ui/dom.ts";
import { switchField } from "../ui/fields.ts";
import { wordsOf } from "../ui/format.ts";
import { Bindings, livePanel } from "./live.ts";
import { legend, overlaySwitch } from "./rows.ts";

/** In the order in which they run. */
const STAGES: Readonly<Record<string, string>> = {
  slopes: "Blends in walks that were made for going up, down and across a slope.",
  reaction: "Casts straight down from each foot. Most engines stop here.",
  prediction: "Casts at the next plant, and lifts the foot over what lies between.",
  edges: "Looks for support nearby when there is nothing under a foot.",
  pelvis: "Lowers the hips so that the lowest foot can reach.",
  legs: "Bends each leg to its target with two-bone IK.",
  soles: "Turns each sole to the ground.",
  locking: "Holds a planted foot still on its support.",
  blending: "Eases every change of target, so that nothing pops.",
};

const PRESETS: Readonly<Record<string, readonly string[]>> = {
  Off: [],
  Reactive: ["reaction", "pelvis", "legs", "soles", "blending"],
  Whole: Object.keys(STAGES),
};

const OVERLAY_COLORS = {
  Cast: "blue",
  Missed: "red",
  "Wider cast": "magenta",
  Planted: "green",
  "Next plant": "yellow",
  "Virtual plane": "cyan",
  Hull: "purple",
};

const SLOW_MOTION = 0.25;

export function card(game: Game): Panel {
  const bindings = new Bindings();
  let stages: Values = {};
  const setStages = (footing: Values): unknown => game.attempt(() => game.project.tune({ footing }));
  const presets = Object.entries(PRESETS).map(([label, on]) => ({
    on,
    element: button(label, () =>
      setStages(Object.fromEntries(Object.keys(STAGES).map((name) => [name, on.includes(name)]))),
    ),
  }));
  const switches = Object.entries(STAGES).map(([name, help]) => {
    const field = switchField({ label: wordsOf(name), help, value: true, onChange: (on) => setStages({ [name]: on }) });
    return bindings.add(field, () => stages[name] !== false);
  });
  const slowMotion = switchField({
    label: "Slow motion",
    value: false,
    onChange(on) {
      game.playback.speed = on ? SLOW_MOTION : 1;
      game.redraw();
    },
  });
  const key = legend(OVERLAY_COLORS);
  const element = h(
    "div",
    {},
    h("div", { class: "row even" }, ...presets.map(({ element }) => element)),
    h("div", { class: "columns" }, ...switches),
    h(
      "div",
      { class: "columns section" },
      overlaySwitch(game, bindings, "footing", "Overlay"),
      bindings.add(slowMotion, () => game.playback.speed < 1),
    ),
    key,
  );
  return livePanel(game, element, {
    refresh() {
      stages = game.project.tuning.footing;
      bindings.update();
      key.hidden = !game.overlays.has("footing");
      for (const { on, element } of presets) {
        const matches = Object.keys(STAGES).every((name) => stages[name] === on.includes(name));
        element.setAttribute("aria-pressed", String(matches));
      }
    },
    hide() {
      if (!game.session.info.show.includes("footing")) game.setOverlay("footing", false);
    },
  });
}
