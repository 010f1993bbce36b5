/** The controls for a dropped level: scale, up axis, start and the tags of its meshes. */

import { MAX_SCALE, MIN_SCALE, orient } from "../../lib/import/cleanup.ts";
import { counted } from "../../lib/import/limits.ts";
import { boundingBox } from "../../lib/import/measure.ts";
import type { UpAxis } from "../../lib/import.ts";
import type { Host, StagePoint } from "../app/host.ts";
import { AS_READ } from "../project/level.ts";
import { TAGS, type Tag } from "../project/level-tags.ts";
import type { Fit } from "../project/scene.ts";
import { button } from "../ui/button.ts";
import { fill, h, setText } from "../ui/dom.ts";
import { choiceField, type Field, numberField, section, switchField } from "../ui/fields.ts";
import { wordsOf } from "../ui/format.ts";
import type { DroppedLevel } from "./dropped-level.ts";
import { hintFor } from "./hint.ts";

/** Runs a change behind a progress bar, one at a time, and shows its failure. */
export type Perform = (label: string, change: () => Promise<void>) => Promise<void>;

const UNITS = { Metres: 1, Centimetres: 0.01, Millimetres: 0.001, Inches: 0.0254, Feet: 0.3048 };
const OTHER_UNIT = "Other";
/** A longer list of meshes is slow to build and useless to read: the search box narrows it. */
const MAX_LISTED = 40;

const TAG_HELP: Readonly<Record<Tag, string>> = {
  aligning: "On a tagged mesh the character's up follows the surface, round pipes and loops.",
  climbable: "The character climbs a tagged mesh by pushing into it.",
  water: "The character swims inside a tagged mesh. It must be closed all round: a flat sheet holds no water.",
  slippery: "A tagged mesh is like ice, with a friction of 0.1.",
  unwalkable: "The character cannot stand on a tagged mesh, however level it is.",
};

function unitOf(scale: number): string {
  return Object.entries(UNITS).find(([, metres]) => metres === scale)?.[0] ?? OTHER_UNIT;
}

export class LevelPanel {
  readonly element: HTMLElement;
  readonly #host: Host;
  readonly #dropped: DroppedLevel;
  readonly #perform: Perform;
  readonly #hint: HTMLElement | undefined;
  readonly #size: number[];
  readonly #summary = h("p", { class: "note" });
  readonly #tagHelp = h("p", { class: "note" });
  readonly #search = h("input", { type: "search", placeholder: "Find a mesh", "aria-label": "Find a mesh" });
  readonly #list = h("div", { class: "mesh-list" });
  readonly #switches = new Map<number, Field<boolean>>();
  readonly #fields: { unit: Field<string>; scale: Field<number>; up: Field<UpAxis> };
  readonly #tools = {
    place: button("Click to place", () => this.#arm("place")),
    tag: button("Click to tag", () => this.#arm("tag")),
  };
  readonly #stopListening: () => void;
  #armed: "place" | "tag" | undefined;
  /** The one that the list shows and a click switches. */
  #tag: Tag = "aligning";

  constructor(host: Host, dropped: DroppedLevel, perform: Perform) {
    this.#host = host;
    this.#dropped = dropped;
    this.#perform = perform;
    const { level } = dropped;
    const { min, max } = boundingBox(level.positions);
    this.#size = max.map((high, axis) => high - min[axis]);
    this.#fields = this.#fitFields();
    this.element = h(
      "div",
      { class: "part" },
      section(
        "Level",
        this.#summary,
        ...level.warnings.map((warning) => h("p", { class: "note" }, warning)),
        ...Object.values(this.#fields).map((field) => field.element),
        h("div", { class: "row" }, this.#tools.place),
      ),
      section(
        "Surfaces",
        this.#tagChoice(),
        this.#tagHelp,
        h("div", { class: "row" }, this.#tools.tag),
        level.meshes.length > MAX_LISTED && this.#search,
        this.#list,
      ),
    );
    this.#search.addEventListener("input", () => this.#listMeshes());
    this.#stopListening = host.on("click", (point) => this.#click(point));
    this.#hint = dropped.fit === AS_READ ? hintFor(level, (fix) => this.#refit(fix)) : undefined;
    if (this.#hint) host.offer(this.#hint);
    this.#listMeshes();
    this.disarm();
    this.refresh();
  }

  /** Clicks on the stage go back to the game. */
  disarm(): void {
    this.#arm(undefined);
  }

  dispose(): void {
    this.#stopListening();
    this.#hint?.remove();
    this.element.remove();
  }

  #fitFields(): { unit: Field<string>; scale: Field<number>; up: Field<UpAxis> } {
    const { scale, up } = this.#dropped.fit;
    return {
      unit: choiceField({
        label: "Unit",
        value: unitOf(scale),
        choices: [...Object.keys(UNITS), OTHER_UNIT].map((unit) => ({ value: unit, label: unit })),
        onChange: (unit) => unit in UNITS && this.#refit({ scale: UNITS[unit as keyof typeof UNITS] }),
      }),
      scale: numberField({
        label: "Scale",
        help: "Metres to one unit of the file.",
        unit: "×",
        value: scale,
        onChange: (value) => this.#refit({ scale: value }),
      }),
      up: choiceField<UpAxis>({
        label: "Up axis",
        value: up,
        choices: (["y", "z", "x"] as const).map((axis) => ({ value: axis, label: axis.toUpperCase() })),
        onChange: (axis) => this.#refit({ up: axis }),
      }),
    };
  }

  #tagChoice(): HTMLElement {
    const choices = TAGS.map((tag) => ({ value: tag, label: wordsOf(tag) }));
    const onChange = (tag: Tag): void => {
      this.#tag = tag;
      this.refresh();
    };
    return choiceField({ label: "Tag", value: this.#tag, choices, onChange }).element;
  }

  #change(label: string, change: () => Promise<void>): void {
    void this.#perform(label, change).then(() => this.refresh());
  }

  #refit(change: Partial<Fit>): void {
    this.#change("Building the level", async () => {
      const { scale = 1 } = change;
      if (!(scale >= MIN_SCALE && scale <= MAX_SCALE))
        throw new Error(`Scale must be from ${MIN_SCALE} to ${MAX_SCALE}.`);
      await this.#dropped.refit(change);
      this.#hint?.remove();
    });
  }

  #arm(tool: "place" | "tag" | undefined): void {
    this.#armed = tool === this.#armed ? undefined : tool;
    for (const [name, element] of Object.entries(this.#tools)) {
      element.setAttribute("aria-pressed", String(name === this.#armed));
    }
    if (this.#armed === "place") this.#host.notify("Click or tap the level where the character should start.");
    if (this.#armed === "tag") this.#host.notify("Click or tap a mesh to switch the chosen tag on or off for it.");
  }

  #click(point: StagePoint): void {
    const tool = this.#armed;
    if (!tool) return;
    this.#change(tool === "place" ? "Placing the character" : "Tagging the mesh", async () => {
      const hit = await (tool === "place" ? this.#dropped.placeAt(point) : this.#dropped.toggleAt(point, this.#tag));
      if (!hit) this.#host.notify("There is nothing of the level there.");
      else if (tool === "place") this.disarm();
    });
  }

  #listMeshes(): void {
    const wanted = this.#search.value.trim().toLowerCase();
    const found = [...this.#dropped.level.meshes.entries()].filter(([, { name }]) =>
      name.toLowerCase().includes(wanted),
    );
    this.#switches.clear();
    for (const [mesh, { name }] of found.slice(0, MAX_LISTED)) {
      const onChange = (on: boolean): void =>
        this.#change("Tagging the mesh", () => this.#dropped.setTag(mesh, this.#tag, on));
      this.#switches.set(mesh, switchField({ label: name, value: this.#dropped.fit[this.#tag].has(mesh), onChange }));
    }
    const hidden = found.length - this.#switches.size;
    const note =
      found.length === 0 ? "No mesh has that name." : hidden > 0 && `And ${hidden} more: search to find them.`;
    const rows = [...this.#switches.values()].map((field) => field.element);
    fill(this.#list, ...rows, note && h("p", { class: "note" }, note));
  }

  /** Shows what is so, which after a failure is not what was typed. */
  refresh(): void {
    const { fit, level } = this.#dropped;
    this.#fields.unit.set(unitOf(fit.scale));
    this.#fields.scale.set(fit.scale);
    this.#fields.up.set(fit.up);
    for (const [mesh, field] of this.#switches) field.set(fit[this.#tag].has(mesh));
    setText(this.#tagHelp, TAG_HELP[this.#tag]);
    const size = Float32Array.from(this.#size);
    orient(size, fit.scale, fit.up);
    const [x, y, z] = Array.from(size, (side) =>
      Math.abs(side).toLocaleString("en-US", { maximumSignificantDigits: 3 }),
    );
    setText(this.#summary, `${counted(level.indices.length / 3, "triangle")}, ${x} × ${z} m and ${y} m tall.`);
  }
}
