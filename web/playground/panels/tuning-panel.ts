/** Every setting of the character, live. The schema says which there are; this file only arranges them. */

import schema from "../../scenarios/scenario.schema.json" with { type: "json" };
import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { withControlNames } from "../hud/control-names.ts";
import { type Changes, changesFrom, entriesOf, type Tuning } from "../project/tuning.ts";
import { button } from "../ui/button.ts";
import { fill, h, setText } from "../ui/dom.ts";
import { numberField, section } from "../ui/fields.ts";
import { fixed } from "../ui/format.ts";
import { Bindings, livePanel } from "./live.ts";
import { legend, overlaySwitch } from "./rows.ts";
import { describeSettings, type SchemaNode, type Setting } from "./schema.ts";
import { type Slider, settingField } from "./setting-field.ts";

/** A setting that is in no group goes under "Other". */
const GROUPS: Readonly<Record<string, Record<string, Slider | undefined>>> = {
  Approach: { mover: undefined, locomotion: undefined, ledge: undefined },
  Walking: {
    speed: [0, 15, 0.1, "m/s"],
    acceleration: [1, 150, 1, "m/s²"],
    braking: [1, 150, 1, "m/s²"],
    maxSlopeDegrees: [0, 89, 0.5, "°"],
    stepHeight: [0, 1, 0.01, "m"],
    snapDistance: [0, 1, 0.01, "m"],
    crouchSpeed: [0, 6, 0.1, "m/s"],
  },
  Jumping: {
    jumpSpeed: [0, 20, 0.1, "m/s"],
    jumpCut: [0, 1, 0.01],
    airJumps: [0, 5, 1],
    airAcceleration: [0, 60, 0.5, "m/s²"],
    coyoteTime: [0, 0.5, 0.01, "s"],
    jumpBuffer: [0, 0.5, 0.01, "s"],
    terminalSpeed: [1, 100, 1, "m/s"],
  },
  Gravity: {
    gravityScale: [0, 3, 0.05, "×"],
    fallGravityScale: [0, 4, 0.05, "×"],
    gravityTurnTime: [0, 2, 0.01, "s"],
    alignTime: [0, 1, 0.01, "s"],
  },
  "Ledges and walls": {
    mantleHeight: [0, 2.5, 0.05, "m"],
    ledgeHang: undefined,
    wallSlideSpeed: [0, 15, 0.1, "m/s"],
    wallJumpSpeed: [0, 12, 0.1, "m/s"],
  },
  "Water and ladders": { swimSpeed: [0, 8, 0.1, "m/s"], climbSpeed: [0, 6, 0.1, "m/s"] },
  Skating: {
    skateSpeed: [0, 30, 0.1, "m/s"],
    skateAcceleration: [0, 30, 0.1, "m/s²"],
    skateFriction: [0, 5, 0.05, "m/s²"],
    skateTurnDegrees: [0, 720, 5, "°/s"],
  },
  Body: {
    radius: [0.1, 0.6, 0.01, "m"],
    height: [0.6, 3, 0.01, "m"],
    crouchHeight: [0.6, 2, 0.01, "m"],
    modelTurnTime: [0, 1, 0.01, "s"],
    softPushing: undefined,
    mass: [1, 300, 1, "kg"],
    pushForce: [0, 3000, 10, "N"],
  },
};

const FLYING = "Hold {Space} to rise and {KeyC} to sink.";

const SETTINGS = describeSettings(schema as unknown as SchemaNode, "Settings");

const EARLIER =
  "These are your latest values. At this tick the run had others: change one, or move, and they hold from here.";

/** The height and the time of a full jump on level ground, as a sentence. */
function describeJump({ settings, gravity }: Tuning): string {
  const speed = Number(settings.jumpSpeed);
  const rising = Number(gravity.strength) * Number(settings.gravityScale);
  const falling = rising * Number(settings.fallGravityScale);
  if (!(falling > 0)) return "With no gravity a jump never comes down.";
  const height = (speed * speed) / (2 * rising);
  const time = speed / rising + Math.sqrt((2 * height) / falling);
  return `A full jump rises ${fixed(height, 2)} m and lasts ${fixed(time, 2)} s.`;
}

class TuningPanel {
  readonly element: HTMLElement;

  #game: Game;
  #bindings = new Bindings();
  #tuning: Tuning;
  #rows = new Map<Setting, HTMLElement>();
  #gravity: HTMLElement;
  #jump = h("p", { class: "note" });
  #flying = h("p", { class: "note", hidden: true });
  #earlier = h("p", { class: "note", hidden: true }, EARLIER);
  #restore = button("Restore all", () => this.#restoreAll(), { icon: "reset" });

  constructor(game: Game) {
    this.#game = game;
    this.#tuning = game.project.tuning;
    this.#gravity = this.#gravityRow();
    fill(this.#flying, ...withControlNames(FLYING, game));
    const extras: Record<string, HTMLElement> = { Approach: this.#flying, Jumping: this.#jump, Gravity: this.#gravity };
    const sections = Object.entries(GROUPS).map(([title, sliders]) => {
      const members = Object.keys(sliders).flatMap((name) => SETTINGS.filter((setting) => setting.name === name));
      return section(title, extras[title], ...members.map((setting) => this.#row(setting, sliders[setting.name])));
    });
    const others = SETTINGS.filter((setting) => !this.#rows.has(setting)).map((setting) => this.#row(setting));
    const share = (): unknown => game.attempt(async () => (await game.feature("share")).showDialog("Code"));
    this.element = h(
      "div",
      {},
      ...sections,
      section("Other", ...others),
      h("div", { class: "section" }, overlaySwitch(game, this.#bindings, "path", "Draw the path")),
      h(
        "p",
        { class: "note" },
        "Change a setting: the same input runs again with your latest values, and both paths are drawn.",
      ),
      this.#earlier,
      legend({ "New path": "orange", "Old path": "purple" }),
      h("div", { class: "row" }, this.#restore, button("Copy as code", share, { icon: "copy" })),
    );
  }

  refresh(force = false): void {
    const { project, session } = this.#game;
    this.#tuning = project.tuning;
    this.#bindings.update(force);
    const { settings, gravity } = changesFrom(project.initialTuning, this.#tuning);
    for (const [{ name }, row] of this.#rows) row.classList.toggle("changed", name in settings);
    this.#gravity.classList.toggle("changed", "strength" in gravity);
    const atThisTick = { settings: session.settings(), gravity: { strength: session.readouts().gravityStrength } };
    this.#earlier.hidden = entriesOf(changesFrom(this.#tuning, atThisTick)).length === 0;
    this.#flying.hidden = !["fly", "manual"].includes(String(this.#tuning.settings.locomotion));
    setText(this.#jump, describeJump(this.#tuning));
  }

  #restoreAll(): Promise<void> {
    const { settings, gravity } = this.#game.project.initialTuning;
    return this.#change({ settings, gravity }, "Restore all");
  }

  async #change(changes: Changes, label?: string): Promise<void> {
    await this.#game.attempt(() => this.#game.project.tune(changes, label));
    if (!this.#game.signal.aborted) this.refresh(true);
  }

  #row(setting: Setting, slider?: Slider): HTMLElement {
    const { name } = setting;
    const field = settingField(setting, slider, (value) => this.#change({ settings: { [name]: value } }));
    this.#rows.set(setting, field.element);
    // Braking follows acceleration until it is set.
    return this.#bindings.add(field, () => this.#tuning.settings[name] ?? this.#tuning.settings.acceleration);
  }

  #gravityRow(): HTMLElement {
    const field = numberField({
      label: "Strength",
      help: "The world's pull. A field with a strength of its own keeps that.",
      value: 0,
      range: [0, 40],
      step: 0.01,
      unit: "m/s²",
      onChange: (strength) => this.#change({ gravity: { strength } }),
    });
    return this.#bindings.add(field, () => Number(this.#tuning.gravity.strength));
  }
}

export function tuningPanel(game: Game): Panel {
  const tuning = new TuningPanel(game);
  return livePanel(game, tuning.element, { refresh: () => tuning.refresh() });
}
