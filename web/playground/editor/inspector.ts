/** The numbers and tags of the selected item, or with nothing selected those of the scene. */

import { type Scenario, USUAL_GRAVITY } from "../../scenarios/index.ts";
import { ORIGIN } from "../math/vector.ts";
import { pathOf, refusalOf } from "../project/refusal.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { section } from "../ui/fields.ts";
import { wordsOf } from "../ui/format.ts";
import { Form } from "./form.ts";
import { type Item, type List, shapeOf } from "./items.ts";
import { GOAL_RADIUS } from "./transforms.ts";
import type { Workbench } from "./workbench.ts";

const COLORS = ["sand", "slate", "coral", "amber", "mint", "sky", "violet"];

/** The numbers that a shape may leave out, with what they then are. */
const OPTIONAL: Record<string, Record<string, number>> = {
  pipe: { fromDegrees: 0, toDegrees: 90, flat: 0, shift: 0, thickness: 0.2 },
  bowl: { floorRadius: 0, degrees: 90, aroundDegrees: 360, thickness: 0.2 },
};
const COUNTS = ["steps", "facets"];
/** Shapes that are made of points, and so have no numbers but a scale. */
const FREE_FORM = ["hull", "terrain", "mesh"];

function namesOf(words: string[]): Record<string, string> {
  return Object.fromEntries(words.map((word) => [word, wordsOf(word)]));
}

function shapeRows(form: Form<Item>, item: Item): Child[] {
  const [kind, numbers] = shapeOf(item);
  const scale =
    (FREE_FORM.includes(kind) || item.scale) && form.vector({ label: "Scale", path: ["scale"], usual: [1, 1, 1] });
  if (FREE_FORM.includes(kind)) return [scale];
  const optional = OPTIONAL[kind] ?? {};
  const given = Object.keys(numbers).filter((name) => !(name in optional) && name !== "outward");
  const rows = [...given, ...Object.keys(optional)].map((name) => {
    const row = { label: wordsOf(name), path: ["shape", kind, name], required: !(name in optional) };
    if (name === "size") return form.vector({ ...row, usual: ORIGIN });
    const unit = /degrees$/i.test(name) ? "°" : COUNTS.includes(name) ? "" : "m";
    return form.number({ ...row, label: name === "degrees" ? "Angle" : row.label, usual: optional[name] ?? 0, unit });
  });
  return [...rows, scale];
}

function colorRow(form: Form<Item>, { color }: Item): HTMLElement {
  const own = color && !COLORS.includes(color) ? { [color]: color } : {};
  return form.choice({ label: "Colour", path: ["color"], usual: "" }, { "": "Automatic", ...namesOf(COLORS), ...own });
}

function surfaceSection(form: Form<Item>, item: Item): HTMLElement {
  return section(
    "Surface",
    form.flag("Aligning", ["align"], "Turns the up of a character that touches it to its normal."),
    form.flag("One-way", ["oneWay"], "Solid only from its own top."),
    form.flag("Walkable", ["walkable"], "Switched off, it is too steep to stand on at any slope.", true),
    form.flag("Climbable", ["climbable"], "Climbed by pushing into it. A thin box is drawn as a ladder."),
    form.flag("Water", ["water"], "A volume to swim in. Its conveyor is its current."),
    form.flag("Glass", ["glass"], "Drawn see-through."),
    form.flag("Decor", ["decor"], "Drawn, but not solid."),
    form.number({ label: "Friction", path: ["friction"], usual: 1, help: "Scales a walker's grip. Ice has 0.1." }),
    form.vector({ label: "Conveyor", path: ["conveyor"], usual: ORIGIN, help: "Its surface's velocity, in m/s." }),
    form.number({ label: "Layers", path: ["layers"], usual: 1, help: "Its collision layers, as bits." }),
    colorRow(form, item),
  );
}

function behaviourSection(form: Form<Item>, { motion, repeat, mass }: Item): HTMLElement {
  const motionRows = motion && [
    form.vector({
      label: "Goes to",
      path: ["motion", "path", "0"],
      usual: ORIGIN,
      required: true,
      help: "Its first stop, as an offset.",
    }),
    form.number({ label: "Travel time", path: ["motion", "seconds"], usual: 2, unit: "s" }),
    form.number({ label: "Pause", path: ["motion", "pause"], usual: 0, unit: "s" }),
    form.vector({ label: "Spin", path: ["motion", "spinDegrees"], usual: ORIGIN, help: "Degrees a second." }),
  ];
  const repeatRows = repeat && [
    form.number({ label: "Count", path: ["repeat", "count"], usual: 1, required: true }),
    form.vector({ label: "Offset", path: ["repeat", "offset"], usual: ORIGIN }),
    form.number({ label: "Turn of each", path: ["repeat", "turnDegrees"], usual: 0, unit: "°" }),
  ];
  return section(
    "Behaviour",
    form.presence("Moves", ["motion"], { path: [[0, 2, 0]] }, "Makes it a platform."),
    ...(motionRows ?? []),
    form.presence("Repeats", ["repeat"], { count: 3, offset: [2, 0, 0] }, "Makes a row or a ring of copies."),
    ...(repeatRows ?? []),
    form.presence("Rigid body", ["mass"], 20, "Lets it fall and be pushed."),
    mass != null && form.number({ label: "Mass", path: ["mass"], usual: 0, required: true, unit: "kg" }),
  );
}

function itemRows(form: Form<Item>, list: List, item: Item, gravity: number): Child[] {
  const position = form.vector({ label: "Position", path: ["position"], usual: ORIGIN, required: true });
  const rotation = (): HTMLElement =>
    form.vector({ label: "Rotation", path: ["rotation"], usual: ORIGIN, help: "Degrees." });
  const name = (): HTMLElement => form.text({ label: "Name", path: ["name"], usual: "" });
  switch (list) {
    case "pieces":
      return [
        name(),
        position,
        rotation(),
        ...shapeRows(form, item),
        surfaceSection(form, item),
        behaviourSection(form, item),
      ];
    case "fields":
      return [
        position,
        rotation(),
        ...shapeRows(form, item),
        shapeOf(item)[0] === "cylinder" && form.flag("Pulls outward", ["shape", "cylinder", "outward"]),
        form.number({ label: "Strength", path: ["strength"], usual: gravity, unit: "m/s²" }),
        form.number({
          label: "Priority",
          path: ["priority"],
          usual: 0,
          help: "Where fields overlap, the highest acts.",
        }),
        form.flag("Hidden", ["hidden"]),
        shapeOf(item)[0] === "zone" &&
          h("p", { class: "note" }, "A zone pulls towards its own bottom: turn it to aim it."),
      ];
    case "characters":
      return [
        name(),
        position,
        form.number({ label: "Facing", path: ["yawDegrees"], usual: 0, unit: "°" }),
        colorRow(form, item),
      ];
    case "goals":
      return [
        name(),
        position,
        form.number({ label: "Radius", path: ["radius"], usual: GOAL_RADIUS, unit: "m" }),
        form.flag("Checkpoint", ["checkpoint"], "A character that falls out of the level comes back here."),
      ];
    case "labels":
      return [form.text({ label: "Text", path: ["text"], usual: "", required: true }), position];
  }
}

function sceneRows(form: Form<Scenario>): Child[] {
  return [
    form.text({ label: "Title", path: ["title"], usual: "" }),
    form.text({ label: "Caption", path: ["caption"], usual: "" }),
    form.choice({ label: "Sky", path: ["sky"], usual: "day" }, namesOf(["day", "dusk", "space"])),
    form.vector({
      label: "Gravity",
      path: ["gravity", "rotation"],
      usual: ORIGIN,
      help: "Degrees that turn -y to down.",
    }),
    form.number({ label: "Gravity strength", path: ["gravity", "strength"], usual: USUAL_GRAVITY, unit: "m/s²" }),
  ];
}

export class Inspector {
  readonly element = h("div", { class: "inspector" });

  #bench: Workbench;
  /** All that decides which rows there are. */
  #layout = "";
  #show: (force: boolean) => void = () => {};
  #form: Pick<Form<unknown>, "labelAt"> | undefined;

  constructor(bench: Workbench) {
    this.#bench = bench;
  }

  /** Why the last change was refused, by the label of the row at fault. */
  get refusal(): string {
    const { refusal } = this.#bench;
    return refusal ? refusalOf(refusal, this.#form?.labelAt(pathOf(refusal))) : "";
  }

  refresh(): void {
    const { item, selection, scenario, refusal } = this.#bench;
    const gravity = scenario.gravity?.strength ?? USUAL_GRAVITY;
    const parts = item && [shapeOf(item)[0], ...[item.motion, item.repeat, item.mass, item.scale].map(Boolean)];
    const layout = JSON.stringify([selection, parts, selection && gravity, item?.color?.startsWith("#") && item.color]);
    if (layout !== this.#layout) this.#keepingFocus(() => this.#build(gravity));
    this.#layout = layout;
    this.#show(Boolean(refusal));
  }

  #build(gravity: number): void {
    const bench = this.#bench;
    if (bench.item && bench.selection) {
      const form = new Form<Item>((change) => bench.editItem(change));
      fill(this.element, ...itemRows(form, bench.selection.list, bench.item, gravity));
      this.#form = form;
      this.#show = (force) => form.show(bench.item ?? {}, force);
    } else {
      const form = new Form<Scenario>((change) => bench.editScenario(change));
      fill(this.element, ...sceneRows(form));
      this.#form = form;
      this.#show = (force) => form.show(bench.scenario, force);
    }
  }

  /** A switch that adds rows is itself rebuilt. A keyboard user must not lose the place. */
  #keepingFocus(rebuild: () => void): void {
    const controls = (): HTMLInputElement[] => [...this.element.querySelectorAll<HTMLInputElement>("input, select")];
    const nameOf = (control?: HTMLInputElement): unknown => control?.ariaLabel ?? control?.labels?.[0]?.textContent;
    const focused = nameOf(controls().find((control) => control.matches(":focus")));
    rebuild();
    if (focused)
      controls()
        .find((control) => nameOf(control) === focused)
        ?.focus();
  }
}
