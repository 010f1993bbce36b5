/** The orbit camera's settings, and how the mouse and sticks turn it. */

import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { viewOf } from "../project/view.ts";
import { button } from "../ui/button.ts";
import { fill, h } from "../ui/dom.ts";
import { choiceField, numberField, section, switchField } from "../ui/fields.ts";
import { Bindings, livePanel } from "./live.ts";
import type { Slider } from "./setting-field.ts";

const SLIDERS: Readonly<Record<string, { label: string; help: string; slider: Slider }>> = {
  distance: { label: "Distance", help: "From the pivot. At 0 the view is first person.", slider: [0, 30, 0.1, "m"] },
  fieldOfViewDegrees: { label: "Field of view", help: "From top to bottom.", slider: [20, 110, 1, "°"] },
  pivotHeight: { label: "Pivot height", help: "As a share of the body's height.", slider: [0, 1, 0.01] },
  minPitchDegrees: { label: "Min pitch", help: "How far down the view can look.", slider: [-89, 0, 1, "°"] },
  maxPitchDegrees: { label: "Max pitch", help: "How far up the view can look.", slider: [0, 89, 1, "°"] },
  radius: { label: "Wall clearance", help: "The gap kept between camera and walls.", slider: [0.05, 1, 0.01, "m"] },
  returnTime: { label: "Return time", help: "To ease back out from behind a wall.", slider: [0, 2, 0.01, "s"] },
  offsetRight: { label: "Offset right", help: "For a view over the shoulder.", slider: [-2, 2, 0.05, "m"] },
  offsetUp: { label: "Offset up", help: "From the pivot.", slider: [-1, 2, 0.05, "m"] },
  followTime: { label: "Follow time", help: "By which the pivot trails the character.", slider: [0, 1, 0.01, "s"] },
  swingRate: { label: "Swing rate", help: "How fast the view swings in behind a runner.", slider: [0, 5, 0.1, "/s"] },
};

/** Metres to pull back to from first person, when no other distance is known. */
const USUAL_DISTANCE = 5;

const MAX_SENSITIVITY = 100;
const BAD_SENSITIVITY = `Sensitivity must be above 0 and at most ${MAX_SENSITIVITY}.`;

function lookingSection(game: Game): HTMLElement {
  const { controls } = game;
  const sensitivity = numberField({
    label: "Sensitivity",
    value: controls.sensitivity,
    range: [0.2, 3],
    step: 0.05,
    unit: "×",
    onChange(value) {
      if (value > 0 && value <= MAX_SENSITIVITY) {
        controls.sensitivity = value;
        game.clearError(BAD_SENSITIVITY);
      } else {
        game.notify(BAD_SENSITIVITY, "error");
      }
      sensitivity.set(controls.sensitivity);
    },
  });
  const invert = switchField({
    label: "Invert up and down",
    value: controls.invertPitch,
    onChange(on) {
      controls.invertPitch = on;
    },
  });
  const lock = h(
    "div",
    { class: "without-touch" },
    h(
      "div",
      { class: "row" },
      button("Capture the mouse", () => game.lockPointer()),
    ),
    h("p", { class: "note" }, "So does a double click on the picture. Escape lets go, and the wheel zooms."),
  );
  return section("Looking", sensitivity.element, invert.element, lock);
}

/** The choice of whom to follow, where a scenario has several characters. */
function followRow(game: Game): HTMLElement {
  const row = h("div");
  let shown = "";
  const rebuild = (): void => {
    const { characters } = game.session.info;
    const choices = characters.map(({ name }, index) => ({
      value: String(index),
      label: name || `Character ${index + 1}`,
    }));
    const value = String(viewOf(game.simulation).follow);
    const showing = JSON.stringify([choices, value]);
    // A save in the background must not close the list.
    if (showing === shown) return;
    shown = showing;
    const onChange = (index: string): unknown => {
      shown = JSON.stringify([choices, index]);
      return game.attempt(() => game.simulation.follow(Number(index)));
    };
    fill(row, choices.length > 1 && choiceField({ label: "Follow", value, choices, onChange }).element);
  };
  rebuild();
  game.on("project", rebuild);
  return row;
}

export function cameraPanel(game: Game): Panel {
  const bindings = new Bindings();
  let settings: Record<string, number> = {};
  let lastDistance = USUAL_DISTANCE;

  function refresh(force = false): void {
    settings = JSON.parse(game.simulation.cameraSettings());
    if (settings.distance > 0) lastDistance = settings.distance;
    bindings.update(force);
  }

  async function set(name: string, value: number): Promise<void> {
    await game.attempt(() => game.project.tune({ camera: { [name]: value } }, SLIDERS[name].label));
    game.settleCamera();
    refresh(true);
  }

  const firstPerson = switchField({
    label: "First person",
    value: false,
    onChange: (on) => set("distance", on ? 0 : lastDistance),
  });
  const rows = Object.entries(SLIDERS).map(([name, { label, help, slider }]) => {
    const [low, high, step, unit] = slider;
    const onChange = (value: number): unknown => set(name, value);
    return bindings.add(
      numberField({ label, help, value: 0, range: [low, high], step, unit, onChange }),
      () => settings[name],
    );
  });
  const orbit = section(
    "Orbit",
    followRow(game),
    bindings.add(firstPerson, () => settings.distance === 0),
    ...rows,
  );
  return livePanel(game, h("div", {}, orbit, lookingSection(game)), { refresh: () => refresh() });
}
